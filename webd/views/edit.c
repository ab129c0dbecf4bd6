/* The forms that save a new page and edit a stored one. */
#include "common/base/utf8.h"
#include "common/library/draft.h"
#include "common/library/folder-name.h"
#include "common/library/star.h"
#include "webd/api/api.h"
#include "webd/icons.h"
#include "webd/layout.h"
#include "webd/views/form.h"
#include "webd/views/views.h"

enum { SUGGESTIONS = 3 };

static void write_address(Request *request, const Node *node)
{
    html(
        request->out,
        "<label>%s<input name=url value='%s' inputmode=url autocapitalize=off autocomplete=off required%s></label>"
        "<label>%s<input name=title value='%s' placeholder='%s' autocomplete=off></label>",
        _("Address"), node->url, is_empty(node->url) ? " autofocus" : "", _("Title"), node->title,
        node->content.title);
}

static void write_tags(Request *request, const Node *node)
{
    layout_input(request, _("Tags, with commas between them"), "tags",
                 held(labels_join(VAL(node, tags), LEN(node, tags))), NULL);
}

static void write_note(Request *request, const Node *node)
{
    /* HTML drops a textarea's first newline. */
    html(request->out, "<label>%s<textarea name=note rows=3>\n%s</textarea></label>", _("Note"),
         form_text(node->note));
}

/* The forms are of use without advice. It lasts as long as *list. */
static Advice fetch_advice(SuggestArgs *page, AdviceList *list)
{
    AdviceArgs args = { { 1, page } };

    if ((page->page.id || !is_empty(page->page.url)) && ASK(advise, &args, list, NULL) &&
        LEN(list, pages))
        return *VAL(list, pages);
    return (Advice){ 0 };
}

/* A script puts the one that is clicked into its field. */
static void write_suggestions(Request *request, const Advice *advice)
{
    GString *out = request->out;

    if (!LEN(advice, clusters) && !LEN(advice, tags))
        return;
    html(out, "<p class='row hint'>%s", _("Suggested:"));
    for (unsigned i = 0; i < MIN(LEN(advice, clusters), SUGGESTIONS); i++) {
        html(out, "<button type=button data-folder>");
        icon_write(out, ICON_FOLDER, folder_text(request, VAL(advice, clusters)[i]));
        html(out, "</button>");
    }
    FOR_EACH(tag, advice, tags) {
        html(out, "<button type=button data-tag>");
        icon_write(out, ICON_TAG, *tag);
        html(out, "</button>");
    }
    html(out, "</p>");
}

static void write_advice(Request *request, const Advice *advice)
{
    html(request->out, "<div class=advice>");
    write_suggestions(request, advice);
    html(request->out, "</div>");
}

/* For the dialogs: what suits the page `id`, or the address that is being typed. */
bool view_advice(Request *request, G_GNUC_UNUSED GError **error)
{
    const char *typed = field(request, "url");
    g_auto(SuggestArgs) page = { { field_number(request, "id"),
                                   is_empty(typed) ? NULL : typed_url(typed) },
                                 utf8_clip(field(request, "title"), TITLE_MAX) };
    g_auto(AdviceList) list = { 0 };
    g_auto(NodeReply) known = { 0 };

    if (page.page.url && bookmark_get(&page.page, &known, NULL)) {
        html(request->out, "<p class=hint>%s <a href='/page/%u/edit'>%s</a></p>",
             _("You have saved this page before."), known.node.id, _("Edit"));
        return true;
    }

    Advice advice = fetch_advice(&page, &list);

    write_suggestions(request, &advice);
    return true;
}

static void write_submit(Request *request, bool unread)
{
    html(request->out,
         "<label class=check><input type=checkbox name=unread%s> %s</label>"
         "<p class=row><button class=primary>%s</button>"
         "<button formmethod=dialog formnovalidate>%s</button></form>",
         unread ? " checked" : "", _("Mark as unread"), _("Save"), _("Cancel"));
}

static void write_detail(Request *request, const char *label, const char *text)
{
    if (!is_empty(text))
        html(request->out, "<tr><th scope=row>%s<td>%s", label, text);
}

static void write_moment(Request *request, const char *label, Instant instant)
{
    if (instant)
        html(request->out, "<tr><th scope=row>%s<td>", label);
    html_time(request->out, instant, true);
}

