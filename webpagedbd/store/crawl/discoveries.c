#include "webpagedbd/store/crawl/discoveries.h"

#include "common/base/settings.h"
#include "webpagedbd/store/crawl/sites.h"
#include "webpagedbd/store/frontier.h"

#define DISCOVERY_COLUMNS(most)                                                                          \
    "d.id, d.space, d.pages, d.keep_all, d.same_site, d.automatic, d.started, d.finished,"               \
    " (SELECT count(*) FROM (SELECT FROM links WHERE d.finished IS NULL AND space = d.space"             \
    "    AND " IS_AWAITED_BOOKMARK(                                                                      \
        "$2") " LIMIT " most ") waiting),"                                                               \
              " (SELECT count(*) FROM links WHERE space = d.space AND stage <= 1 AND discovery = d.id)," \
              " d.fetched, d.found, d.remark"

static void read_discovery(Rows *rows, Discovery *discovery)
{
    discovery->id = rows_int(rows);
    discovery->space = rows_int(rows);
    discovery->pages = rows_int(rows);
    discovery->keep_all = rows_int(rows) != 0;
    discovery->same_site = rows_int(rows) != 0;
    discovery->automatic = rows_int(rows) != 0;
    discovery->started = rows_int(rows);
    discovery->finished = rows_int(rows);
    discovery->bookmarks_waiting = rows_int(rows);
    discovery->underway = rows_int(rows);
    discovery->fetched = rows_int(rows);
    discovery->found = rows_int(rows);
    discovery->remark = rows_copy_text(rows);
}

static bool fail_missing(GError **error)
{
    return fail(error, STATUS_NOT_FOUND, "there is no such discovery");
}

bool discovery_get(const Scope *scope, Id id, Discovery *discovery, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        scope->db, error,
        "SELECT " DISCOVERY_COLUMNS(
            "ALL") " FROM discoveries d WHERE space + 0 = $1"
                   " AND id = coalesce($3, (SELECT coalesce(min(id) FILTER (WHERE finished IS NULL),"
                   "   max(id)) FROM discoveries WHERE space = $1))",
        db_int(scope->space), db_int(site_longest_wait()), db_optional(id));

    if (!rows || !(rows_next(rows) || fail_missing(error)))
        return false;
    read_discovery(rows, discovery);
    return true;
}

/* The advisor asks at each change, and only needs to know whether any bookmark waits. */
static const char work_sql[] =
    "SELECT s.id, s.change, EXISTS (SELECT FROM feed_items WHERE space = s.id AND rating IS NULL),"
    " " DISCOVERY_COLUMNS(
        "1") " FROM spaces s LEFT JOIN LATERAL ("
             "   SELECT * FROM discoveries WHERE space = s.id AND finished IS NULL ORDER BY id + 0 LIMIT 1) d"
             " ON true WHERE s.id BETWEEN coalesce($1, 0) AND coalesce($1, 2147483647) ORDER BY s.id";

bool discoveries_work(Db *db, Id space, WorkList *list, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error, work_sql, db_optional(space), db_int(site_longest_wait()));

    while (rows && rows_next(rows)) {
        SpaceWork *work = APPEND(list, spaces);

        work->space = rows_int(rows);
        work->change = rows_int(rows);
        work->unrated = rows_int(rows) != 0;
        read_discovery(rows, &work->discovery);
    }
    return rows != NULL;
}

bool space_hold(Scope *scope, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error, "SELECT change FROM spaces WHERE id = $1 FOR NO KEY UPDATE",
                 db_int(scope->space));

    if (!rows || !(rows_next(rows) || fail(error, STATUS_NOT_FOUND, "the user has been removed")))
        return false;
    scope->change = rows_int(rows);
    return true;
}

bool discovery_hold(Scope *scope, Id id, Discovery *discovery, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error, "SELECT space FROM discoveries WHERE id = $1", db_int(id));

    if (!rows || !(rows_next(rows) || fail_missing(error)))
        return false;
    scope->space = rows_int(rows);
    return space_hold(scope, error) && discovery_get(scope, id, discovery, error);
}

bool discovery_finish(const Scope *scope, Id id, const char *remark, GError **error)
{
    return db_run(scope->db, error,
                  "UPDATE discoveries SET finished = now(), remark = $2"
                  " WHERE id = $1 AND finished IS NULL",
                  db_int(id), db_text(remark)) &&
           frontier_withdraw(scope, id, error);
}

static bool finish_each(const Scope *scope, const char *sql, const char *remark, GError **error)
{
    g_autoptr(Rows) rows = db_query(scope->db, error, sql, db_int(scope->space));

    while (rows && rows_next(rows))
        if (!discovery_finish(scope, rows_int(rows), remark, error))
            return false;
    return rows != NULL;
}

#define OPEN_DISCOVERIES "SELECT id FROM discoveries WHERE space = $1 AND finished IS NULL"

bool discovery_start(const Scope *scope, const DiscoverArgs *args, Id *id, GError **error)
{
    if (!finish_each(scope, OPEN_DISCOVERIES " AND automatic", "", error))
        return false;

    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "INSERT INTO discoveries (space, request, pages, keep_all, same_site, automatic)"
                 " VALUES ($1, $2, $3, $4, $5, false)"
                 " ON CONFLICT (space, request) DO UPDATE SET request = $2 RETURNING id",
                 db_int(scope->space), db_optional(args->request), db_int(args->pages),
                 db_int(args->keep_all), db_int(args->same_site));

    if (!rows || !rows_next(rows))
        return false;
    *id = rows_int(rows);
    return true;
}

bool discoveries_give_up(const Scope *scope, GError **error)
{
    return finish_each(scope,
                       OPEN_DISCOVERIES " AND pages > 0 AND postponed >= greatest(pages, 20)",
                       "too many sites could not be reached; is the network up?", error);
}

/*
 * Today's allowance is daily_pages, or what is left of the first run, which has some pages for
 * each folder. An open automatic discovery grows as an import brings more folders.
 */
static const char plan_sql[] =
    "WITH past AS ("
    "  SELECT coalesce(sum(fetched) FILTER (WHERE started < now() - interval '1 day'), 0) AS earlier,"
    "    coalesce(sum(fetched) FILTER (WHERE started >= now() - interval '1 day' AND automatic"
    "                                  AND finished IS NOT NULL), 0) AS today,"
    "    coalesce(bool_or(finished IS NULL OR (NOT $4 AND automatic"
    "                     AND started > now() - interval '6 hours')), false) AS recent"
    "  FROM discoveries WHERE space = $1),"
    " allowance AS ("
    "  SELECT recent, greatest($2::int, least($3::int,"
    "      60 * (5 + (SELECT count(*) FROM clusters WHERE space = $1))) - earlier) - today AS pages"
    "  FROM past),"
    " grown AS ("
    "  UPDATE discoveries d SET pages = a.pages FROM allowance a"
    "  WHERE space = $1 AND finished IS NULL AND automatic AND d.pages < a.pages)"
    " INSERT INTO discoveries (space, pages, automatic)"
    " SELECT $1, pages, true FROM allowance WHERE pages > 0 AND NOT recent"
    "   AND EXISTS (SELECT FROM entry_tallies WHERE space = $1 AND tag = '' AND count > 0)";

bool discoveries_plan(const Scope *scope, bool at_once, GError **error)
{
    return settings.daily_pages == 0 ||
           db_run(scope->db, error, plan_sql, db_int(scope->space), db_int(settings.daily_pages),
                  db_int(settings.first_run_pages), db_int(at_once));
}
