/* The procedures of document.x for feeds. */

#include "common/base/utf8.h"
#include "webpagedbd/rpc/access.h"
#include "webpagedbd/rpc/paging.h"
#include "webpagedbd/store/crawl/feeds.h"
#include "webpagedbd/store/crawl/polls.h"

/* The cursors of both lists are plain numbers. */
static bool read_paging(const Paging *paging, unsigned *from, unsigned *limit, GError **error)
{
    guint64 number = 0;

    if (!is_empty(paging->cursor) &&
        !g_ascii_string_to_unsigned(paging->cursor, 10, 0, G_MAXINT32, &number, NULL))
        return fail(error, STATUS_INVALID, "the cursor is not one that this list gave");
    *from = (unsigned)number;
    *limit = page_size(paging->limit);
    return true;
}

RPC_HANDLER(doc_feed_add, Feed, FeedList)
{
    g_auto(Scope) scope = { 0 };
    Id id;

    if (!access_write(&scope, caller, error) || !feeds_subscribe(&scope, args, &id, error))
        return false;
    return polls_start(scope.db, scope.space, &scope.links_added, error) &&
           (id == 0 || feeds_list(&scope, id - 1, 1, reply, error)) && access_commit(&scope, error);
}

RPC_HANDLER(doc_feed_remove, Feed, Done)
{
    g_auto(Scope) scope = { .links_unwanted = true };

    return access_write(&scope, caller, error) && feeds_unsubscribe(&scope, args->url, error) &&
           access_commit(&scope, error);
}

RPC_HANDLER(doc_feeds, Paging, FeedList)
{
    g_auto(Scope) scope = { 0 };
    unsigned after;
    unsigned limit;

    if (!access_read(&scope, caller, error) || !read_paging(args, &after, &limit, error) ||
        !feeds_list(&scope, after, limit, reply, error))
        return false;
    if (LEN(reply, feeds) == limit)
        reply->next = g_strdup_printf("%u", VAL(reply, feeds)[limit - 1].id);
    return true;
}

RPC_HANDLER(doc_feed_items, ItemArgs, ItemList)
{
    g_auto(Scope) scope = { 0 };
    unsigned skip;
    unsigned limit;

    if (!access_read(&scope, caller, error) || !read_paging(&args->paging, &skip, &limit, error) ||
        !feeds_rated_items(&scope, args->feed, skip, limit, reply, error))
        return false;
    if (LEN(reply, items) == limit)
        reply->next = g_strdup_printf("%u", skip + limit);
    return true;
}
