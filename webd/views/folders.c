#include "common/base/utf8.h"
#include "common/library/folder-name.h"
#include "webd/layout.h"
#include "webd/views/form.h"
#include "webd/views/views.h"

static void write_checkbox(Request *request, const char *name, const char *label, bool checked)
{
    html(request->out, "<label class=check><input type=checkbox name='%s'%s> %s</label>", name,
         checked ? " checked" : "", label);
}

static void remember_fields(Request *request, const Cluster *cluster)
{
    form_remember(request, "about", folder_tree_about(request->folders, cluster->id));
    form_remember(request, "name", cluster->name);
    form_remember(request, "parent", folder_text(request, cluster->parent));
    form_remember_checkbox(request, "paused", cluster->paused);
    form_remember_checkbox(request, "excluded", cluster->excluded);
}

static void write_settings(Request *request, const Cluster *cluster, const char *about)
{
    GString *out = request->out;

    html(
        out,
        "<details class=tool name=tool><summary class=button>%s</summary><div><form class=fields method=post action='/folders/%u'>",
        _("Edit"), cluster->id);
    layout_input(request, _("Name"), "name", cluster->name, NULL);
    layout_input(request, _("Inside the folder"), "parent", folder_text(request, cluster->parent),
                 "folders");
    layout_input(request, _("What it is about"), "about", about, NULL);
    remember_fields(request, cluster);
    write_checkbox(request, "paused", _("Pause discovery for it"), cluster->paused);
    write_checkbox(request, "excluded", _("Never fetch its pages, or learn from them"),
                   cluster->excluded);
    html(out, "<p><button class=primary>%s</button></form><div class=row>", _("Save"));
    layout_button(request, say("/folders/%u?remove=folder", cluster->id), _("Remove the folder"),
                  _("Remove this folder, and move what it holds to its parent?"));
    layout_button(request, say("/folders/%u?remove=all", cluster->id),
                  _("Remove it with its pages"),
                  _("Remove this folder and those below it, and move their pages to the trash?"));
    html(out, "</div></div></details>");
}

void folder_tabs(Request *request, NodeKind shown)
{
    unsigned bookmarks = 0, finds = 0;

    FOR_EACH(cluster, folder_tree_clusters(request->folders), clusters) {
        if (folder_is_within(request->folders, cluster->id, request->folder)) {
            bookmarks += cluster->bookmarks;
            finds += cluster->finds;
        }
    }
    html(request->out, "<nav class=tabs aria-label='%s'>", _("Views of this folder"));
    layout_link(request, say("/library?folder=%u", request->folder),
                say("%s %s", _("Bookmarks"), digits(bookmarks)), shown == NODE_BOOKMARK);
    layout_link(request, say("/finds?folder=%u", request->folder),
                say("%s %s", _("Finds"), digits(finds)), shown == NODE_FIND);
    html(request->out, "</nav>");
}

void folder_tools(Request *request, Id folder)
{
    const Cluster *cluster = folder_tree_get(request->folders, folder);

    /* Without its description, the rest of the view is still of use. */
    if (cluster)
        folder_tree_fetch_descriptions(request->folders, peer_documents(), NULL);

    const char *about = folder_tree_about(request->folders, folder);

    if (cluster && (cluster->excluded || cluster->paused))
        html(request->out, "<b class=badge>%s</b>",
             cluster->excluded ? _("excluded") : _("paused"));
    if (cluster && !cluster->finds && !cluster->excluded && !cluster->paused && *about)
        layout_button(request, say("/discover?folder=%u", folder), _("Discover now"), NULL);
    if (cluster)
        write_settings(request, cluster, about);
    html(
        request->out,
        "<details class=tool name=tool><summary class=button>%s</summary><form class=fields method=post action='%s'>",
        _("New folder"), href("/folders", "folder", digits(folder), NULL));
    layout_input(request, _("Name"), "name", NULL, NULL);
    layout_input(request, _("What it is about"), "about", NULL, NULL);
    html(request->out, "<p><button class=primary>%s</button></form></details>", _("Create"));
    if (!cluster)
        return;
    layout_menu_begin(request);
    html(request->out,
         "<a href='/tidy?folder=%u'>%s</a><a href='/export?format=epub&amp;folder=%u'>%s</a>",
         folder, _("Tidy this folder"), folder, _("Make an e-book"));
    layout_menu_end(request);
    if (*about)
        html(request->out, "<p class=hint>%s <i dir=auto>%s</i></p>", _("About"), about);
}

static bool go_to_folder(Request *request, Id folder, const char *message)
{
    return reply_done(request, href("/library", "folder", digits(folder), NULL), message, NULL);
}

bool post_new_folder(Request *request, GError **error)
{
    char *name = field(request, "name");
    const char *about = field(request, "about");
    Id parent = request->folder, folder;

    if (!name || !*g_strstrip(name))
        return fail(error, STATUS_INVALID, _("a folder needs a name"));
    return description_check(about, error) &&
           folder_ensure(peer_documents(), request->folders,
                         parent ? say("%s/%s", folder_text(request, parent), name) : name, &folder,
                         error) &&
           folder_describe_first(peer_documents(), folder, about, error) &&
           go_to_folder(request, folder, _("The folder has been created."));
}

static unsigned changed_fields(const Request *request)
{
    return (form_line_changed(request, "name") ? CLUSTER_NAME : 0) |
           (form_line_changed(request, "parent") ? CLUSTER_PARENT : 0) |
           (form_checkbox_changed(request, "excluded") ? CLUSTER_EXCLUDED : 0) |
           (form_checkbox_changed(request, "paused") ? CLUSTER_PAUSED : 0);
}

bool post_folder(Request *request, GError **error)
{
    const Cluster *cluster = folder_tree_get(request->folders, request->id);
    ClusterRemoveArgs removal = { request->id, field_is(request, "remove", "all") };
    ClusterEditArgs edit = { .values = { .id = request->id,
                                         .name = field(request, "name"),
                                         .excluded = field(request, "excluded") != NULL,
                                         .paused = field(request, "paused") != NULL } };
    const char *parent = field(request, "parent"), *about = field(request, "about");

    if (!cluster)
        return fail(error, STATUS_NOT_FOUND, _("there is no such folder"));
    if (field(request, "remove"))
        return TELL(Done, cluster_remove, &removal, error) &&
               go_to_folder(request, cluster->parent, _("The folder has been removed."));
    if (!description_check(about, error) ||
        !folder_tree_fetch_descriptions(request->folders, peer_documents(), error))
        return false;
    remember_fields(request, cluster);
    edit.fields = changed_fields(request);
    if (edit.fields & CLUSTER_PARENT && *parent && !g_str_equal(parent, "/") &&
        !folder_name_find(request->folders, parent, &edit.values.parent, error))
        return false;
    return TELL(ClusterReply, cluster_edit, &edit, error) &&
           (!form_line_changed(request, "about") ||
            folder_describe(peer_documents(), request->id, about, error)) &&
           go_to_folder(request, request->id, _("Saved."));
}
