#include "webpagedbd/crawl/polls.h"

#include "webpagedbd/policy/pace.h"
#include "webpagedbd/store/crawl/polls.h"

static bool store_poll(const Scope *scope, const CrawlLink *link, GError **error)
{
    const LinkResult *result = &link->result;
    bool read = result->outcome == FETCH_FEED, merged = false, grown = false;
    PolledFeed feed = { 0 };

    if (!poll_feed(scope->db, link, &feed, error) ||
        (read && feed.unread && !poll_merge(scope, feed.id, link->target, &merged, error)))
        return false;
    if (!feed.id || merged)
        return true;
    if (read && !poll_add_items(scope, feed.id, &result->fetched->feed, &grown, error))
        return false;
    feed.period = poll_period(feed.period, result->outcome, grown);
    return poll_record(scope->db, link, &feed, error);
}

bool polls_end(const Scope *scope, CrawlLinks *links, GError **error)
{
    for (guint i = links->len; i-- > 0;) {
        CrawlLink *link = link_at(links, i);

        if (link->purpose != FOR_FEED || link_may_follow(link))
            continue;
        if (!store_poll(scope, link, error) || !poll_delete(scope->db, link, error))
            return false;
        g_ptr_array_remove_index(links, i);
    }
    return true;
}
