/* Highlights: below their article, all in one list, and their forms. */
#include "common/library/reading.h"
#include "common/library/short-titles.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/views/form.h"
#include "webd/views/views.h"

void highlight_write(Request *request, const Highlight *highlight, const char *link, bool lost)
{
    GString *out = request->out;

    html(
        out,
        "<div class=highlight data-highlight=%u><blockquote dir=auto><a href='%s'>%s</a></blockquote>",
        highlight->id, link, highlight->quote);
    if (*highlight->note)
        html(out, "<p class=note dir=auto>%s</p>", highlight->note);
    if (lost)
        html(out, "<p class=hint>%s</p>", _("The page no longer has this passage."));
    html(out,
         "<details class=tool><summary>%s</summary><form class=fields method=post "
         "action='/page/%u/highlights'><input type=hidden name=id value=%u>",
         _("Edit"), highlight->page, highlight->id);
    form_remember(request, "note", form_text(highlight->note));
    html(out,
         "<label>%s<textarea name=note rows=3 dir=auto>\n%s</textarea></label><p class=row>"
         "<button class=primary>%s</button>"
         "<button name=do value=remove data-confirm='%s'>%s</button>"
         "<button formmethod=dialog hidden>%s</button></form></details></div>",
         _("Note"), highlight->note, _("Save"),
         *highlight->note ? _("Remove the highlight and its note for good?") : "", _("Remove"),
         _("Cancel"));
}

static const Node *node_among(const NodeList *pages, Id id)
{
    FOR_EACH(node, pages, nodes)
        if (node->id == id)
            return node;
    return NULL;
}

bool view_highlights(Request *request, GError **error)
{
    HighlightQuery query = { .paging = { field(request, "cursor"), PAGE_ROWS } };
    g_auto(HighlightList) list = { 0 };
    g_auto(PageIds) ids = { 0 };
    g_auto(NodeList) pages = { 0 };
    const Node *last = NULL;

    if (!ASK(highlights, &query, &list, error))
        return false;
    FOR_EACH(highlight, &list, highlights)
        *APPEND(&ids, ids) = highlight->page;
    if (!ASK(get_many, &ids, &pages, error))
        return false;
    titles_shorten(peer_documents(), VAL(&pages, nodes), LEN(&pages, nodes));
    layout_begin_column(request, "/highlights", _("Highlights"));
    FOR_EACH(highlight, &list, highlights) {
        const Node *page = node_among(&pages, highlight->page);

        if (page && page != last)
            html(request->out, "<h2 class=rule><a href='/page/%u' dir=auto>%s</a></h2>", page->id,
                 card_title(page));
        highlight_write(request, highlight,
                        say("/page/%u#highlight-%u", highlight->page, highlight->id), false);
        last = page;
    }
    if (!LEN(&list, highlights))
        layout_empty(request, _("Nothing is highlighted yet. Select some text in the reader."),
                     NULL, NULL);
    layout_more(request, list.next);
    return layout_end(request);
}

static bool find_highlight(const Request *request, HighlightList *list, Highlight *found,
                           GError **error)
{
    Id id = field_number(request, "id");

    if (!highlights_fetch(peer_documents(), &request->id, 1, list, error))
        return false;
    FOR_EACH(highlight, list, highlights) {
        if (highlight->id == id) {
            *found = *highlight;
            return true;
        }
    }
    return fail(error, STATUS_NOT_FOUND, _("there is no highlight %u"), id);
}

/* Makes one, or with an `id` changes or removes that. */
bool post_highlight(Request *request, GError **error)
{
    g_auto(HighlightList) list = { 0 };
    g_auto(HighlightList) saved = { 0 };
    Highlight highlight = { 0, request->id, field(request, "quote"), field(request, "prefix"),
                            field(request, "suffix") };

    if (field(request, "id") && !find_highlight(request, &list, &highlight, error))
        return false;
    if (field_is(request, "do", "remove"))
        return TELL(HighlightList, highlight_remove, &(HighlightRef){ highlight.id }, error) &&
               reply_done(request, NULL, _("The highlight is removed."), NULL);

    const char *stored = highlight.id ? highlight.note : "";

    form_remember(request, "note", stored);

    g_autofree char *note = highlight.note = form_note(request, stored, error);

    if (!note || !highlight_save(peer_documents(), &highlight, &saved, error))
        return false;
    return request_wants_json(request)
               ? reply_json(request, request->status, "id:i", VAL(&saved, highlights)->id)
               : reply_done(request, NULL, _("The highlight is saved."), NULL);
}
