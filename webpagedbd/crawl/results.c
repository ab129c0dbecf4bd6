#include "webpagedbd/crawl/results.h"

#include "common/base/key.h"
#include "common/base/metrics.h"
#include "common/base/utf8.h"
#include "webpagedbd/store/crawl/sites.h"
#include "webpagedbd/store/fencing.h"
#include "webpagedbd/store/snapshots.h"

METRIC(pages_stored_total, "Fetched pages that have been archived.");

static GHashTable *hold_leases(Db *db, const StoreArgs *args, StoreReply *reply, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(uint64_t));

    FOR_EACH(result, args, results)
        if (g_hash_table_add(seen, &result->lease))
            g_array_append_val(tokens, result->lease);
    FOR_EACH(report, args, sites)
        if (g_hash_table_add(seen, &report->lease))
            g_array_append_val(tokens, report->lease);

    const uint64_t *token = (const uint64_t *)(void *)tokens->data;
    GHashTable *held = fencing_hold(db, "site", token, tokens->len, error);

    for (guint i = 0; held && i < tokens->len && LEN(reply, stale) < SITES_MAX; i++)
        if (!g_hash_table_contains(held, &token[i]))
            *APPEND(reply, stale) = token[i];
    return held;
}

static LinkResult result_of(const Fetched *fetched, const CrawlLink *link)
{
    LinkResult result = { .link = link->id,
                          .outcome = fetched->outcome,
                          .requested = fetched->requested,
                          .approved = fetched->approved,
                          .problem = fetched->problem,
                          .location = fetched->location,
                          .fetched = fetched };

    if (link->purpose == FOR_FEED) {
        if (fetched->outcome == FETCH_PAGE) {
            result.outcome = FETCH_FAILED;
            result.problem = "it is a page, not a feed";
        }
        return result;
    }
    if (fetched->outcome == FETCH_PAGE) {
        result.facts = &fetched->page.facts;
    } else if (fetched->outcome == FETCH_UNCHANGED) {
        result.outcome = FETCH_PAGE;
        result.approved = true;
    } else if (fetched->outcome == FETCH_FEED) {
        result.outcome = FETCH_SKIPPED;
        result.problem = "it is a feed; `fossick feed add` follows it";
    }
    return result;
}

/* The links that still wait at a site whose lease holds; a repeated call finds none. */
static CrawlLinks *match_links(Db *db, const StoreArgs *args, GHashTable *held, GHashTable *results,
                               GError **error)
{
    g_autoptr(GHashTable) by_link = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(DbBatch) ids = db_batch_new();

    FOR_EACH(fetched, args, results) {
        g_hash_table_insert(by_link, &fetched->link, fetched);
        db_batch_add(ids, db_int(fetched->link));
    }

    CrawlLinks *links = links_waiting(db, ids, error);

    for (guint i = links ? links->len : 0; i-- > 0;) {
        const CrawlLink *link = link_at(links, i);
        const Fetched *fetched = g_hash_table_lookup(by_link, &link->id);
        LinkResult result = result_of(fetched, link);

        if (g_strcmp0(g_hash_table_lookup(held, &fetched->lease), link->site) == 0)
            results_add(results, &result);
        else
            g_array_remove_index(links, i);
    }
    return links;
}

static bool is_page(const LinkResult *result)
{
    return result && result->outcome == FETCH_PAGE;
}

static const char cached_sql[] =
    "SELECT n.link, n.afresh, r.snapshot, s.body, s.text_key, s.title"
    " FROM unnest($1::bigint[], $2::int[], $3::uuid[], $4::bool[]) n (link, space, target, afresh)"
    " JOIN resources r ON (r.key, r.space) = (n.target, n.space)"
    " JOIN snapshots s ON s.id = r.snapshot";

/* After a 304 the cached copy stands. So it does where only what surrounds the main text differs,
 * unless the user has asked for the page afresh. */
static bool reuse_copies(Db *db, const CrawlLinks *links, GHashTable *results, GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = link_at(links, i);

        if (is_page(g_hash_table_lookup(results, &link->id)))
            db_batch_add(batch, db_int(link->id), db_int(link->space), db_key(link->target),
                         db_int(link->afresh));
    }
    if (db_batch_rows(batch) == 0)
        return true;

    g_autoptr(Rows) rows =
        snapshots_protect(db, error) ? db_query(db, error, cached_sql, db_batch(batch)) : NULL;

    while (rows && rows_next(rows)) {
        LinkResult *result = g_hash_table_lookup(results, &(int64_t){ rows_int(rows) });
        const PageFacts *facts = result->facts;
        bool afresh = rows_int(rows);
        uint64_t snapshot = rows_int(rows);
        Key body_key = rows_key(rows);
        Key text_key = rows_key(rows);

        if (!facts || (facts->kind == PAGE_ARTICLE && key_equal(&text_key, &facts->text_key) &&
                       strcmp(rows_text(rows), facts->title) == 0 &&
                       (!afresh || key_equal(&body_key, &result->fetched->body_key))))
            result->snapshot = snapshot;
    }
    return rows != NULL;
}

