#include "common/library/reading.h"

#include "common/base/key.h"
#include "common/library/article.h"
#include "common/library/json-writer.h"
#include "common/library/library.h"
#include "common/library/note.h"

static int oldest_first(const void *a, const void *b)
{
    const Highlight *first = a, *second = b;

    return (first->id > second->id) - (first->id < second->id);
}

bool highlights_fetch(RpcClient *documents, const Id *pages, size_t count, HighlightList *list,
                      GError **error)
{
    g_auto(Paging) paging = { .limit = BATCH_MAX };

    do {
        HighlightQuery query = { { count, (Id *)pages }, paging };
        g_auto(HighlightList) part = { 0 };

        if (!rpc_call(documents, doc_highlights_1, &query, &part, error))
            return false;
        FOR_EACH(highlight, &part, highlights) {
            *APPEND(list, highlights) = *highlight;
            *highlight = (Highlight){ 0 };
        }
        cursor_advance(&paging, &part.next);
    } while (*paging.cursor);
    if (LEN(list, highlights))
        qsort(VAL(list, highlights), LEN(list, highlights), sizeof(Highlight), oldest_first);
    return true;
}

static bool fits(const char *text, size_t limit)
{
    return !text || strlen(text) <= limit;
}

static bool is_same(const char *stored, const char *given)
{
    return g_str_equal(stored, given ? given : "");
}

bool highlight_save(RpcClient *documents, const Highlight *highlight, HighlightList *reply,
                    GError **error)
{
    Highlight saved = *highlight;
    HighlightArgs args = { { 1, &saved }, INSERT_SAVE };
    g_auto(HighlightList) known = { 0 };

    if (!fits(highlight->quote, QUOTE_MAX) || !fits(highlight->note, NOTE_MAX))
        return fail(error, STATUS_TOO_LARGE,
                    _("a highlight may quote %d KB, and its note may have %d KB"), QUOTE_MAX >> 10,
                    NOTE_MAX >> 10);
    if (!saved.id && !highlights_fetch(documents, &saved.page, 1, &known, error))
        return false;
    FOR_EACH(other, &known, highlights) {
        if (!is_same(other->quote, saved.quote) || !is_same(other->prefix, saved.prefix) ||
            !is_same(other->suffix, saved.suffix))
            continue;
        if (saved.note && !note_add_or_fail(&other->note, saved.note, error))
            return false;
        saved.note = other->note;
    }
    return rpc_call(documents, doc_highlight_1, &args, reply, error);
}

void highlight_json_members(GString *out, const Highlight *highlight)
{
    put_members(out, "quote:s prefix:s suffix:s note:s created:t", highlight->quote,
                highlight->prefix, highlight->suffix, highlight->note, highlight->created);
}

void highlights_json(GString *out, const char *key, const HighlightList *list)
{
    if (!LEN(list, highlights))
        return;
    put_open(out, key, '[');
    FOR_EACH(highlight, list, highlights) {
        put_open(out, NULL, '{');
        highlight_json_members(out, highlight);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

char *body_as_url(const Body *body)
{
    g_autofree char *text = g_base64_encode((guchar *)VAL(body, bytes), LEN(body, bytes));

    return g_strconcat("data:", body->content_type, ";base64,", text, NULL);
}

typedef struct {
    AssetArgs wanted;
    GHashTable *images;
} ImageOrder;

static char *note_image(const char *url, void *data)
{
    ImageOrder *order = data;
    const char *encoding = strstr(url, ";base64,");

    if (g_hash_table_contains(order->images, url))
        return NULL;

    Body *body = g_new0(Body, 1);

    g_hash_table_insert(order->images, g_strdup(url), body);
    if (g_str_has_prefix(url, "data:") && encoding) {
        gsize size;
        char *bytes = (char *)g_base64_decode(encoding + strlen(";base64,"), &size);

        body->content_type = g_strndup(url + strlen("data:"), encoding - url - strlen("data:"));
        SET(body, bytes, bytes, size);
    } else {
        *APPEND(&order->wanted, urls) = g_strdup(url);
    }
    return NULL;
}

static gboolean is_missing(G_GNUC_UNUSED gpointer url, gpointer body, G_GNUC_UNUSED gpointer data)
{
    return LEN((Body *)body, bytes) == 0;
}

static bool fetch_images(RpcClient *documents, const VersionRef *copy, Offprint *offprint,
                         GError **error)
{
    ImageOrder order = { { *copy }, offprint->images };
    g_autoptr(GString) unused = g_string_new(NULL);
    g_auto(AssetBodies) stored = { 0 };

    article_write(unused, &offprint->article, &(HighlightList){ 0 }, note_image, &order);

    g_auto(AssetArgs) wanted = order.wanted;

    if (LEN(&wanted, urls) && !rpc_call(documents, doc_asset_bodies_1, &wanted, &stored, error))
        return false;
    FOR_EACH(asset, &stored, assets) {
        g_hash_table_insert(offprint->images, g_strdup(asset->url),
                            g_memdup2(&asset->body, sizeof(Body)));
        asset->body = (Body){ 0 };
    }
    g_hash_table_foreach_remove(offprint->images, is_missing, NULL);
    return true;
}

bool offprint_fetch(RpcClient *documents, VersionRef *copy, Offprint *offprint, GError **error)
{
    g_auto(ArticleReply) reply = { 0 };

    if (!rpc_call(documents, doc_article_1, copy, &reply, error))
        return false;
    offprint->article = reply.article;
    reply.article = (Article){ 0 };
    offprint->images =
        g_hash_table_new_full(text_hash, g_str_equal, g_free, (GDestroyNotify)Body_free);
    return highlights_fetch(documents, &copy->id, 1, &offprint->highlights, error) &&
           fetch_images(documents, copy, offprint, error);
}

void offprint_clear(Offprint *offprint)
{
    Article_clear(&offprint->article);
    HighlightList_clear(&offprint->highlights);
    g_clear_pointer(&offprint->images, g_hash_table_unref);
}
