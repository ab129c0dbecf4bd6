#include "webpagedbd/crawl/handout.h"

#include "common/base/key.h"
#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "webpagedbd/store/crawl/sites.h"
#include "webpagedbd/store/fencing.h"
#include "webpagedbd/store/snapshots.h"

METRIC(cache_answers_total, "Links that the lookup cache has answered in place of a fetch.");

/*
 * The cache never answers a recheck. Where it does not answer, its validators still make the
 * request conditional; but a feed is now and then asked outright, in case its server says 304 to
 * everything.
 */
static const char lookup_sql[] =
    "SELECT n.link, CASE WHEN n.purpose <> $2"
    "   AND r.checked > now() - $1::bigint * interval '1 second' THEN r.snapshot END,"
    "  coalesce(r.etag, f.etag), coalesce(r.last_modified, f.last_modified)"
    " FROM unnest($4::bigint[], $5::int[], $6::uuid[], $7::uuid[], $8::int[])"
    "    n (link, space, key, target, purpose)"
    "  LEFT JOIN resources r ON (r.key, r.space) = (n.target, n.space) AND n.purpose <> $3"
    "  LEFT JOIN LATERAL (SELECT * FROM subscriptions WHERE n.purpose = $3 AND poll = n.key"
    "    AND unchanged % 8 <> 7 OFFSET 0) f ON true"
    " WHERE r.key IS NOT NULL OR f.id IS NOT NULL";

typedef struct {
    uint64_t link; /* first, as the table's key */
    uint64_t snapshot;
    const char *etag, *last_modified;
} Known;

static Rows *look_up(Db *db, const CrawlLinks *links, GHashTable *known, GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = link_at(links, i);

        if (!link->afresh)
            db_batch_add(batch, db_int(link->id), db_int(link->space), db_key(link->key),
                         db_key(link->target), db_int(link->purpose));
    }

    Rows *rows = db_query(db, error, lookup_sql, db_int(settings.cache_s), db_int(FOR_RECHECK),
                          db_int(FOR_FEED), db_batch(batch));

    while (rows && rows_next(rows)) {
        Known *row = g_new(Known, 1);

        row->link = rows_int(rows);
        row->snapshot = rows_int(rows);
        row->etag = rows_text(rows);
        row->last_modified = rows_text(rows);
        g_hash_table_add(known, row);
    }
    return rows;
}

static bool settle_unfetched(Db *db, const CrawlLinks *links, GHashTable *results, Settled *settled,
                             GError **error)
{
    g_auto(SnapshotList) pages = { 0 };

    return db_script(db, "BEGIN", error) && results_recall(db, results, &pages, error) &&
           settle(db, links, results, settled, error) && db_commit(db, error);
}

static void add_errand(SiteWork *work, const CrawlLink *link, const Known *known)
{
    *APPEND(work, errands) = (Errand){
        .link = link->id,
        .target = link->target,
        .url = g_strdup(link_target_url(link)),
        .space = link->space,
        .purpose = link->purpose,
        .named = link->named,
        .test = link->purpose == FOR_DISCOVERY && !link->keep,
        .etag = known ? g_strdup(known->etag) : NULL,
        .last_modified = known ? g_strdup(known->last_modified) : NULL,
    };
}

/* One pass over the sites that are still in `wants`. Sets *again if any link needed no fetch. */
static bool hand_out(Db *db, const DbBatch *wants, GHashTable *works, GArray *held,
                     Settled *settled, bool *again, GError **error)
{
    g_autoptr(CrawlLinks) links =
        links_next(db, wants, (Key *)(void *)held->data, held->len, error);

    *again = false;
    if (!links || links->len == 0)
        return links != NULL;

    g_autoptr(GHashTable) known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) targets = g_hash_table_new(key_hash, key_equal);
    g_autoptr(GHashTable) unfetched = results_new();
    g_autoptr(Rows) rows = look_up(db, links, known, error);

    for (guint i = 0; rows && i < links->len; i++) {
        CrawlLink *link = link_at(links, i);
        const Known *copy = g_hash_table_lookup(known, &link->id);

        if (link_withholds_secret(link)) {
            results_add(unfetched, &(LinkResult){ .link = link->id,
                                                  .outcome = FETCH_BLOCKED,
                                                  .problem = secret_withheld });
        } else if (copy && copy->snapshot) {
            /* A cached page skips the cheap test, which only saves the filter work. */
            cache_answers_total.value++;
            results_add(unfetched, &(LinkResult){ .link = link->id,
                                                  .outcome = FETCH_PAGE,
                                                  .approved = true,
                                                  .snapshot = copy->snapshot });
        } else if (g_hash_table_add(targets, &link->target)) {
            /* Another link to the same page has its turn afterwards. */
            add_errand(g_hash_table_lookup(works, link->site), link, copy);
            g_array_append_val(held, link->target);
        }
    }
    *again = g_hash_table_size(unfetched) > 0;
    return rows && (!*again || settle_unfetched(db, links, unfetched, settled, error));
}

/* Starts each site's reply, and maps the sites that are held to theirs. */
static bool open_sites(Db *db, const TakeArgs *args, GHashTable *sites, TakeReply *reply,
                       GHashTable *works, GError **error)
{
    SET(reply, sites, g_new0(SiteWork, LEN(args, sites)), LEN(args, sites));
    for (u_int i = 0; i < LEN(args, sites); i++) {
        const SiteWant *want = VAL(args, sites) + i;
        SiteWork *work = VAL(reply, sites) + i;
        char *site = g_hash_table_lookup(sites, &want->lease);

        work->lease = want->lease;
        work->stale = !site;
        if (site && !g_hash_table_insert(works, site, work))
            return fail(error, STATUS_INVALID, "%s is asked for twice", site);
        if (site && want->fresh && !site_recall(db, site, work, error))
            return false;
    }
    return true;
}

bool errands_take(const TakeArgs *args, TakeReply *reply, Settled *settled, GError **error)
{
    enum { PASSES_MAX = 20 };
    g_autofree uint64_t *tokens = g_new(uint64_t, LEN(args, sites));
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Key));
    g_autoptr(GHashTable) works = g_hash_table_new(text_hash, g_str_equal);
    g_autoptr(Db) db = db_get(error);

    for (u_int i = 0; i < LEN(args, sites); i++)
        tokens[i] = VAL(args, sites)[i].lease;
    g_array_append_vals(held, VAL(args, held), LEN(args, held));

    g_autoptr(GHashTable) sites =
        db ? fencing_read(db, "site", tokens, LEN(args, sites), error) : NULL;
    bool again = true;

    if (!sites || !open_sites(db, args, sites, reply, works, error))
        return false;
    for (int pass = 0; again && pass < PASSES_MAX; pass++) {
        g_autoptr(DbBatch) wants = db_batch_new();

        for (u_int i = 0; i < LEN(args, sites); i++) {
            unsigned room =
                MIN(VAL(args, sites)[i].links, BATCH_MAX) - LEN(VAL(reply, sites) + i, errands);
            const char *site = g_hash_table_lookup(sites, &tokens[i]);

            if (site && room > 0)
                db_batch_add(wants, db_text(site), db_int(room));
        }
        if (!hand_out(db, wants, works, held, settled, &again, error))
            return false;
    }
    /* A short reply looks to the ferret like the end of the links. */
    settled->waiting |= again;
    return true;
}
