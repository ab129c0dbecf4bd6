#include "common/library/folder-tree.h"

#include "common/base/utf8.h"

typedef struct {
    const Cluster *cluster;
    FolderPath path; /* borrows the clusters' names */
    char *about;
} Branch;

struct FolderTree {
    ClusterTree clusters;
    GHashTable *branches; /* by id */
};

static const Branch *branch_of(const FolderTree *tree, Id id)
{
    return g_hash_table_lookup(tree->branches, GUINT_TO_POINTER(id));
}

static void branch_free(gpointer data)
{
    Branch *branch = data;

    g_free(VAL(&branch->path, names));
    g_free(branch->about);
    g_free(branch);
}

FolderTree *folder_tree_new(ClusterTree *clusters)
{
    FolderTree *tree = g_new(FolderTree, 1);

    tree->clusters = *clusters;
    *clusters = (ClusterTree){ 0 };
    tree->branches = g_hash_table_new_full(NULL, NULL, NULL, branch_free);
    FOR_EACH(cluster, &tree->clusters, clusters) {
        const Branch *parent = branch_of(tree, cluster->parent);
        size_t above = parent ? LEN(&parent->path, names) : 0;
        char **names = g_new(char *, above + 1);
        Branch *branch = g_new(Branch, 1);

        if (parent)
            memcpy(names, VAL(&parent->path, names), above * sizeof *names);
        names[above] = cluster->name;
        *branch = (Branch){ .cluster = cluster, .path.created = cluster->created };
        SET(&branch->path, names, names, above + 1);
        g_hash_table_insert(tree->branches, GUINT_TO_POINTER(cluster->id), branch);
    }
    return tree;
}

FolderTree *folder_tree_fetch(RpcClient *documents, GError **error)
{
    g_auto(ClusterTree) clusters = { 0 };
    Nothing nothing = { 0 };

    if (!rpc_call(documents, doc_clusters_1, &nothing, &clusters, error))
        return NULL;
    return folder_tree_new(&clusters);
}

bool folder_tree_fetch_descriptions(FolderTree *tree, RpcClient *documents, GError **error)
{
    g_auto(DescriptionList) list = { 0 };

    if (!rpc_call(documents, doc_descriptions_1, &(Nothing){ 0 }, &list, error))
        return false;
    FOR_EACH(description, &list, descriptions) {
        Branch *branch =
            g_hash_table_lookup(tree->branches, GUINT_TO_POINTER(description->cluster));

        if (branch && !branch->about)
            branch->about = g_steal_pointer(&description->words);
    }
    return true;
}

const char *folder_tree_about(const FolderTree *tree, Id id)
{
    const Branch *branch = branch_of(tree, id);

    return branch && branch->about ? branch->about : "";
}

bool description_check(const char *words, GError **error)
{
    return !words || strlen(words) <= ABOUT_MAX ||
           fail(error, STATUS_TOO_LARGE, _("a description may have at most %d bytes"), ABOUT_MAX);
}

bool folder_describe(RpcClient *documents, Id folder, const char *words, GError **error)
{
    g_auto(Description) description = { folder, g_strdup(words) };
    g_auto(Done) done = { 0 };

    return description_check(words, error) &&
           rpc_call(documents, doc_describe_1, &description, &done, error);
}

bool folder_describe_first(RpcClient *documents, Id folder, const char *words, GError **error)
{
    g_auto(DescriptionList) list = { 0 };

    if (is_empty(words))
        return true;
    if (!rpc_call(documents, doc_descriptions_1, &(Nothing){ 0 }, &list, error))
        return false;
    FOR_EACH(known, &list, descriptions)
        if (known->cluster == folder && !g_str_equal(known->words, words))
            return fail(error, STATUS_CONFLICT, _("that folder exists, with another description"));
    return folder_describe(documents, folder, words, error);
}

void folder_tree_free(FolderTree *tree)
{
    if (!tree)
        return;
    g_hash_table_unref(tree->branches);
    ClusterTree_clear(&tree->clusters);
    g_free(tree);
}

const ClusterTree *folder_tree_clusters(const FolderTree *tree)
{
    return &tree->clusters;
}

const Cluster *folder_tree_get(const FolderTree *tree, Id id)
{
    const Branch *branch = branch_of(tree, id);

    return branch ? branch->cluster : NULL;
}

const FolderPath *folder_tree_path(const FolderTree *tree, Id id)
{
    const Branch *branch = branch_of(tree, id);

    return branch ? &branch->path : NULL;
}

char *folder_tree_text(const FolderTree *tree, Id id)
{
    const FolderPath *path = folder_tree_path(tree, id);

    return path ? folder_path_text(path) : g_strdup("");
}

