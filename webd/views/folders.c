#include "common/base/utf8.h"
#include "common/library/folder-name.h"
#include "webd/layout.h"
#include "webd/views/form.h"
#include "webd/views/views.h"

static void write_checkbox(Request *request, const char *name, const char *label, bool checked)
{
    html(request->out, "<label class=check><input type=checkbox name='%s'%s> %s</label>", name,
         checked ? " checked" : "", label);
    form_remember_checkbox(request, name, checked);
}

static void write_settings(Request *request, const Cluster *cluster)
{
    GString *out = request->out;

    html(
        out,
        "<details class=tool><summary>%s</summary><form class=fields method=post action='/folders/%u'>",
        _("Edit this folder"), cluster->id);
    layout_input(request, _("Name"), "name", cluster->name, NULL);
    layout_input(request, _("Inside the folder"), "parent", folder_text(request, cluster->parent),
                 "folders");
    form_remember(request, "name", cluster->name);
    form_remember(request, "parent", folder_text(request, cluster->parent));
    write_checkbox(request, "paused", _("Pause discovery for it"), cluster->paused);
    write_checkbox(request, "excluded", _("Never fetch its pages, or learn from them"),
                   cluster->excluded);
    html(out, "<p><button class=primary>%s</button></form><div class=row>", _("Save"));
    layout_button(request, say("/folders/%u?remove=folder", cluster->id), _("Remove the folder"),
                  _("Remove this folder, and move what it holds to its parent?"));
    layout_button(request, say("/folders/%u?remove=all", cluster->id),
                  _("Remove it with its pages"),
                  _("Remove this folder and those below it, and move their pages to the trash?"));
    html(out, "</div></details>");
}

void folder_tools(Request *request, Id folder)
{
    const Cluster *cluster = folder_tree_get(request->folders, folder);

    html(request->out, "<div class=tools>");
    if (cluster && (cluster->excluded || cluster->paused))
        html(request->out, "<b class=badge>%s</b>",
             cluster->excluded ? _("excluded") : _("paused"));
    if (cluster && cluster->finds)
        html(request->out, "<a href='/finds?folder=%u'>%s</a>", folder,
             say(_("Finds: %u"), cluster->finds));
    if (cluster)
        write_settings(request, cluster);
    html(request->out,
         "<details class=tool><summary>%s</summary><form class=fields method=post action='%s'>",
         _("New folder"), href("/folders", "folder", digits(folder), NULL));
    layout_input(request, _("Name"), "name", NULL, NULL);
    html(request->out, "<p><button class=primary>%s</button></form></details></div>", _("Create"));
}

static bool go_to_folder(Request *request, Id folder, const char *message)
{
    return reply_done(request, href("/library", "folder", digits(folder), NULL), message, NULL);
}

bool post_new_folder(Request *request, GError **error)
{
    char *name = field(request, "name");
    Id parent, folder;

    if (!name || !*g_strstrip(name))
        return fail(error, STATUS_INVALID, _("a folder needs a name"));
    return chosen_folder(request, &parent, error) &&
           folder_ensure(peer_documents(), request->folders,
                         parent ? say("%s/%s", folder_text(request, parent), name) : name, &folder,
                         error) &&
           go_to_folder(request, folder, _("The folder has been created."));
}

static unsigned changed_fields(Request *request, const Cluster *stored)
{
    return (form_line_changed(request, "name", stored->name) ? CLUSTER_NAME : 0) |
           (form_line_changed(request, "parent", folder_text(request, stored->parent))
                ? CLUSTER_PARENT
                : 0) |
           (form_checkbox_changed(request, "excluded", stored->excluded) ? CLUSTER_EXCLUDED : 0) |
           (form_checkbox_changed(request, "paused", stored->paused) ? CLUSTER_PAUSED : 0);
}

bool post_folder(Request *request, GError **error)
{
    const Cluster *cluster = folder_tree_get(request->folders, request->id);
    ClusterRemoveArgs removal = { request->id, field_is(request, "remove", "all") };
    ClusterEditArgs edit = { .values = { .id = request->id,
                                         .name = field(request, "name"),
                                         .excluded = field(request, "excluded") != NULL,
                                         .paused = field(request, "paused") != NULL } };
    const char *parent = field(request, "parent");
    g_auto(ClusterReply) reply = { 0 };
    g_auto(Done) done = { 0 };

    if (!cluster)
        return fail(error, STATUS_NOT_FOUND, _("there is no such folder"));
    if (field(request, "remove"))
        return ASK(cluster_remove, &removal, &done, error) &&
               go_to_folder(request, cluster->parent, _("The folder has been removed."));
    edit.fields = changed_fields(request, cluster);
    if (edit.fields & CLUSTER_PARENT && *parent && !g_str_equal(parent, "/") &&
        !folder_name_find(request->folders, parent, &edit.values.parent, error))
        return false;
    return ASK(cluster_edit, &edit, &reply, error) &&
           go_to_folder(request, request->id, _("Saved."));
}
