#include "webpagedbd/store/crawl/purge.h"

#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "webpagedbd/news.h"
#include "webpagedbd/store/entries.h"
#include "webpagedbd/store/fencing.h"
#include "webpagedbd/store/snapshots.h"

METRIC(entries_purged_total, "Finds and trash that the purger has removed.");
METRIC(archive_bytes, "Size of the stored pages, as the purger last measured it here.");

/* Rejected pages teach the advisor what a folder is not about, so this many outlive the cache. */
enum { SAMPLE = 3000, SAMPLE_WHEN_FULL = 300 };

/* These statements do read whole tables. */
static Db *begin_sweep(uint64_t token, GError **error)
{
    g_autoptr(Db) db = fencing_begin(token, error);

    return db && db_script(db,
                           "SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on;"
                           "SET LOCAL enable_nestloop = off; SET LOCAL enable_mergejoin = on",
                           error)
               ? g_steal_pointer(&db)
               : NULL;
}

#define UNTOUCHED_FIND "kind = 1 AND NOT touched AND NOT lasting AND deleted IS NULL"
#define IS_EXPIRED "((" UNTOUCHED_FIND " AND stored < $1) OR (deleted < $2 AND NOT purged))"

/* Asked again once the space is held, since the user may have kept one meanwhile. */
static bool purge_some(uint64_t token, Id space, const Id *ids, size_t count, const DbValue *limits,
                       GError **error)
{
    g_auto(Scope) scope = { fencing_begin(token, error), space };

    if (!scope.db || !space_begin_change(scope.db, space, &scope.change, error))
        return false;

    g_autoptr(Rows) rows = db_query(scope.db, error,
                                    "SELECT array_agg(id) FROM entries"
                                    " WHERE id = ANY ($3::int[]) AND " IS_EXPIRED,
                                    limits[0], limits[1], db_ids(ids, count));
    u_int still = 0;
    g_autofree Id *expired = rows && rows_next(rows) ? rows_ids(rows, &still) : NULL;

    entries_purged_total.value += still;
    return rows && entries_purge(&scope, expired, still, error) && db_commit(scope.db, error);
}

/* Untouched finds stored before `finds`, and what was deleted before `trash`; 0 spares all. */
static bool purge_entries(uint64_t token, Instant finds, Instant trash, GError **error)
{
    const DbValue limits[] = { db_optional(finds), db_optional(trash) };
    Db *db = begin_sweep(token, error);
    g_autoptr(Rows) rows =
        db ? db_query(db, error,
                      "SELECT space, array_agg(id) FROM entries WHERE " IS_EXPIRED
                      " GROUP BY space, id / 1000",
                      limits[0], limits[1])
           : NULL;

    db_release(db);
    while (rows && rows_next(rows)) {
        Id space = rows_int(rows);
        u_int count;
        g_autofree Id *ids = rows_ids(rows, &count);

        if (!purge_some(token, space, ids, count, limits, error))
            return false;
        news_of_change();
    }
    return rows != NULL;
}

/* A link keeps its page while an entry has it, while it is cached, or as part of the sample.
 * A bookmark's always does: where only the markup has changed, its entry has an earlier one. */
static const char forget_sql[] =
    "UPDATE links l SET snapshot = NULL FROM ("
    "  SELECT id, stage, snapshot, settled,"
    "    row_number() OVER (PARTITION BY space, stage ORDER BY settled DESC) AS age"
    "  FROM links WHERE stage > 1 AND snapshot IS NOT NULL AND purpose NOT IN (0, 4)) old"
    " WHERE l.id = old.id AND l.stage = old.stage AND l.snapshot = old.snapshot"
    "   AND (old.stage <> 3 OR (old.age > $2 AND old.settled < now() - $1::bigint * interval '1 second'))"
    "   AND NOT EXISTS (SELECT FROM entries e WHERE e.snapshot = old.snapshot)";

/* A bookmark's row stays for its validators; being old, it answers nothing. */
static const char expire_sql[] =
    "DELETE FROM resources r WHERE checked < now() - $1::bigint * interval '1 second'"
    " AND NOT EXISTS (SELECT FROM links l WHERE l.snapshot = r.snapshot AND l.purpose IN (0, 4))";

/* A purged bookmark's link goes too: its mark is enough, and holds no URL. */
static const char tidy_sql[] =
    "DELETE FROM links l WHERE stage > 1 AND purpose IN (0, 4) AND NOT EXISTS ("
    "  SELECT FROM entries e WHERE e.resource = l.key AND e.space = l.space AND NOT e.purged);"
    "DELETE FROM links l WHERE stage > 1 AND snapshot IS NULL AND settled < now() - interval '1 year'"
    "  AND NOT EXISTS (SELECT FROM entries e WHERE e.resource = l.key AND e.space = l.space);"
    "DELETE FROM sites WHERE due IS NULL AND next_allowed < now() - interval '30 days';"
    "DELETE FROM robots WHERE fetched < now() - interval '30 days';"
    "DELETE FROM landings WHERE at < now() - interval '1 day';"
    "DELETE FROM discoveries WHERE finished < now() - interval '1 year';"
    "DELETE FROM yields WHERE day < now() - interval '1 year'";