static int compare_placements(gconstpointer a, gconstpointer b, gpointer tree)
{
    const FolderPath *first = folder_tree_path(tree, ((const Placement *)a)->cluster);
    const FolderPath *second = folder_tree_path(tree, ((const Placement *)b)->cluster);
    int order = 0;

    for (u_int i = 0; !order && i < MIN(LEN(first, names), LEN(second, names)); i++)
        order = strcmp(VAL(first, names)[i], VAL(second, names)[i]);
    return order ? order : (int)LEN(first, names) - (int)LEN(second, names);
}

GArray *folder_tree_placements(const FolderTree *tree, const Node *node)
{
    GArray *placements = g_array_new(FALSE, FALSE, sizeof(Placement));

    FOR_EACH(placement, node, placements)
        if (branch_of(tree, placement->cluster))
            g_array_append_val(placements, *placement);
    g_array_sort_with_data(placements, compare_placements, (gpointer)tree);
    return placements;
}

static bool is_escape(const char *text)
{
    return text[0] == '\\' && (text[1] == '/' || text[1] == '\\');
}

/* What follows `name` in a written path that starts with it, or else NULL. */
static const char *after_name(const char *text, const char *name, bool *bare_slash)
{
    for (; *name; name++, text++) {
        if (is_escape(text))
            text++;
        else if (*text == '/')
            *bare_slash = true;
        if (*text != *name)
            return NULL;
    }
    if (*text && *text != '/')
        return NULL;
    return text + strspn(text, "/");
}

/* The folder that accounts for most of `text`, where "A/B" is rather B in A than a folder
 * with that name. *rest is what it leaves over. */
static Id longest_match(const FolderTree *tree, const char *text, const char **rest)
{
    Id best = 0;

    *rest = text;
    FOR_EACH(cluster, &tree->clusters, clusters) {
        const FolderPath *path = folder_tree_path(tree, cluster->id);
        const char *at = text;
        bool bare_slash = false;

        for (u_int i = 0; at && i < LEN(path, names); i++)
            at = after_name(at, VAL(path, names)[i], &bare_slash);
        if (at && (at > *rest || (at == *rest && !bare_slash))) {
            best = cluster->id;
            *rest = at;
        }
    }
    return best;
}

Id folder_tree_find(const FolderTree *tree, const char *text)
{
    const char *rest = NULL;
    Id id = longest_match(tree, text, &rest);

    if (*rest && *text == '/')
        id = longest_match(tree, text + 1, &rest);
    return *rest ? 0 : id;
}

void folder_tree_resolve(const FolderTree *tree, const char *text, FolderPath *path)
{
    const char *rest = NULL;
    const FolderPath *known = folder_tree_path(tree, longest_match(tree, text, &rest));

    if (known)
        FOR_EACH(name, known, names)
            *APPEND(path, names) = g_strdup(*name);
    folder_path_parse(rest, path);
}

void folder_path_parse(const char *text, FolderPath *path)
{
    g_autoptr(GString) name = g_string_new(NULL);

    while (*text) {
        for (g_string_truncate(name, 0); *text && *text != '/'; text++) {
            text += is_escape(text);
            g_string_append_c(name, *text);
        }
        if (*g_strstrip(name->str))
            *APPEND(path, names) = utf8_clip(name->str, LABEL_MAX);
        text += *text == '/';
    }
}

char *folder_path_text(const FolderPath *path)
{
    GString *text = g_string_new(NULL);

    FOR_EACH(name, path, names) {
        if (name != VAL(path, names))
            g_string_append_c(text, '/');
        for (const char *at = *name; *at; at++) {
            if (*at == '/' || *at == '\\')
                g_string_append_c(text, '\\');
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(text, FALSE);
}

bool folder_is_within(const FolderTree *tree, Id folder, Id ancestor)
{
    const Cluster *cluster;

    while (folder != ancestor && (cluster = folder_tree_get(tree, folder)))
        folder = cluster->parent;
    return folder == ancestor;
}

bool folder_path_check(const FolderPath *path, GError **error)
{
    return LEN(path, names) <= DEPTH_MAX ||
           fail(error, STATUS_TOO_LARGE, _("folders nest at most %d deep"), DEPTH_MAX);
}

bool folder_ensure(RpcClient *documents, const FolderTree *tree, const char *text, Id *folder,
                   GError **error)
{
    g_auto(FolderPath) path = { 0 };
    g_auto(ClusterReply) reply = { 0 };

    folder_tree_resolve(tree, text, &path);
    if (!folder_path_check(&path, error) ||
        (LEN(&path, names) && !rpc_call(documents, doc_cluster_create_1, &path, &reply, error)))
        return false;
    *folder = reply.cluster.id;
    return true;
}
