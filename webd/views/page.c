/* One page: the frame that its tabs share, the reader, the copy and similar pages. */
#include "common/base/clock.h"
#include "common/base/utf8.h"
#include "common/library/node-json.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/views/views.h"

enum { SIMILAR_ROWS = 10, VISIT_SECONDS_MAX = 4 * 3600 };

bool page_begin(Request *request, const char *tab, NodeReply *reply, GError **error)
{
    static const char *const tabs[][2] = { { "", N_("Reader") },
                                           { "/copy", N_("Archived copy") },
                                           { "/versions", N_("Versions") },
                                           { "/similar", N_("Similar") },
                                           { "/edit", N_("Details") } };
    const Node *node = &reply->node;

    if (!ASK(get, &(PageRef){ request->id }, reply, error))
        return false;
    layout_begin(request, node->kind == NODE_FIND ? "/finds" : "/library", card_title(node));
    html(request->out, "<div class=page><header class=subject><h1 dir=auto>%s</h1>",
         card_title(node));
    card_facts(request, node, 0);
    card_problem(request, node);
    card_actions(request, node, 0);
    html(request->out, "</header><nav class=tabs aria-label='%s'>", _("Views of this page"));
    for (size_t i = 0; i < G_N_ELEMENTS(tabs); i++)
        layout_link(request, say("/page/%u%s", node->id, tabs[i][0]), _(tabs[i][1]),
                    g_str_equal(tab, tabs[i][0]));
    html(request->out, "</nav>");
    return true;
}

bool page_end(Request *request)
{
    cards_footer(request);
    html(request->out, "</div>");
    return layout_end(request);
}

static bool end_without_copy(Request *request)
{
    layout_empty(request, _("This page has no archived copy."), NULL, NULL);
    return page_end(request);
}

/* Opening counts at once, and a script reports the time spent under the same instant. A browser's
 * prefetch, and a load that another site has caused, are no sign of interest. */
static bool count_visit(Request *request, const Node *node, GError **error)
{
    const char *site = request_header(request, "Sec-Fetch-Site");
    VisitArgs args = { node->id, { g_get_real_time() } };
    g_auto(NodeReply) reply = { 0 };

    if (node->deleted || request_header(request, "Sec-Purpose") ||
        (site && g_str_has_suffix(site, "-site")) || !g_str_equal(request->method, "GET"))
        return true;
    html(request->out, "<span hidden data-reading='%s'></span>",
         say("/page/%u/visit?at=%" G_GINT64_FORMAT, node->id, args.visit.at));
    return ASK(visit, &args, &reply, error);
}

bool post_visit(Request *request, GError **error)
{
    const char *at = field(request, "at");
    VisitArgs args = { request->id,
                       { at ? g_ascii_strtoll(at, NULL, 10) : g_get_real_time(),
                         MIN(field_number(request, "seconds"), VISIT_SECONDS_MAX) } };
    g_auto(NodeReply) reply = { 0 };

    request->status = MHD_HTTP_NO_CONTENT;
    return ASK(visit, &args, &reply, error);
}

/* The heading above has said what the first lines may repeat. */
static void write_paragraphs(GString *out, char *text, const char *title)
{
    bool begun = false;

    for (char *line; (line = strsep(&text, "\n"));) {
        begun = begun || !strstr(title, line);
        if (begun && *line)
            html(out, "<p>%s</p>", line);
    }
}

bool view_reader(Request *request, GError **error)
{
    g_auto(NodeReply) page = { 0 };
    g_auto(TextReply) text = { 0 };
    const Node *node = &page.node;

    if (!page_begin(request, "", &page, error))
        return false;
    if (*node->note)
        html(request->out, "<p class=note dir=auto>%s</p>", node->note);
    if (!node->content.snapshot)
        return end_without_copy(request);
    if (!count_visit(request, node, error) || !ASK(text, &(VersionRef){ node->id }, &text, error))
        return false;
    if (!*text.text)
        layout_empty(request, _("Fossick found no text in this page. It may need JavaScript."),
                     NULL, NULL);
    html(request->out, "<article class=reader lang='%s' dir=auto>", node->content.language);
    write_paragraphs(request->out, text.text, node_title(node));
    html(request->out, "</article>");
    return page_end(request);
}

bool view_copy(Request *request, GError **error)
{
    const char *raw = href(say("/page/%u/archive", request->id), "version",
                           digits(field_number(request, "version")), NULL);
    g_auto(NodeReply) page = { 0 };
    const Node *node = &page.node;

    if (!page_begin(request, "/copy", &page, error))
        return false;
    if (!node->content.snapshot)
        return end_without_copy(request);
    if (!count_visit(request, node, error))
        return false;
    if (strcasestr(node->content.content_type, "pdf")) {
        layout_empty(request, _("This page is a PDF file."), raw, _("Download"));
        return page_end(request);
    }
    html(
        request->out,
        "<p class=hint>%s <a href='%s'>%s</a></p><iframe class=copy sandbox src='%s' title='%s'></iframe>",
        _("It runs no scripts, and loads nothing from other sites."), raw, _("Fill the window"),
        href(raw, "framed", "1", NULL), _("Archived copy"));
    return page_end(request);
}

bool view_similar(Request *request, GError **error)
{
    static const char *const ways[][2] = { [BY_CONTENT] = { NULL, N_("By content") },
                                           [BY_SIZE] = { "size", N_("By size") },
                                           [BY_IMAGES] = { "images", N_("By number of images") } };
    SimilarArgs args = { request->id, { .paging.limit = SIMILAR_ROWS } };
    g_auto(NodeReply) page = { 0 };
    g_auto(NodeList) list = { 0 };

    if (!page_begin(request, "/similar", &page, error))
        return false;
    html(request->out, "<nav class=sorting aria-label='%s'>", _("What to compare."));
    for (Likeness by = 0; by < G_N_ELEMENTS(ways); by++) {
        bool current = field_is(request, "by", ways[by][0]);

        args.nearness.by = current ? by : args.nearness.by;
        layout_link(request, request_href(request, "by", ways[by][0]), _(ways[by][1]), current);
    }
    html(request->out, "</nav>");
    if (!page.node.deleted && !ASK(similar, &args, &list, error))
        return false;
    if (!LEN(&list, nodes))
        layout_empty(request, _("No page is similar."), NULL, NULL);
    cards_write(request, &list, &(CardStyle){ .similarity = true });
    return page_end(request);
}