static bool add_copies(Db *db, const CrawlLinks *links, GHashTable *results, GError **error)
{
    g_autofree NewSnapshot *snapshots = g_new(NewSnapshot, links->len);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();

    for (guint i = 0; i < links->len; i++) {
        LinkResult *result = g_hash_table_lookup(results, &link_at(links, i)->id);
        const Fetched *fetched = result->fetched;

        if (result->facts && !result->snapshot) {
            snapshots[owners->len] = (NewSnapshot){ &fetched->page, fetched->body_key,
                                                    VAL(fetched, body), LEN(fetched, body) };
            g_ptr_array_add(owners, result);
        }
    }
    if (!snapshots_add(db, snapshots, owners->len, error))
        return false;
    for (guint i = 0; i < owners->len; i++)
        ((LinkResult *)owners->pdata[i])->snapshot = snapshots[i].id;
    pages_stored_total.value += owners->len;
    return true;
}

/* A 304 need not repeat the validators. */
static const char remember_sql[] =
    "INSERT INTO resources AS r (key, space, snapshot, etag, last_modified)"
    " SELECT DISTINCT ON (key, space) *"
    " FROM unnest($1::uuid[], $2::int[], $3::bigint[], $4::text[], $5::text[])"
    "   n (key, space, snapshot, etag, last_modified)"
    " ON CONFLICT (key, space) DO UPDATE SET snapshot = excluded.snapshot, checked = now(),"
    "   etag = CASE WHEN r.snapshot = excluded.snapshot AND excluded.etag = ''"
    "               THEN r.etag ELSE excluded.etag END,"
    "   last_modified = CASE WHEN r.snapshot = excluded.snapshot AND excluded.last_modified = ''"
    "                        THEN r.last_modified ELSE excluded.last_modified END";

static bool fill_cache(Db *db, const CrawlLinks *links, GHashTable *results, GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = link_at(links, i);
        const LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (is_page(result) && !result_is_partial(result))
            db_batch_add(batch, db_key(link->target), db_int(link->space), db_int(result->snapshot),
                         db_text(result->fetched->etag), db_text(result->fetched->last_modified));
    }
    return db_batch_rows(batch) == 0 || db_run(db, error, remember_sql, db_batch(batch));
}

/* A discovery does not wait for a site that has asked for a long pause. */
static bool postpone_site(Db *db, const SiteReport *report, const char *site, CrawlLinks *links,
                          GHashTable *results, GError **error)
{
    bool far_off = report->pace.wait_us > site_longest_wait();

    if (!site || (!far_off && is_empty(report->problem)))
        return true;

    g_autoptr(CrawlLinks) waiting = links_of_site(db, site, far_off, error);

    for (guint i = 0; waiting && i < waiting->len; i++) {
        CrawlLink *link = link_at(waiting, i);
        LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (!result && (link->discovery || *report->problem)) {
            result = results_add(results, &(LinkResult){ .link = link->id,
                                                         .outcome = FETCH_POSTPONED,
                                                         .problem = report->problem });
            g_array_append_val(links, *link);
            *link = (CrawlLink){ 0 };
        }
        if (result)
            result->for_now = far_off;
    }
    return waiting != NULL;
}

bool harvest_store(const StoreArgs *args, StoreReply *reply, Settled *settled, GError **error)
{
    g_autoptr(Db) db = db_begin(error);
    g_autoptr(GHashTable) held = db ? hold_leases(db, args, reply, error) : NULL;
    g_autoptr(GHashTable) results = results_new();
    g_autoptr(CrawlLinks) links = held ? match_links(db, args, held, results, error) : NULL;
    g_auto(SnapshotList) unchanged = { 0 };

    /* The bulk is written before any space is held, so that ferrets seldom wait for each other. */
    if (!links || !reuse_copies(db, links, results, error) ||
        !add_copies(db, links, results, error) || !results_recall(db, results, &unchanged, error) ||
        !fill_cache(db, links, results, error))
        return false;
    FOR_EACH(report, args, sites)
        if (!postpone_site(db, report, g_hash_table_lookup(held, &report->lease), links, results,
                           error))
            return false;
    return settle(db, links, results, settled, error) && sites_report(db, args, held, error) &&
           db_commit(db, error);
}
