#include "common/base/utf8.h"
#include "common/words/alphabet.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/sidebar.h"
#include "webd/views/views.h"

enum { TAGS_SHOWN = 2000 };

typedef struct {
    const char *name, *title, *empty;
    Filter filter;
    Order order;
} Shelf;

/* clang-format off */
static const Shelf shelves[] = {
    { "", N_("Bookmarks"), N_("No bookmarks are here yet."), { SELECT_BOOKMARKS, .archived = WITHOUT }, ORDER_ADDED },
    { "favorites", N_("Favorites"), N_("The pages that you read and keep most will be here."), { SELECT_ALL }, ORDER_HITTAGE },
    { "unread", N_("Unread"), N_("Nothing is marked as unread."), { SELECT_BOOKMARKS, .unread = ONLY }, ORDER_ADDED },
    { "unfiled", N_("Unfiled"), N_("Every bookmark is in a folder."), { SELECT_UNFILED }, ORDER_ADDED },
    { "changed", N_("Changed pages"), N_("No bookmarked page has changed."), { SELECT_MODIFIED }, ORDER_MODIFIED },
    { "troubled", N_("Dead links"), N_("No link is dead or failing."), { SELECT_TROUBLED }, ORDER_ADDED },
    { "archived", N_("Put away"), N_("Nothing has been put away."), { SELECT_BOOKMARKS, .archived = ONLY }, ORDER_ADDED },
    { "trash", N_("Trash"), N_("The trash is empty."), { SELECT_TRASH }, ORDER_CHANGED },
};
/* clang-format on */

static const Shelf *chosen_shelf(const Request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shelves); i++)
        if (field_is(request, "view", shelves[i].name))
            return &shelves[i];
    return shelves;
}

static void write_sidebar(Request *request, const Shelf *current, Id folder)
{
    sidebar_begin(request);
    for (const Shelf *shelf = shelves; shelf < shelves + G_N_ELEMENTS(shelves); shelf++)
        layout_link(request, href("/library", "view", shelf->name, NULL), _(shelf->title),
                    shelf == current);
    layout_link(request, "/tags", _("Tags"), g_str_has_prefix(request->path, "/tags"));
    layout_link(request, "/import", _("Import and export"), false);
    sidebar_folders(request, "/library", NODE_BOOKMARK, folder);
    sidebar_end(request);
}

static bool fetch_rows(const Request *request, const Shelf *shelf, Id folder, NodeList *list,
                       GError **error)
{
    char *query = field(request, "q"), *tag = field(request, "tag");
    ListArgs args = { shelf->filter, shelf->order, .descending = true,
                      .paging = { field(request, "cursor"), PAGE_ROWS } };
    ClusterPaging favorites = { folder, args.paging };

    if (shelf->order == ORDER_HITTAGE && is_empty(query) && is_empty(tag))
        return ASK(favorites, &favorites, list, error);
    /* Unless a view is chosen, a search or a tag reaches finds, and what is put away, too. */
    if (shelf == shelves && (!is_empty(query) || !is_empty(tag)))
        args.filter = (Filter){ SELECT_ALL };
    args.filter.cluster = folder;
    args.filter.tag = tag;
    if (field_is(request, "sort", "title"))
        args.order = ORDER_TITLE;
    args.descending = args.order != ORDER_TITLE && !field_is(request, "sort", "oldest");
    if (is_empty(query))
        return ASK(list, &args, list, error);

    SearchArgs search = { query, args.filter, field(request, "sort") ? args.order : ORDER_ID,
                          args.descending, .paging = args.paging };

    return ASK(search, &search, list, error);
}

static void write_sorting(Request *request, const Shelf *shelf, Id folder)
{
    static const char *const orders[][2] = { { NULL, N_("Newest") },
                                             { "oldest", N_("Oldest") },
                                             { "title", N_("By title") } };

    html(request->out, "<nav class=sorting aria-label='%s'>", _("Order"));
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        layout_link(request,
                    href("/library", "view", shelf->name, "folder", digits(folder), "tag",
                         field(request, "tag"), "sort", orders[i][0], NULL),
                    _(orders[i][1]), field_is(request, "sort", orders[i][0]));
    html(request->out, "</nav>");
}

static void write_bulk_form(Request *request, const Shelf *shelf, Id folder)
{
    static const char *const actions[][2] = {
        { "move", N_("Move to folder") },   { "tag", N_("Add tags") },
        { "untag", N_("Remove tags") },     { "read", N_("Mark as read") },
        { "unread", N_("Mark as unread") }, { "archive", N_("Put away") },
        { "unarchive", N_("Bring back") },  { "keep", N_("Keep") },
        { "retry", N_("Retry") },           { "remove", N_("Remove") },
    };

    html(request->out,
         "<form id=bulk method=post action='%s'><label><input type=checkbox id=all> %s</label>"
         "<span class=row><select name=do aria-label='%s'>",
         href("/act", "from", digits(folder), NULL), _("Select all"), _("What to do with them"));
    if (shelf->filter.selection == SELECT_TRASH)
        layout_option(request, "restore", _("Restore"), false);
    for (size_t i = 0; shelf->filter.selection != SELECT_TRASH && i < G_N_ELEMENTS(actions); i++)
        layout_option(request, actions[i][0], _(actions[i][1]), false);
    html(request->out,
         "</select><input name=to list=folders autocomplete=off placeholder='%s' aria-label='%s'>"
         "<button>%s</button></span></form>",
         _("Folder or tags"), _("Folder or tags"), _("Apply"));
}

