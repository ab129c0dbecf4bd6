#include "common/base/utf8.h"
#include "common/library/node-json.h"
#include "webd/api/api.h"
#include "webd/cards.h"

static const char *unless_empty(const char *text)
{
    return is_empty(text) ? NULL : text;
}

json_t *bookmark_json(const Node *node)
{
    json_t *tags = json_array();

    FOR_EACH(tag, node, tags)
        json_array_append_new(tags, json_string(*tag));
    return json_pack("{si ss ss ss ss sb sb sb so so so ss? sn sn ss? ss?}", "id", node->id, "url",
                     node->url, "title", node_title(node), "description",
                     attribute_of(node, "description"), "notes", node->note, "is_archived",
                     node->archived, "unread", node->unread, "shared",
                     *attribute_of(node, "shared") != '\0', "tag_names", tags, "date_added",
                     api_instant(node->added), "date_modified", api_instant(node->changed),
                     "web_archive_snapshot_url", held(node_wayback_url(node)), "favicon_url",
                     "preview_image_url", "website_title", unless_empty(node->content.title),
                     "website_description", unless_empty(node->content.description));
}

bool bookmark_get(PageRef *ref, NodeReply *reply, GError **error)
{
    return ASK(get, ref, reply, error) &&
           ((reply->node.kind == NODE_BOOKMARK && !reply->node.deleted) ||
            fail(error, STATUS_NOT_FOUND, _("there is no such page")));
}

bool api_get(Request *request, GError **error)
{
    g_auto(NodeReply) reply = { 0 };

    return bookmark_get(&(PageRef){ request->id }, &reply, error) &&
           api_reply(request, MHD_HTTP_OK, bookmark_json(&reply.node));
}

/* It fetches nothing: the metadata is what Fossick has already read, if anything. */
bool api_check(Request *request, GError **error)
{
    PageRef ref = { .url = field(request, "url") };
    g_auto(NodeReply) reply = { 0 };
    g_autoptr(GError) cause = NULL;
    bool saved = !is_empty(ref.url) && bookmark_get(&ref, &reply, &cause);

    if (cause && error_code(cause) != STATUS_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return api_reply(request, MHD_HTTP_OK,
                     json_pack("{so? s{ss? ss? ss? sn} s[]}", "bookmark",
                               saved ? bookmark_json(&reply.node) : NULL, "metadata", "url",
                               ref.url, "title", unless_empty(reply.node.content.title),
                               "description", unless_empty(reply.node.content.description),
                               "preview_image", "auto_tags"));
}

static bool read_since(const Request *request, const char *name, Instant *since, GError **error)
{
    return typed_instant(name, field(request, name), since, error);
}

/* linkding writes #tag and !unread, and joins words with "and". */
static char *translate_query(const char *query, Filter *filter)
{
    g_auto(GStrv) words = g_strsplit(query ? query : "", " ", -1);
    GString *ours = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "!unread"))
            filter->unread = ONLY;
        else if (g_str_equal(*word, "not") && word[1])
            g_string_append_c(ours, '-');
        else if (**word == '#' && (*word)[1])
            g_string_append_printf(ours, "tag:%s ", *word + 1);
        else if (!g_str_equal(*word, "and"))
            g_string_append_printf(ours, "%s ", *word);
    }
    return g_strstrip(g_string_free(ours, FALSE));
}

static bool read_list_args(const Request *request, ListArgs *args, GError **error)
{
    const char *sort = field(request, "sort") ? field(request, "sort") : "";

    args->order = g_str_has_prefix(sort, "title_")      ? ORDER_TITLE
                  : g_str_has_prefix(sort, "modified_") ? ORDER_CHANGED
                                                        : ORDER_ADDED;
    args->descending = !g_str_has_suffix(sort, "_asc");
    if (field_is(request, "unread", "yes") || field_is(request, "unread", "true"))
        args->filter.unread = ONLY;
    if (field_is(request, "unread", "no") || field_is(request, "unread", "false"))
        args->filter.unread = WITHOUT;
    return read_since(request, "added_since", &args->filter.added_since, error) &&
           read_since(request, "modified_since", &args->filter.changed_since, error);
}

static bool reply_bookmarks(Request *request, Tristate archived, GError **error)
{
    ListArgs args = { { SELECT_BOOKMARKS, .archived = archived }, .count = true };
    g_autofree char *query = translate_query(field(request, "q"), &args.filter);
    json_auto_t *results = json_array();
    unsigned count = 0;

    if (!read_list_args(request, &args, error))
        return false;
    for (bool more = true; more && json_array_size(results) < api_limit(request);) {
        g_auto(NodeList) list = { 0 };

        args.skip = field_number(request, "offset") + json_array_size(results);
        args.paging.limit = MIN(api_limit(request) - json_array_size(results), BATCH_MAX);

        SearchArgs search = { query,           args.filter, args.order,
                              args.descending, args.skip,   args.paging };

        if (*query ? !ASK(search, &search, &list, error) : !ASK(list, &args, &list, error))
            return false;
        FOR_EACH(node, &list, nodes)
            json_array_append_new(results, bookmark_json(node));
        count = list.total;
        more = *list.next && LEN(&list, nodes);
    }
    return api_reply_list(request, json_incref(results), count);
}

bool api_list(Request *request, GError **error)
{
    return reply_bookmarks(request, WITHOUT, error);
}

bool api_list_archived(Request *request, GError **error)
{
    return reply_bookmarks(request, ONLY, error);
}

/* As in linkding with sharing turned off: the flag is stored, and nothing is shown to others. */
bool api_list_shared(Request *request, G_GNUC_UNUSED GError **error)
{
    return api_reply_list(request, json_array(), 0);
}
