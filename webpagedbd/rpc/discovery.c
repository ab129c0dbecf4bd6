/* The procedures of document.x that start a discovery, follow it, and use what it has learnt. */

#include "common/base/clock.h"
#include "common/extract/page.h"
#include "common/fingerprint/judge.h"
#include "webpagedbd/index/indexes.h"
#include "webpagedbd/news.h"
#include "webpagedbd/rpc/access.h"
#include "webpagedbd/store/crawl/discoveries.h"
#include "webpagedbd/store/crawl/fingerprints.h"
#include "webpagedbd/store/nodes.h"
#include "webpagedbd/store/snapshots.h"

enum { PAGES_MAX = 100000000 };

/* Another instance may be the one that hears of the end. */
#define LOOK_AGAIN (250 * MILLISECOND)

RPC_HANDLER(doc_discover, DiscoverArgs, DiscoveryReply)
{
    g_auto(Scope) scope = { 0 };
    Id id;

    if (args->pages == 0 && !args->same_site)
        return fail(error, STATUS_INVALID, "a discovery of the whole web needs a number of pages");
    if (args->pages > PAGES_MAX)
        return fail(error, STATUS_TOO_LARGE, "a discovery fetches at most %d pages", PAGES_MAX);
    return access_write(&scope, caller, error) && discovery_start(&scope, args, &id, error) &&
           discovery_get(&scope, id, &reply->discovery, error) && access_commit(&scope, error);
}

/* What a finished discovery has found can be searched at once. */
static bool look(const Caller *caller, Id id, Discovery *discovery, GError **error)
{
    g_auto(Scope) scope = { 0 };

    Discovery_clear(discovery);
    return access_read(&scope, caller, error) && discovery_get(&scope, id, discovery, error) &&
           (!discovery->finished || indexes_catch_up(scope.db, scope.space, error));
}

RPC_HANDLER(doc_discovery, DiscoveryRef, DiscoveryReply)
{
    int64_t deadline = clock_now() + MIN(args->wait_ms * MILLISECOND, 20 * SECOND);

    for (;;) {
        unsigned seen = news_endings();

        if (!look(caller, args->discovery, &reply->discovery, error))
            return false;

        int64_t left = deadline - clock_now();

        if (reply->discovery.finished || left <= 0 || !rpc_caller_stays(caller, 0))
            return true;
        news_await_ending(seen, MIN(left, LOOK_AGAIN));
    }
}

RPC_HANDLER(doc_stop_discovery, DiscoveryRef, DiscoveryReply)
{
    g_auto(Scope) scope = { 0 };
    g_auto(Discovery) before = { 0 };

    if (!access_write(&scope, caller, error) ||
        !discovery_get(&scope, args->discovery, &before, error) ||
        !discovery_finish(&scope, before.id, "stopped", error) ||
        !discovery_get(&scope, before.id, &reply->discovery, error) ||
        !access_commit(&scope, error))
        return false;
    news_of_ending();
    return true;
}

RPC_HANDLER(doc_activity, Nothing, ActivityReply)
{
    g_auto(Scope) scope = { 0 };

    return access_read(&scope, caller, error) && activity_get(&scope, reply, error);
}

/* A page that has no copy is known only by what the user has said of it. */
static Page *page_from_words(const char *url, const char *title, const char *text, GError **error)
{
    g_autofree char *html = g_markup_printf_escaped("<title>%s</title><p>%s", title, text);

    return page_read(url, "text/html; charset=utf-8", html, strlen(html), error);
}

static Page *page_to_file(const Scope *scope, const SuggestArgs *args, GError **error)
{
    g_auto(Node) node = { 0 };
    g_autoptr(GError) failure = NULL;

    if (node_get(scope->db, scope->space, &args->page, &node, &failure))
        return node.content.snapshot
                   ? snapshot_page(scope->db, node.content.snapshot, PART_WORDS, error)
                   : page_from_words(node.url, *args->title ? args->title : node.title,
                                     *args->text ? args->text : node.note, error);
    if (args->page.id || error_code(failure) != STATUS_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return page_from_words(args->page.url, args->title, args->text, error);
}

RPC_HANDLER(doc_suggest, SuggestArgs, SuggestReply)
{
    g_auto(Scope) scope = { 0 };
    g_auto(FingerprintSet) set = { 0 };
    g_autoptr(Page) page =
        access_read(&scope, caller, error) ? page_to_file(&scope, args, error) : NULL;

    if (!page ||
        !fingerprints_get(scope.db, &(FingerprintArgs){ scope.space, .filter = TRUE }, &set, error))
        return false;
    if (LEN(&set, fingerprints) == 0)
        return true;

    g_autoptr(Judge) judge = judge_new(&set, error);

    if (judge)
        judge_suggest(judge, page, reply);
    return judge != NULL;
}
