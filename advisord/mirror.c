#include "advisord/mirror.h"

#include "common/base/settings.h"
#include "common/base/utf8.h"
#include "common/daemon/peers.h"
#include "common/page/packed.h"

enum { PAGES_AT_ONCE = 200, ITEMS_MAX = 50000 };

Mirror *mirror_new(Id space, bool with_links)
{
    Mirror *mirror = g_new0(Mirror, 1);

    mirror->space = space;
    mirror->with_links = with_links;
    mirror->knowledge = knowledge_new((size_t)settings.frontier_links);
    return mirror;
}

void mirror_free(Mirror *mirror)
{
    knowledge_free(mirror->knowledge);
    g_free(mirror->nodes_cursor);
    g_free(mirror->trail_cursor);
    g_free(mirror);
}

static void move_cursor(char **cursor, char **next)
{
    g_free(*cursor);
    *cursor = g_steal_pointer(next);
}

static bool follow_nodes(Mirror *mirror, GError **error)
{
    for (bool more = true; more;) {
        ChangesArgs args = { mirror->nodes_cursor, BATCH_MAX };
        g_auto(ChangesReply) reply = { 0 };

        if (!rpc_call(peer_documents_of(mirror->space), doc_changes_1, &args, &reply, error))
            return false;
        FOR_EACH(node, &reply, nodes)
            knowledge_see_node(mirror->knowledge, node);
        move_cursor(&mirror->nodes_cursor, &reply.next);
        more = reply.more;
    }
    return true;
}

static bool follow_trail(Mirror *mirror, GError **error)
{
    for (bool more = true; more;) {
        TrailArgs args = { mirror->space, mirror->trail_cursor };
        g_auto(TrailReply) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_trail_1, &args, &reply, error))
            return false;
        FOR_EACH(step, &reply, steps)
            knowledge_see_step(mirror->knowledge, step);
        move_cursor(&mirror->trail_cursor, &reply.next);
        more = reply.more;
    }
    return true;
}

/* The nodes come after the trail, so that a page which a step calls stored has its node. */
bool mirror_follow(Mirror *mirror, GError **error)
{
    RpcClient *documents = peer_documents_of(mirror->space);
    g_auto(ClusterTree) tree = { 0 };
    g_auto(SiteRuleList) rules = { 0 };

    if (!follow_trail(mirror, error) || !follow_nodes(mirror, error) ||
        !rpc_call(documents, doc_clusters_1, &(Nothing){ 0 }, &tree, error) ||
        !rpc_call(documents, doc_site_rules_1, &(Nothing){ 0 }, &rules, error))
        return false;
    knowledge_see_folders(mirror->knowledge, &tree);
    knowledge_see_rules(mirror->knowledge, &rules);
    return true;
}

bool mirror_read_pages(Mirror *mirror, GError **error)
{
    g_autoptr(GArray) missing = knowledge_select(mirror->knowledge);
    unsigned parts = mirror->with_links ? PART_TEXT | PART_WORDS | PART_LINKS : PART_WORDS;

    for (guint done = 0; done < missing->len;) {
        SnapshotArgs args = { .parts = parts };
        g_auto(SnapshotList) reply = { 0 };

        SET(&args, snapshots, &g_array_index(missing, uint64_t, done),
            MIN(missing->len - done, PAGES_AT_ONCE));
        if (!rpc_call(peer_crawl(), crawl_snapshots_1, &args, &reply, error))
            return false;
        FOR_EACH(snapshot, &reply, snapshots) {
            g_autoptr(GError) damage = NULL;
            g_autoptr(Page) page = page_unpack(&snapshot->page, parts, &damage);

            if (page)
                knowledge_see_page(mirror->knowledge, snapshot->id, page);
            else
                g_warning("not learning from %s: %s", snapshot->page.facts.url, damage->message);
        }
        done += MAX(reply.answered, 1);
    }
    return true;
}

bool mirror_read_items(Mirror *mirror, GError **error)
{
    for (bool more = true; more && mirror->knowledge->items->len < ITEMS_MAX;) {
        WaitingItemArgs args = { mirror->space, mirror->last_item };
        g_auto(WaitingItemList) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_items_1, &args, &reply, error))
            return false;
        FOR_EACH(item, &reply, items) {
            knowledge_see_item(mirror->knowledge, item);
            mirror->last_item = item->id;
        }
        more = LEN(&reply, items) == BATCH_MAX;
    }
    return true;
}

bool mirror_bookmarks(Id space, Sweep *sweep, GError **error)
{
    g_auto(ClusterTree) tree = { 0 };
    g_autofree char *cursor = NULL;

    if (!rpc_call(peer_documents_of(space), doc_clusters_1, &(Nothing){ 0 }, &tree, error))
        return false;
    sweep_see_folders(sweep, &tree);
    do {
        ListArgs args = { .filter.selection = SELECT_BOOKMARKS, .paging = { cursor, BATCH_MAX } };
        g_auto(NodeList) reply = { 0 };

        if (!rpc_call(peer_documents_of(space), doc_list_1, &args, &reply, error))
            return false;
        FOR_EACH(node, &reply, nodes)
            sweep_see_bookmark(sweep, node);
        move_cursor(&cursor, &reply.next);
    } while (!is_empty(cursor));
    return true;
}

bool mirror_links(Id space, Sweep *sweep, char **cursor, GError **error)
{
    for (bool more = true; more;) {
        TrailArgs args = { space, *cursor, PART_LINKS };
        g_auto(TrailReply) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_trail_1, &args, &reply, error))
            return false;
        FOR_EACH(step, &reply, steps) {
            g_autoptr(GError) damage = NULL;

            if (!sweep_see_step(sweep, step, &damage))
                g_warning("not following %s: %s", step->page.facts.url, damage->message);
        }
        move_cursor(cursor, &reply.next);
        more = reply.more;
    }
    return true;
}
