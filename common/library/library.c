#include "common/library/library.h"

#include "common/base/problem.h"
#include "common/base/utf8.h"
#include "common/library/note.h"
#include "common/page/source.h"
#include "common/url/url.h"
#include "common/url/wayback.h"

char *typed_url(const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));

    if (g_regex_match_simple("^[^\\s/:@?#.]+(\\.[^\\s/:@?#.]+)+(:\\d+)?([/?#]|$)", trimmed, 0, 0))
        return g_strconcat("https://", trimmed, NULL);
    return g_steal_pointer(&trimmed);
}

/* "feed://host/" and "feed:https://host/" were once the way to start a feed reader. */
char *typed_feed_url(const char *text)
{
    g_autofree char *url = typed_url(text);

    if (g_ascii_strncasecmp(url, "feed:", 5) != 0)
        return g_steal_pointer(&url);
    return g_strconcat(url[5] == '/' ? "http:" : "", url + 5, NULL);
}

char *typed_host(const char *text)
{
    g_autofree char *url = g_strconcat(strstr(text, "://") ? "" : "https://", text, NULL);

    return url_host(url);
}

void node_add_tags(Node *node, const char *text)
{
    g_auto(GStrv) tags = g_strsplit(text ? text : "", ",", -1);

    for (char **tag = tags; *tag; tag++)
        if (*g_strstrip(*tag))
            *APPEND(node, tags) = g_strdup(*tag);
}

const char *node_attribute(const Node *node, const char *name)
{
    FOR_EACH(attribute, node, attributes)
        if (g_str_equal(attribute->name, name))
            return attribute->value;
    return "";
}

char *labels_join(char *const *labels, size_t count)
{
    GString *out = g_string_new(NULL);

    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", labels[i]);
    return g_string_free(out, FALSE);
}

char *node_wayback_url(const Node *node)
{
    if (node->state != STATE_DEAD || !url_is_web(node->url))
        return NULL;

    /* It answers with the copy nearest to this day, when the page was what the user saved. */
    g_autoptr(GDateTime) added = g_date_time_new_from_unix_utc(node->added / G_USEC_PER_SEC);
    g_autofree char *day = added ? g_date_time_format(added, "%Y%m%d") : g_strdup("*");

    return wayback_view_url(day, node->url);
}

char *node_source_text(const Node *node)
{
    const char *type = node->content.content_type;
    Instant captured = source_captured_at(type);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(captured / G_USEC_PER_SEC);
    g_autofree char *day = g_date_time_format(time, "%F");

    if (captured)
        return g_strdup_printf(_("from the Wayback Machine, which captured it on %s"), day);
    return source_is_rendered(type) ? g_strdup(_("the page after its scripts had run")) : NULL;
}

const char *node_state_phrase(NodeState state)
{
    static const char *const phrases[] = { N_("not fetched yet"), N_("archived"), N_("dead link"),
                                           N_("blocked"), N_("not fetched") };

    return phrases[(size_t)state < G_N_ELEMENTS(phrases) ? state : STATE_PENDING];
}

const char *node_trouble_phrase(const Node *node)
{
    return node->state <= STATE_OK ? N_("failing") : node_state_phrase(node->state);
}

bool page_lookup(RpcClient *documents, const char *url, NodeReply *stored, GError **error)
{
    g_autoptr(GError) cause = NULL;

    return rpc_call(documents, doc_get_1, &(PageRef){ .url = (char *)url }, stored, &cause) ||
           error_code(cause) == STATUS_NOT_FOUND || fail_with(error, &cause);
}

/* INSERT_SAVE would replace the stored note, which whoever saves a page again has not seen. */
static bool keep_stored_note(RpcClient *documents, Node *draft, GError **error)
{
    g_auto(NodeReply) stored = { 0 };

    if (is_empty(draft->note))
        return true;
    if (!page_lookup(documents, draft->url, &stored, error))
        return false;
    if (is_empty(stored.node.note))
        return true;
    if (!note_add_or_fail(&stored.node.note, draft->note, error))
        return false;
    g_free(draft->note);
    draft->note = g_steal_pointer(&stored.node.note);
    return true;
}

bool page_save(RpcClient *documents, Draft *draft, bool no_fetch, InsertReply *reply,
               GError **error)
{
    InsertArgs args = { .mode = INSERT_SAVE, .no_fetch = no_fetch };

    if (!url_is_web(draft->node.url))
        return fail(error, STATUS_INVALID, _("\"%s\" is no http or https address"),
                    draft->node.url);
    if (draft->node.title)
        g_strstrip(draft->node.title);
    SET(&args, drafts, draft, 1);
    if (!keep_stored_note(documents, &draft->node, error) ||
        !rpc_call(documents, doc_insert_1, &args, reply, error))
        return false;
    if (LEN(reply, results) != 1)
        return fail(error, STATUS_FAILED, _("the page was not saved"));

    g_autofree char *why = problem_adopt(VAL(reply, results)->why);

    return VAL(reply, results)->outcome != INSERT_SKIPPED ||
           fail(error, STATUS_INVALID, _("the page was not saved: %s"), why);
}

bool versions_choose(const VersionList *versions, unsigned *before, unsigned *after)
{
    unsigned previous = 0;

    if (!*after && LEN(versions, versions))
        *after = VAL(versions, versions)[LEN(versions, versions) - 1].number;
    FOR_EACH(version, versions, versions)
        if (version->number < *after)
            previous = version->number;
    if (!*before)
        *before = previous;
    return *before != 0;
}

void cursor_advance(Paging *paging, Cursor *next)
{
    g_free(paging->cursor);
    paging->cursor = g_steal_pointer(next);
}

uint64_t discovery_request(void)
{
    return (uint64_t)g_random_int() << 31 ^ g_random_int();
}

const char *token_kind_name(TokenKind kind)
{
    static const char *const names[] = { N_("api"), N_("session"), N_("one-time"), N_("feed") };

    return names[(size_t)kind < G_N_ELEMENTS(names) ? kind : TOKEN_API];
}

bool typed_instant(const char *name, const char *text, Instant *instant, GError **error)
{
    if (is_empty(text))
        return true;

    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autofree char *whole = g_strconcat(text, strchr(text, ':') ? "" : "T00:00:00", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, zone);

    if (!time)
        return fail(error, STATUS_INVALID,
                    _("%s takes 2024-05-01 or 2024-05-01T10:00:00Z, not \"%s\""), name, text);
    *instant = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return true;
}