static bool expire_cache(uint64_t token, int64_t cache_s, int sample, GError **error)
{
    g_autoptr(Db) db = begin_sweep(token, error);

    return db && db_run(db, error, forget_sql, db_int(cache_s), db_int(sample)) &&
           db_run(db, error, expire_sql, db_int(cache_s)) && db_script(db, tidy_sql, error) &&
           db_commit(db, error);
}

static const char *const collect_sql[] = {
    "DELETE FROM snapshots WHERE id = ANY (ARRAY("
    "  SELECT id FROM snapshots EXCEPT ("
    "    SELECT snapshot FROM entries UNION ALL SELECT snapshot FROM versions UNION ALL"
    "    SELECT snapshot FROM links UNION ALL SELECT snapshot FROM resources) LIMIT $1))",
    "DELETE FROM bodies WHERE ctid = ANY (ARRAY("
    "  SELECT (SELECT ctid FROM bodies WHERE key = unused.key AND text_key = unused.text_key) FROM ("
    "    SELECT key, text_key FROM bodies EXCEPT SELECT body, text_key FROM snapshots LIMIT $1) unused))",
};

static bool collect_garbage(uint64_t token, GError **error)
{
    enum { AT_ONCE = 5000 };

    for (size_t i = 0; i < G_N_ELEMENTS(collect_sql);) {
        g_autoptr(Db) db = begin_sweep(token, error);
        g_autoptr(Rows) rows = db && snapshots_exclude_writers(db, error)
                                   ? db_query(db, error, collect_sql[i], db_int(AT_ONCE))
                                   : NULL;

        if (!rows || !db_commit(db, error))
            return false;
        i += rows_affected(rows) < AT_ONCE;
    }
    return true;
}

/* How far the archive is over its budget, and until when finds must go to make up for that. */
static const char excess_sql[] =
    "WITH total AS (SELECT coalesce(sum(stored_bytes), 0) AS bytes FROM snapshots)"
    " SELECT bytes, CASE WHEN bytes > $1 THEN ("
    "   SELECT max(stored) + interval '1 microsecond' FROM ("
    "     SELECT stored, sum(bytes) OVER (ORDER BY stored, id) - bytes AS before FROM ("
    "       SELECT id, stored, snapshot FROM entries WHERE " UNTOUCHED_FIND ") e"
    "     JOIN (SELECT id AS snapshot, stored_bytes AS bytes FROM snapshots) s USING (snapshot)) f"
    "   WHERE before < total.bytes - $1) END"
    " FROM total";

static bool measure(uint64_t token, bool *over, Instant *until, GError **error)
{
    int64_t budget = settings.disk_budget_mb ? settings.disk_budget_mb << 20 : INT64_MAX;
    g_autoptr(Db) db = begin_sweep(token, error);
    g_autoptr(Rows) rows = db ? db_query(db, error, excess_sql, db_int(budget)) : NULL;

    if (!rows || !rows_next(rows))
        return false;
    archive_bytes.value = rows_int(rows);
    *over = archive_bytes.value > budget;
    *until = rows_int(rows);
    return true;
}

static bool empty_cache(uint64_t token, GError **error)
{
    return expire_cache(token, 0, SAMPLE_WHEN_FULL, error) && collect_garbage(token, error);
}

/* First the cache goes, and then the oldest finds. */
static bool hold_budget(uint64_t token, GError **error)
{
    Instant until;
    bool over;

    if (!measure(token, &over, &until, error))
        return false;
    if (!over)
        return true;
    if (!empty_cache(token, error) || !measure(token, &over, &until, error))
        return false;
    if (over && !until)
        g_warning(
            "the pages that are never purged take more than disk_budget_mb; raise it to keep finds");
    return !until || (purge_entries(token, until, 0, error) && empty_cache(token, error));
}

static Instant days_ago(int64_t days)
{
    return days ? g_get_real_time() - days * G_TIME_SPAN_DAY : 0;
}

bool purge(uint64_t token, GError **error)
{
    return purge_entries(token, days_ago(settings.finds_days), days_ago(settings.trash_days),
                         error) &&
           expire_cache(token, settings.cache_s, SAMPLE, error) && collect_garbage(token, error) &&
           hold_budget(token, error);
}
