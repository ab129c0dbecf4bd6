#include "webpagedbd/crawl/stand-ins.h"

#include "common/base/key.h"
#include "common/page/stand-in.h"
#include "webpagedbd/store/crawl/bookmarks.h"
#include "webpagedbd/store/crawl/portals.h"
#include "webpagedbd/store/snapshots.h"

/* Appends a Landing if the page may be a portal's, whether or not it is refused here. */
static bool examine_page(Db *db, const CrawlLink *link, LinkResult *result, const Copy *copy,
                         GArray *landings, GError **error)
{
    if (!copy && !may_stand_in(link->url, result->facts))
        return true;

    g_autoptr(Page) page = snapshot_page(db, result->snapshot, PART_TEXT, error);
    g_autoptr(Page) good =
        page && copy ? snapshot_page(db, copy->snapshot, PART_TEXT, error) : NULL;

    if (!page || (copy && !good))
        return false;

    const StandIn *stand_in = stand_in_of(link->url, page, good);

    if (stand_in || may_be_portal(link->url, page, good))
        g_array_append_val(landings, ((Landing){ link, portal_key(page) }));
    if (stand_in) {
        result->stand_in = true;
        result->outcome = stand_in->bars_the_way ? FETCH_BLOCKED : FETCH_FAILED;
        result->problem = stand_in->problem;
    } else if (result_is_partial(result) && good && strlen(page->text) < strlen(good->text)) {
        result->outcome = FETCH_SKIPPED;
    }
    return true;
}

/* The copy that each link's page has to stand comparison with: one that is not of a former URL, and
 * has another text or came from elsewhere. The table borrows from the array. */
static GHashTable *copies_by_link(const GArray *copies, GHashTable *results)
{
    GHashTable *by_link = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < copies->len; i++) {
        Copy *copy = &g_array_index(copies, Copy, i);
        const LinkResult *result = g_hash_table_lookup(results, &copy->link);

        if (!copy->of_former_url &&
            !(copy->same_url && key_equal(&copy->text_key, &result->facts->text_key)))
            g_hash_table_insert(by_link, &copy->link, copy);
    }
    return by_link;
}

/* Appends a Landing for each result that may be a portal's. */
static bool examine(const Scope *scope, const GPtrArray *links, GHashTable *results,
                    GArray *landings, GError **error)
{
    g_autoptr(GArray) copies = bookmarks_copies(scope, links, results, error);
    g_autoptr(GHashTable) by_link = copies ? copies_by_link(copies, results) : NULL;

    for (guint i = 0; copies && i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (result_failed_elsewhere(link, result))
            g_array_append_val(landings, ((Landing){ link, failure_place(link, result) }));
        else if (result->outcome == FETCH_PAGE &&
                 !examine_page(scope->db, link, result, g_hash_table_lookup(by_link, &link->id),
                               landings, error))
            return false;
    }
    return copies != NULL;
}

static bool any_bookmark_failed(const GPtrArray *links, GHashTable *results)
{
    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        const LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (link_is_bookmark(link) && result->outcome == FETCH_FAILED)
            return true;
    }
    return false;
}

static void postpone(const GPtrArray *links, GHashTable *results, const GArray *landings,
                     const Portals *portals)
{
    for (guint i = 0; i < landings->len; i++) {
        const Landing *landing = &g_array_index(landings, Landing, i);

        if (g_hash_table_contains(portals->places, &landing->place))
            result_meet_portal(landing->link, g_hash_table_lookup(results, &landing->link->id),
                               portals->shut);
    }
    /* Behind a portal, https sites give certificate errors. */
    for (guint i = 0; portals->shut && i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (link_is_bookmark(link) && result->outcome == FETCH_FAILED)
            result_meet_portal(link, result, true);
    }
}

/* Or the cache would answer the next attempt with the stand-in. */
static bool uncache(const Scope *scope, const GArray *landings, GHashTable *results, GError **error)
{
    g_autoptr(DbBatch) targets = db_batch_new();

    for (guint i = 0; i < landings->len; i++) {
        const CrawlLink *link = g_array_index(landings, Landing, i).link;
        const LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (result->facts && result->outcome != FETCH_PAGE)
            db_batch_add(targets, db_key(link->target));
    }
    return db_batch_rows(targets) == 0 ||
           db_run(scope->db, error,
                  "DELETE FROM resources WHERE space = $1 AND key = ANY ($2::uuid[])",
                  db_int(scope->space), db_batch(targets));
}

bool stand_ins_refuse(Scope *scope, const GPtrArray *links, GHashTable *results, GError **error)
{
    g_autoptr(GArray) landings = g_array_new(FALSE, FALSE, sizeof(Landing));
    g_auto(Portals) portals = { 0 };

    if (!examine(scope, links, results, landings, error))
        return false;
    if (landings->len == 0 && !any_bookmark_failed(links, results))
        return true;
    if (!landings_record(scope, landings, error) || !landings_portals(scope, &portals, error))
        return false;
    postpone(links, results, landings, &portals);
    return uncache(scope, landings, results, error) &&
           landings_recall_first(scope, &portals, error);
}
