/* The reader: a page's article, its highlights, and the way on to the next page. */
#include "common/base/clock.h"
#include "common/base/utf8.h"
#include "common/library/anchoring.h"
#include "common/library/article.h"
#include "common/library/reading.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/views/views.h"

/* The next page is looked for among so many. */
enum { NEXT_ROWS = 50 };

/* Without a ferret to make the article, the stored text is still there to be read. */
static bool fetch_article(const Node *node, Article *article, GError **error)
{
    g_auto(ArticleReply) reply = { 0 };
    g_auto(TextReply) text = { 0 };

    if (ASK(article, &(VersionRef){ node->id }, &reply, NULL)) {
        *article = reply.article;
        reply.article = (Article){ 0 };
        return true;
    }
    if (!ASK(text, &(VersionRef){ node->id }, &text, error))
        return false;

    GString *markup = g_string_new(NULL);

    for (char *rest = text.text, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            html(markup, "<p>%s</p>\n", line);
    article->html = g_string_free(markup, FALSE);
    return true;
}

/* The find below this one, or the unread bookmark. A script knows better where the user has come
 * from a list. */
static const Node *find_next(const Node *node, NodeList *list)
{
    ListArgs finds = { { SELECT_FINDS }, ORDER_SCORE, true, .paging.limit = NEXT_ROWS };
    ListArgs unread = { { SELECT_BOOKMARKS, .unread = ONLY, .archived = WITHOUT },
                        ORDER_ADDED,
                        true,
                        .paging.limit = NEXT_ROWS };

    if (!ASK(list, node->kind == NODE_FIND ? &finds : &unread, list, NULL))
        return NULL;

    const Node *first = VAL(list, nodes), *next = first;

    FOR_EACH(other, list, nodes)
        if (other->id == node->id && other + 1 < first + LEN(list, nodes))
            next = other + 1;
    return next && next->id != node->id ? next : NULL;
}

static void write_heading(Request *request, const Node *node, const Article *article,
                          const char *title)
{
    const char *headline = article_title(article, node);
    const char *day = held(instant_format(article->published));
    GString *out = request->out;

    html(out, "<header><h1 dir=auto>%s</h1><p class=byline>",
         g_str_equal(headline, node->content.title) ? title : headline);
    if (!is_empty(article->author))
        html(out, "<b dir=auto>%s</b> ", article->author);
    if (day)
        html(out, "<time datetime='%.*s' class=day>%.*s</time> ", 10, day, 10, day);
    if (article->minutes)
        html(out, "<span>%s</span>", say(_("%u min read"), article->minutes));
    html(out, "</p>");
    card_facts(request, node);
    card_problem(request, node);
    card_source(request, node);
    if (*node->note)
        html(out, "<p class=note dir=auto>%s</p>", node->note);
    html(out, "</header>");
}

static char *link_image(const char *url, void *request)
{
    return g_strdup(g_str_has_prefix(url, "data:")
                        ? url
                        : href(say("/page/%u/asset", ((Request *)request)->id), "url", url, NULL));
}

/* How many of the first blocks are pictures. On a phone, the block after them comes first. */
static unsigned opening_pictures(const char *markup)
{
    g_autoptr(GRegex) picture = g_regex_new(
        "\\s*(<figure>(?=.{0,200}<img).*?</figure>|<p>(\\s|</?(a|img|br)\\b[^>]*>)*+</p>)",
        G_REGEX_DOTALL | G_REGEX_RAW, G_REGEX_MATCH_ANCHORED, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned count = 0;

    for (g_regex_match(picture, markup, 0, &match); g_match_info_matches(match); count++)
        g_match_info_next(match, NULL);
    return count;
}

static void write_article(Request *request, const Node *node, const Article *article,
                          const HighlightList *highlights)
{
    if (!node->content.snapshot) {
        layout_empty(request, _("This page has no archived copy."), NULL, NULL);
    } else if (is_empty(article->html)) {
        layout_empty(request, _("Fossick found no text in this page. It may need JavaScript."),
                     NULL, NULL);
    } else {
        html(request->out, "<article class=reader lang='%s' dir=auto data-pictures=%u>",
             node->content.language, opening_pictures(article->html));
        article_write(request->out, article, highlights, link_image, request);
        html(request->out, "</article>");
    }
}

static void write_highlights(Request *request, const Article *article, const HighlightList *list)
{
    g_auto(ArticleText) text =
        article_text(article->html && LEN(list, highlights) ? article->html : "");

    html(request->out, "<section id=highlights>");
    if (LEN(list, highlights))
        html(request->out, "<h2 class=rule>%s</h2>", _("Highlights"));
    FOR_EACH(highlight, list, highlights)
        highlight_write(request, highlight, say("#highlight-%u", highlight->id),
                        article->html &&
                            !highlight_locate(highlight, &text, &(size_t){ 0 }, &(size_t){ 0 }));
    html(request->out,
         "</section><div id=marker hidden><button aria-keyshortcuts=h>%s</button>"
         "<button value=note aria-keyshortcuts=c>%s</button></div>"
         "<dialog id=annotate aria-label='%s'></dialog>",
         _("Highlight"), _("Add a note"), _("Note"));
}

static void write_footer(Request *request, const Node *next)
{
    static const KeyHelp keys[] = {
        { "n", N_("Read next") },
        { "f", N_("Star") },
        { "r", N_("Mark read or unread") },
        { "a", N_("Put away") },
        { "s", N_("Keep") },
        { "d", N_("Dismiss or remove") },
        { "h", N_("Highlight") },
        { "c", N_("Add a note") },
        { "t", N_("Type") },
        { NULL },
    };

    html(request->out,
         "<nav class=onward><a rel=next aria-keyshortcuts=n href='/page/%u'%s><small>%s</small>"
         "<span dir=auto>%s</span></a></nav>",
         next ? next->id : 0, next ? "" : " hidden", _("Read next"),
         next ? page_heading(next) : NULL);
    cards_footer(request);
    layout_keys(request, keys);
}

bool view_reader(Request *request, GError **error)
{
    const Node *node = &request->page.node;
    g_auto(Article) article = { 0 };
    g_auto(HighlightList) highlights = { 0 };
    g_auto(PlaceReply) place = { 0 };
    g_auto(NodeList) others = { 0 };

    if ((node->content.snapshot && !fetch_article(node, &article, error)) ||
        !highlights_fetch(peer_documents(), &node->id, 1, &highlights, error) ||
        !ASK(place, &(ReadingPlace){ node->id }, &place, error))
        return false;

    const Node *next = find_next(node, &others);
    const char *title = page_heading(node);
    const char *section = node->kind == NODE_FIND ? "/finds" : "/library";

    layout_begin(request, section, title);
    html(request->out,
         "<link rel=stylesheet href='%s'><script type=module src='%s'></script>"
         "<div class='reading subject' data-id=%u data-place=%.4f",
         asset_href("reader.css"), asset_href("reader.js"), node->id, place.place.share);
    reader_write_looks(request);
    html(request->out, ">");
    reader_write_bar(request, next ? say("/page/%u", next->id) : section);
    write_heading(request, node, &article, title);
    /* The script asks `again` to draw a change. */
    if (node->content.snapshot && !field(request, "again") && !page_count_visit(request, error))
        return false;
    write_article(request, node, &article, &highlights);
    write_highlights(request, &article, &highlights);
    write_footer(request, next);
    return layout_end(request);
}

bool post_place(Request *request, GError **error)
{
    const char *share = field(request, "share");
    ReadingPlace place = { request->id, share ? (float)g_ascii_strtod(share, NULL) : -1 };

    return TELL(Done, set_place, &place, error) &&
           reply_json(request, request->status, "share:f", place.share);
}