static void write_details(Request *request, const Node *node)
{
    html(request->out, "<table class=details>");
    write_detail(request, _("State"), _(node_state_phrase(node->state)));
    write_moment(request, _("Added"), node->added);
    write_moment(request, _("Fetched"), node->fetched);
    write_moment(request, _("Changed"), node->modified);
    write_moment(request, _("Visited"), node->visited);
    write_detail(request, _("Visits"), digits(node->visits));
    write_detail(request, _("Finds from its links"), digits(node->successes));
    write_detail(request, _("About"),
                 held(labels_join(VAL(&node->reason, words), LEN(&node->reason, words))));
    write_detail(request, _("Linked from"), node->reason.seed);
    write_detail(request, _("Language"), node->content.language);
    write_detail(request, _("Size"),
                 node->content.size ? held(g_format_size(node->content.size)) : NULL);
    write_detail(request, _("Images"), digits(node->content.images));
    FOR_EACH(attribute, node, attributes)
        if (!g_str_equal(attribute->name, STAR_ATTRIBUTE))
            write_detail(request, attribute->name, attribute->value);
    html(request->out, "</table></div>");
}

/* A folder is remembered as its id, a space and its path, since either may change meanwhile. */
static void remember_fields(Request *request, const Node *node)
{
    form_remember(request, "url", node->url);
    form_remember(request, "title", node->title);
    form_remember(request, "note", form_text(node->note));
    form_remember_checkbox(request, "unread", node->unread);
    FOR_EACH(tag, node, tags)
        form_remember(request, "tags", *tag);
    if (!LEN(node, tags))
        form_remember(request, "tags", "");
    FOR_EACH(placement, node, placements)
        form_remember(request, "in",
                      say("%u %s", placement->cluster, folder_text(request, placement->cluster)));
    if (!LEN(node, placements))
        form_remember(request, "in", "");
}

bool view_edit(Request *request, G_GNUC_UNUSED GError **error)
{
    const Node *node = &request->page.node;
    g_auto(AdviceList) list = { 0 };
    Advice advice = fetch_advice(&(SuggestArgs){ { node->id } }, &list);

    page_begin(request, "/edit");
    html(request->out, "<div class=halves><form class=fields method=post action='/page/%u/edit'>",
         node->id);
    write_address(request, node);
    remember_fields(request, node);
    FOR_EACH(placement, node, placements)
        layout_input(request, _("Folder"), "in", folder_text(request, placement->cluster),
                     "folders");
    layout_input(request, LEN(node, placements) ? _("Another folder") : _("Folder"), "in", NULL,
                 "folders");
    write_tags(request, node);
    write_advice(request, &advice);
    write_note(request, node);
    write_submit(request, node->unread);
    write_details(request, node);
    return page_end(request);
}

static void read_fields(const Request *request, Node *node)
{
    node->url = typed_url(field(request, "url") ? field(request, "url") : "");
    node->title = g_strdup(field(request, "title"));
    node->unread = field(request, "unread") != NULL;
    node_add_tags(node, field(request, "tags"));
}

/* An imported tag may hold commas. It stays for as long as all of its parts are in the field. */
static void read_tag_changes(Request *request, UpdateArgs *args)
{
    g_autoptr(GPtrArray) shown = form_remembered(request, "tags");
    const Node *typed = &args->edit.values;
    g_auto(Node) kept = { 0 };

    for (guint i = 0; i < shown->len; i++) {
        g_auto(Node) parts = { 0 };
        bool stays = true;

        node_add_tags(&parts, form_line(shown->pdata[i]));
        FOR_EACH(part, &parts, tags)
            stays = stays && node_has_tag(typed, *part);
        if (stays)
            node_add_tags(&kept, form_line(shown->pdata[i]));
        else
            *APPEND(args, removed_tags) = g_strdup(form_text(shown->pdata[i]));
    }
    FOR_EACH(tag, typed, tags)
        if (!node_has_tag(&kept, *tag))
            *APPEND(args, added_tags) = g_strdup(*tag);
}