static void write_heading(Request *request, const char *title, const Shelf *shelf, Id folder,
                          const NodeList *list)
{
    html(request->out, "<header class=heading>");
    if (folder && is_empty(field(request, "q")))
        folder_heading(request, "/library", folder);
    else
        html(request->out, "<h1>%s</h1>", title);
    if (!is_empty(field(request, "q")))
        html(request->out, "<span class=hint>%s</span>", say(_("Results: %u"), list->total));
    else if (shelf == shelves)
        html(request->out, "<a class=button href='%s'>%s</a>",
             href("/save", "folder", digits(folder), NULL), _("Add a page"));
    else if (shelf->filter.selection == SELECT_TRASH && LEN(list, nodes))
        layout_button(request, "/trash/empty", _("Empty the trash"),
                      _("Delete everything in the trash for good?"));
    html(request->out, "</header>");
}

bool view_library(Request *request, GError **error)
{
    const Shelf *shelf = chosen_shelf(request);
    const char *query = field(request, "q"), *tag = field(request, "tag");
    bool is_narrowed = !is_empty(query) || !is_empty(tag);
    g_autoptr(GError) complaint = NULL;
    g_auto(NodeList) list = { 0 };
    Id folder;

    if (!chosen_folder(request, &folder, error))
        return false;

    const char *title = !is_empty(query) ? query
                        : !is_empty(tag) ? say("#%s", tag)
                        : folder         ? folder_text(request, folder)
                                         : _(shelf->title);

    /* What is wrong with a query is said beside the field that it can be mended in. */
    if (!fetch_rows(request, shelf, folder, &list, &complaint) &&
        (is_empty(query) || status_of(complaint) >= MHD_HTTP_INTERNAL_SERVER_ERROR)) {
        g_propagate_error(error, g_steal_pointer(&complaint));
        return false;
    }
    layout_begin(request, "/library", title);
    write_sidebar(request, folder || is_narrowed ? NULL : shelf, folder);
    write_heading(request, title, shelf, folder, &list);
    if (shelf == shelves && !is_narrowed)
        folder_tools(request, folder);
    if (LEN(&list, nodes)) {
        html(request->out, "<div class=toolbar>");
        write_bulk_form(request, shelf, folder);
        if (is_empty(query) && shelf->order != ORDER_HITTAGE)
            write_sorting(request, shelf, folder);
        html(request->out, "</div>");
        cards_write(request, &list, &(CardStyle){ folder, .selectable = true });
        layout_more(request, list.next);
        cards_footer(request);
    } else if (is_narrowed) {
        layout_empty(request, complaint ? sentence_of(complaint) : _("No page matches."), NULL,
                     NULL);
    } else {
        layout_empty(request, _(shelf->empty), shelf == shelves && !folder ? "/import" : NULL,
                     _("Import bookmarks"));
        layout_folder_choices(request);
    }
    if (!is_empty(query))
        html(
            request->out, "<p class=hint>%s <code>%s</code></p>", _("A search may also hold:"),
            "\"a phrase\" -word or folder:Name tag:name site:example.org is:find before:2024-05-01");
    html(request->out, "</div>");
    return layout_end(request);
}

static int by_use(const void *left, const void *right)
{
    const Count *a = left, *b = right;

    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : alphabet_compare(a->name, b->name);
}

bool view_tags(Request *request, GError **error)
{
    g_auto(TagList) list = { 0 };
    unsigned first = field_number(request, "cursor");

    if (!ASK(tags, &(Nothing){ 0 }, &list, error))
        return false;
    layout_begin(request, "/library", _("Tags"));
    write_sidebar(request, NULL, 0);
    html(request->out, "<header class=heading><h1>%s</h1></header><p class=cloud>", _("Tags"));
    if (LEN(&list, tags))
        qsort(VAL(&list, tags), LEN(&list, tags), sizeof(Count), by_use);
    for (unsigned i = first; i < MIN(LEN(&list, tags), first + TAGS_SHOWN); i++) {
        const Count *tag = &VAL(&list, tags)[i];

        html(request->out, "<a href='%s'>#%s <small>%u</small></a> ",
             href("/library", "tag", tag->name, NULL), tag->name, tag->count);
    }
    html(request->out, "</p>");
    if (!LEN(&list, tags))
        layout_empty(request, _("No page has a tag yet."), NULL, NULL);
    if (LEN(&list, tags) > first + TAGS_SHOWN)
        layout_more(request, digits(first + TAGS_SHOWN));
    html(request->out, "</div>");
    return layout_end(request);
}

bool post_empty_trash(Request *request, GError **error)
{
    g_auto(Done) done = { 0 };

    return ASK(empty_trash, &(Nothing){ 0 }, &done, error) &&
           reply_done(request, NULL, _("The trash is empty."), NULL);
}
