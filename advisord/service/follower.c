#include "advisord/service/follower.h"

#include "common/base/settings.h"
#include "common/base/utf8.h"
#include "common/daemon/peers.h"
#include "common/page/packed.h"

enum { PAGES_AT_ONCE = 200, ITEMS_MAX = 50000 };

ChangeFollower *follower_new(Id space, bool with_links)
{
    ChangeFollower *follower = g_new0(ChangeFollower, 1);

    follower->space = space;
    follower->with_links = with_links;
    follower->state = space_state_new((size_t)settings.frontier_links);
    return follower;
}

void follower_free(ChangeFollower *follower)
{
    space_state_free(follower->state);
    g_free(follower->nodes_cursor);
    g_free(follower->trail_cursor);
    g_free(follower);
}

static void move_cursor(char **cursor, char **next)
{
    g_free(*cursor);
    *cursor = g_steal_pointer(next);
}

static bool follow_nodes(ChangeFollower *follower, GError **error)
{
    for (bool more = true; more;) {
        ChangesArgs args = { follower->nodes_cursor, BATCH_MAX };
        g_auto(ChangesReply) reply = { 0 };

        if (!rpc_call(peer_documents_of(follower->space), doc_changes_1, &args, &reply, error))
            return false;
        FOR_EACH(node, &reply, nodes)
            space_state_see_node(follower->state, node);
        move_cursor(&follower->nodes_cursor, &reply.next);
        more = reply.more;
    }
    return true;
}

/* Shows each new step to the state, or else, with its links, to the crawl. */
static bool follow_trail(Id space, char **cursor, SpaceState *state, BreadthFirst *crawl,
                         GError **error)
{
    for (bool more = true; more;) {
        TrailArgs args = { space, *cursor, state ? 0 : PART_LINKS };
        g_auto(TrailReply) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_trail_1, &args, &reply, error))
            return false;
        FOR_EACH(step, &reply, steps) {
            g_autoptr(GError) damage = NULL;

            if (state)
                space_state_see_step(state, step);
            else if (!breadth_first_see_step(crawl, step, &damage))
                g_warning("not following %s: %s", step->page.facts.url, damage->message);
        }
        move_cursor(cursor, &reply.next);
        more = reply.more;
    }
    return true;
}

/* The nodes come after the trail, so that a page which a step calls stored has its node. */
bool follower_follow(ChangeFollower *follower, GError **error)
{
    RpcClient *documents = peer_documents_of(follower->space);
    g_auto(ClusterTree) tree = { 0 };
    g_auto(SiteRuleList) rules = { 0 };

    if (!follow_trail(follower->space, &follower->trail_cursor, follower->state, NULL, error) ||
        !follow_nodes(follower, error) ||
        !rpc_call(documents, doc_clusters_1, &(Nothing){ 0 }, &tree, error) ||
        !rpc_call(documents, doc_site_rules_1, &(Nothing){ 0 }, &rules, error))
        return false;
    space_state_see_folders(follower->state, &tree);
    space_state_see_rules(follower->state, &rules);
    return true;
}

bool follower_read_pages(ChangeFollower *follower, GError **error)
{
    g_autoptr(GArray) missing = space_state_select(follower->state);
    unsigned parts = follower->with_links ? PART_TEXT | PART_WORDS | PART_LINKS : PART_WORDS;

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
                space_state_see_page(follower->state, snapshot->id, page);
            else
                g_warning("not learning from %s: %s", snapshot->page.facts.url, damage->message);
        }
        done += MAX(reply.answered, 1);
    }
    return true;
}

bool follower_read_items(ChangeFollower *follower, GError **error)
{
    for (bool more = true; more && follower->state->items->len < ITEMS_MAX;) {
        WaitingItemArgs args = { follower->space, follower->last_item };
        g_auto(WaitingItemList) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_items_1, &args, &reply, error))
            return false;
        FOR_EACH(item, &reply, items) {
            space_state_see_item(follower->state, item);
            follower->last_item = item->id;
        }
        more = LEN(&reply, items) == BATCH_MAX;
    }
    return true;
}

bool follower_bookmarks(Id space, BreadthFirst *crawl, GError **error)
{
    g_auto(ClusterTree) tree = { 0 };
    g_autofree char *cursor = NULL;

    if (!rpc_call(peer_documents_of(space), doc_clusters_1, &(Nothing){ 0 }, &tree, error))
        return false;
    breadth_first_see_folders(crawl, &tree);
    do {
        ListArgs args = { .filter.selection = SELECT_BOOKMARKS, .paging = { cursor, BATCH_MAX } };
        g_auto(NodeList) reply = { 0 };

        if (!rpc_call(peer_documents_of(space), doc_list_1, &args, &reply, error))
            return false;
        FOR_EACH(node, &reply, nodes)
            breadth_first_see_bookmark(crawl, node);
        move_cursor(&cursor, &reply.next);
    } while (!is_empty(cursor));
    return true;
}

bool follower_links(Id space, BreadthFirst *crawl, char **cursor, GError **error)
{
    return follow_trail(space, cursor, NULL, crawl, error);
}