/* Filing a find teaches the advisor, so folders that have not changed are left alone. */
static void read_folder_changes(Request *request, UpdateArgs *args)
{
    g_autoptr(GPtrArray) shown = form_remembered(request, "in");
    g_autoptr(GPtrArray) typed = g_ptr_array_new();

    FOR_EACH_FIELD(pair, request)
        if (g_str_equal(pair->name, "in") && *pair->value)
            g_ptr_array_add(typed, (char *)form_line(pair->value));
    for (guint i = 0; i < shown->len; i++) {
        g_auto(GStrv) parts = g_strsplit(shown->pdata[i], " ", 2);
        guint at;

        if (g_strv_length(parts) < 2)
            continue;
        if (g_ptr_array_find_with_equal_func(typed, form_line(parts[1]), g_str_equal, &at))
            g_ptr_array_remove_index(typed, at);
        else
            *APPEND(args, left) = text_number(parts[0]);
    }
    for (guint i = 0; i < typed->len; i++)
        *APPEND(args, entered) = g_strdup(typed->pdata[i]);
}

static unsigned changed_fields(const Request *request)
{
    return (form_line_changed(request, "url") ? EDIT_URL : 0) |
           (form_line_changed(request, "title") ? EDIT_TITLE : 0) |
           (form_text_changed(request, "note") ? EDIT_NOTE : 0) |
           (form_checkbox_changed(request, "unread") ? EDIT_UNREAD : 0);
}

bool post_edit(Request *request, GError **error)
{
    g_auto(UpdateArgs) args = { 0 };

    remember_fields(request, &request->page.node);
    *APPEND(&args.edit, ids) = request->id;
    args.edit.fields = changed_fields(request);
    read_fields(request, &args.edit.values);
    if (!(args.edit.values.note = form_note(request, request->page.node.note, error)))
        return false;
    if (field(request, "tags"))
        read_tag_changes(request, &args);
    if (field(request, "in"))
        read_folder_changes(request, &args);
    return TELL(NodeList, update, &args, error) &&
           reply_done(request, say("/page/%u/edit", request->id), _("Saved."), NULL);
}

/* A phone's apps share a page as text with its address somewhere in it. */
static char *address_to_save(const Request *request)
{
    g_autoptr(GRegex) address = g_regex_new(
        "https?://([^\\s()<>\"]|\\([^\\s()]*\\))+(?<![.,;:!?'])", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *shared = field(request, "shared");

    if (is_empty(field(request, "url")) && shared && g_regex_match(address, shared, 0, &match))
        return g_match_info_fetch(match, 0);
    return g_strdup(field(request, "url"));
}

bool view_save(Request *request, G_GNUC_UNUSED GError **error)
{
    g_auto(Node) node = { .url = address_to_save(request),
                          .title = utf8_clip(field(request, "title"), TITLE_MAX),
                          .note = utf8_clip(field(request, "note"), NOTE_MAX) };
    g_autofree char *text = utf8_clip(field(request, "text"), NOTE_MAX);
    SuggestArgs page = { { .url = node.url }, node.title, text };
    g_auto(AdviceList) list = { 0 };
    g_auto(NodeReply) known = { 0 };
    Id folder = field_number(request, "folder");

    if (!is_empty(node.url) && bookmark_get(&page.page, &known, NULL))
        return reply_done(request, say("/page/%u/edit", known.node.id),
                          _("You have saved this page before."), NULL);

    Advice advice = fetch_advice(&page, &list);

    /* A find or a page in the trash keeps the title that the user gave it. */
    if (!is_empty(known.node.title)) {
        g_free(node.title);
        node.title = g_steal_pointer(&known.node.title);
    }
    if (!folder && LEN(&advice, clusters))
        folder = *VAL(&advice, clusters);
    layout_begin(request, NULL, _("Add a page"));
    html(request->out,
         "<div class=narrow><h1>%s</h1><form id=save class=fields method=post action='%s'>",
         _("Add a page"), href("/save", "then", field(request, "then"), NULL));
    write_address(request, &node);
    layout_input(request, _("Folder"), "in", folder_text(request, folder), "folders");
    write_tags(request, &node);
    write_advice(request, &advice);
    write_note(request, &node);
    write_submit(request, false);
    layout_folder_choices(request);
    return layout_end(request);
}

bool post_save(Request *request, GError **error)
{
    g_auto(Draft) draft = { .node.note = g_strdup(form_text(field(request, "note"))) };
    g_auto(InsertReply) reply = { 0 };

    read_fields(request, &draft.node);
    if (field(request, "in") && !folder_name_path(request->folders, field(request, "in"),
                                                  &APPEND(&draft, filings)->path, error))
        return false;
    return page_save(peer_documents(), &draft, false, &reply, error) &&
           reply_done(request, field(request, "then") ? NULL : "/library", _("Saved."), NULL);
}
