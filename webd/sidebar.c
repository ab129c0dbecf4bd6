#include "webd/sidebar.h"

#include "common/words/alphabet.h"
#include "webd/layout.h"

/* A larger tree shows only the way to the chosen folder. */
enum { OPEN_TREE_MAX = 60 };

typedef struct {
    const Cluster *cluster;
    unsigned count;
    GPtrArray *children;
} Twig;

typedef struct {
    Request *request;
    const char *path;
    Id chosen;
    bool all_open, hides_empty;
} Drawing;

static void twig_free(void *data)
{
    Twig *twig = data;

    g_ptr_array_unref(twig->children);
    g_free(twig);
}

static Twig *twig_of(GHashTable *twigs, Id id)
{
    Twig *twig = g_hash_table_lookup(twigs, GUINT_TO_POINTER(id));

    if (!twig) {
        twig = g_new0(Twig, 1);
        twig->children = g_ptr_array_new();
        g_hash_table_insert(twigs, GUINT_TO_POINTER(id), twig);
    }
    return twig;
}

static int by_name(const void *left, const void *right)
{
    return alphabet_compare((*(Twig *const *)left)->cluster->name,
                            (*(Twig *const *)right)->cluster->name);
}

static void draw_children(const Drawing *drawing, const Twig *parent)
{
    GString *out = drawing->request->out;

    g_ptr_array_sort(parent->children, by_name);
    html(out, "<ul>");
    for (unsigned i = 0; i < parent->children->len; i++) {
        const Twig *twig = parent->children->pdata[i];
        Id id = twig->cluster->id;
        bool leads_on = folder_is_within(drawing->request->folders, drawing->chosen, id);
        bool open = drawing->all_open || leads_on || parent->children->len == 1;

        if (drawing->hides_empty && !twig->count && !leads_on)
            continue;
        html(out, "<li><a href='%s?folder=%u'%s><span>%s%s</span><small>%s</small></a>",
             drawing->path, id, id == drawing->chosen ? " aria-current=page" : "",
             twig->cluster->name, twig->children->len && !open ? " ›" : "", digits(twig->count));
        if (twig->children->len && open)
            draw_children(drawing, twig);
    }
    html(out, "</ul>");
}

void sidebar_folders(Request *request, const char *path, NodeKind kind, Id chosen)
{
    const ClusterTree *tree = folder_tree_clusters(request->folders);
    g_autoptr(GHashTable) twigs = g_hash_table_new_full(NULL, NULL, NULL, twig_free);
    bool is_small = LEN(tree, clusters) <= OPEN_TREE_MAX;

    /* Backwards, each folder has its whole count before its parent takes it. */
    for (unsigned i = LEN(tree, clusters); i--;) {
        const Cluster *cluster = &VAL(tree, clusters)[i];
        Twig *twig = twig_of(twigs, cluster->id), *parent = twig_of(twigs, cluster->parent);

        twig->cluster = cluster;
        twig->count += kind == NODE_FIND ? cluster->finds : cluster->bookmarks;
        parent->count += twig->count;
        g_ptr_array_add(parent->children, twig);
    }
    if (!LEN(tree, clusters))
        return;
    html(request->out, "<h2>%s</h2>", _("Folders"));
    draw_children(&(Drawing){ request, path, chosen, is_small, !is_small && kind == NODE_FIND },
                  twig_of(twigs, 0));
}

void sidebar_begin(Request *request)
{
    html(request->out, "<details class=side open><summary>%s</summary><nav aria-label='%s'>",
         _("Folders and views"), _("Folders and views"));
}

void sidebar_end(Request *request)
{
    html(request->out, "</nav></details><div class=column>");
}

static void write_trail(Request *request, const char *path, const Cluster *cluster)
{
    if (!cluster)
        return;
    write_trail(request, path, folder_tree_get(request->folders, cluster->parent));
    html(request->out, "<a href='%s?folder=%u'>%s</a> / ", path, cluster->id, cluster->name);
}

void folder_heading(Request *request, const char *path, Id folder)
{
    const Cluster *cluster = folder_tree_get(request->folders, folder);

    html(request->out, "<h1><small>");
    write_trail(request, path, folder_tree_get(request->folders, cluster->parent));
    html(request->out, "</small>%s</h1>", cluster->name);
}
