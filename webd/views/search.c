/* The results of a search, the filters beside them, and saved searches. */
#include "common/base/utf8.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/sidebar.h"
#include "webd/views/views.h"

/* This view with another query or order, from its first page on. */
static const char *results_href(const Request *request, const char *query, const char *sort)
{
    return href("/library", "q", query, "view", field(request, "view"), "folder",
                digits(request->folder), "tag", field(request, "tag"), "sort", sort, NULL);
}

static const char *facet_text(const Facet *facet)
{
    static const char *const names[][2] = {
        { "bookmark", N_("Bookmarks") },
        { "find", N_("Finds") },
        { "week", N_("Past week") },
        { "month", N_("Past month") },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if ((facet->kind == FACET_KIND || facet->kind == FACET_DATE) &&
            g_str_equal(facet->name, names[i][0]))
            return _(names[i][1]);
    return facet->kind == FACET_TAG ? say("#%s", facet->name) : facet->name;
}

static void write_facets(Request *request, const QueryReply *reply)
{
    static const char *const kinds[] = {
        [FACET_KIND] = N_("Kind"), [FACET_FOLDER] = N_("Folder"), [FACET_TAG] = N_("Tag"),
        [FACET_SITE] = N_("Site"), [FACET_DATE] = N_("Added"),
    };
    GString *out = request->out;

    html(out, "<nav class=facets aria-label='%s'>", _("Filters"));
    FOR_EACH(facet, reply, facets) {
        const char *path = results_href(request, facet->query, field(request, "sort"));

        if (facet == VAL(reply, facets) || facet->kind != facet[-1].kind)
            html(out, "<b>%s</b><p class=cloud>", _(kinds[facet->kind]));
        if (facet->chosen)
            html(out, "<a class=chosen href='%s' aria-label='%s'>%s ×</a>", path,
                 say(_("Remove the filter %s"), facet->name), facet->name);
        else
            html(out, "<a href='%s'>%s <small>%s</small></a>", path, facet_text(facet),
                 digits(facet->count));
        if (facet + 1 == VAL(reply, facets) + LEN(reply, facets) || facet->kind != facet[1].kind)
            html(out, "</p>");
    }
    html(out, "</nav>");
}

static void write_sorting(Request *request)
{
    static const char *const orders[][2] = { { NULL, N_("Best") },
                                             { "newest", N_("Newest") },
                                             { "oldest", N_("Oldest") },
                                             { "title", N_("By title") } };

    html(request->out, "<nav class=sorting aria-label='%s'>", _("Order"));
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        layout_link(request, results_href(request, field(request, "q"), orders[i][0]),
                    _(orders[i][1]), field_is(request, "sort", orders[i][0]));
    html(request->out, "</nav>");
}

static const char *filter_term(const char *name, const char *value)
{
    g_autoptr(GString) quoted = g_string_new(value);

    g_string_replace(quoted, "\"", "\\\"", 0);
    return is_empty(value) ? "" : say("%s:\"%s\" ", name, quoted->str);
}

/* The view's own filters go in front, where an open quote in the query cannot swallow them. */
static const char *whole_query(const Request *request)
{
    static const char *const views[][2] = { { "finds", "is:find " },
                                            { "unread", "is:unread " },
                                            { "archived", "is:archived " },
                                            { "troubled", "is:dead " } };
    const char *view = "";

    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (field_is(request, "view", views[i][0]))
            view = views[i][1];
    return say("%s%s%s%s", view, filter_term("folder", folder_text(request, request->folder)),
               filter_term("tag", field(request, "tag")), field(request, "q"));
}

static void write_saving(Request *request, const char *saved)
{
    const char *query = field(request, "q");

    if (saved)
        layout_button(request, href("/searches/remove", "name", saved, NULL),
                      _("Remove this saved search"), NULL);
    else
        html(
            request->out,
            "<details class=tool><summary class=button>%s</summary>"
            "<form class='fields inline' method=post action='%s'><label>%s"
            "<input name=name value='%s' maxlength=200 required></label><button>%s</button></form></details>",
            _("Save this search"), href("/searches", "q", whole_query(request), NULL), _("Name"),
            held(utf8_clip(query, 200)), _("Save"));
}

/* The close pages cannot be selected, so that no bulk action takes one in by its sense. */
static void write_results(Request *request, const QueryReply *reply, const char *query)
{
    NodeList exact = reply->pages, close = reply->pages;

    for (LEN(&exact, nodes) = 0; LEN(&exact, nodes) < LEN(reply, closeness) &&
                                 VAL(reply, closeness)[LEN(&exact, nodes)] == HAS_EVERY_WORD;)
        LEN(&exact, nodes)++;
    SET(&close, nodes, VAL(&exact, nodes) + LEN(&exact, nodes),
        LEN(&close, nodes) - LEN(&exact, nodes));
    if (LEN(&exact, nodes)) {
        html(request->out, "<div class=toolbar>");
        bulk_form_write(request, field(request, "view"), query, reply->exact_total);
        write_sorting(request);
        html(request->out, "</div>");
        cards_write(request, &exact, &(CardStyle){ request->folder, .selectable = true });
    }
    if (LEN(&close, nodes)) {
        html(request->out, "<h2 class=rule>%s</h2>",
             reply->exact_total ? _("These come close")
                                : _("No page has every word, but these come close"));
        cards_write(request, &close,
                    &(CardStyle){ request->folder,
                                  .closeness = VAL(reply, closeness) + LEN(&exact, nodes) });
    }
    layout_more(request, reply->pages.next);
    cards_footer(request);
}

bool search_view(Request *request, const SearchArgs *search, GError **error)
{
    g_autoptr(GError) complaint = NULL;
    QueryArgs args = { *search, .with_facets = true };
    g_auto(QueryReply) reply = { 0 };
    GString *out = request->out;

    /* What is wrong with a query is said beside the field that it can be mended in. */
    if (strlen(search->query) > QUERY_MAX)
        error_set(&complaint, STATUS_TOO_LARGE, _("a query may have at most %d bytes"), QUERY_MAX);
    else if (!ASK(query, &args, &reply, &complaint) &&
             status_of(complaint) >= MHD_HTTP_INTERNAL_SERVER_ERROR)
        return fail_with(error, &complaint);

    const char *title = is_empty(reply.corrected) ? search->query : reply.corrected;
    const char *saved = saved_search_name(request);

    layout_begin(request, NULL, title);
    html(out, "<div class='column results'><header class=heading><h1 dir=auto>%s</h1>",
         saved ? saved : title);
    if (reply.exact_total)
        html(out, "<span class=hint>%s</span>", say(_("Results: %u"), reply.exact_total));
    if (!complaint)
        write_saving(request, saved);
    html(out, "</header>");
    if (!is_empty(reply.corrected))
        html(out, "<p class=corrected>%s</p>", say(_("Corrected from “%s”."), search->query));
    write_facets(request, &reply);
    if (LEN(&reply.pages, nodes))
        write_results(request, &reply, title);
    else
        layout_empty(request, complaint ? sentence_of(complaint) : _("No page matches."), NULL,
                     NULL);
    html(
        out, "<p class=hint>%s <code>%s</code></p>", _("A search may also hold:"),
        "\"a phrase\" word* -word (this or that) #tag folder:Name site:example.org is:find before:2024-05-01");
    return layout_end(request);
}

/* Where to post in order to save the search of that name as it is now; NULL if there is none. */
static const char *restoring_href(const char *name)
{
    g_auto(SavedSearchList) list = { 0 };
    g_autofree char *wanted = g_strstrip(g_utf8_strdown(name ? name : "", -1));

    (void)ASK(saved_searches, NO_ARGS, &list, NULL);
    FOR_EACH(search, &list, searches)
        if (g_str_equal(held(g_utf8_strdown(search->name, -1)), wanted))
            return href("/searches", "name", search->name, "q", search->query, NULL);
    return NULL;
}

bool post_save_search(Request *request, GError **error)
{
    SavedSearch search = { field(request, "name"), field(request, "q") };
    const char *undo = restoring_href(search.name);

    return TELL(Done, save_search, &search, error) &&
           reply_done(request, href("/library", "q", search.query, NULL),
                      undo ? _("The saved search of that name is replaced.")
                           : _("The search is saved."),
                      undo);
}

bool post_forget_search(Request *request, GError **error)
{
    SavedSearch search = { field(request, "name") };
    const char *undo = restoring_href(search.name);

    return TELL(Done, forget_search, &search, error) &&
           reply_done(request, NULL, _("The saved search is removed."), undo);
}
