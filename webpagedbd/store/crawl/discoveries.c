#include "webpagedbd/store/crawl/discoveries.h"

#include "common/base/settings.h"

#define IS_AWAITED IS_AWAITED_BOOKMARK("$2")
#define DISCOVERY_COLUMNS(most)                                                                    \
    "d.id, d.space, d.pages, d.keep_all, d.same_site, d.automatic, d.started, d.finished,"         \
    " (SELECT count(*) FROM (SELECT FROM links WHERE d.finished IS NULL AND space = d.space"       \
    "    AND " IS_AWAITED " LIMIT " most ") waiting),"                                             \
    " (SELECT count(*) FROM links WHERE space = d.space AND " LINK_IS_UNDERWAY                     \
    "    AND discovery = d.id), d.fetched, d.found, d.remark"
#define EXACT_COLUMNS DISCOVERY_COLUMNS("ALL")
/* The advisor asks at each change, and only needs to know whether any bookmark waits. */
#define QUICK_COLUMNS DISCOVERY_COLUMNS("1")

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
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "SELECT " EXACT_COLUMNS " FROM discoveries d WHERE space = $1"
                 " AND id = coalesce($3, (SELECT coalesce(min(id) FILTER (WHERE finished IS NULL),"
                 "   max(id)) FROM discoveries WHERE space = $1))",
                 db_int(scope->space), db_int(site_longest_wait()), db_optional(id));

    if (!rows || !(rows_next(rows) || fail_missing(error)))
        return false;
    read_discovery(rows, discovery);
    return true;
}

static const char work_sql[] =
    "SELECT s.id, s.change, EXISTS (SELECT FROM feed_items WHERE space = s.id AND rating IS NULL),"
    " " QUICK_COLUMNS " FROM spaces s LEFT JOIN LATERAL ("
    "   SELECT * FROM discoveries WHERE space = s.id AND finished IS NULL ORDER BY id LIMIT 1) d"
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
        db_query(scope->db, error,
                 "SELECT id, change FROM spaces"
                 " WHERE id = (SELECT space FROM discoveries WHERE id = $1) FOR NO KEY UPDATE",
                 db_int(id));

    if (!rows || !(rows_next(rows) || fail_missing(error)))
        return false;
    scope->space = rows_int(rows);
    scope->change = rows_int(rows);
    return discovery_get(scope, id, discovery, error);
}

bool discovery_finish(const Scope *scope, Id id, const char *remark, GError **error)
{
    g_autoptr(CrawlLinks) links = links_underway(scope->db, scope->space, id, error);

    for (guint i = links ? links->len : 0; i-- > 0;)
        if (link_at(links, i)->stage != STAGE_WAITING)
            g_ptr_array_remove_index_fast(links, i);
    return links && links_give_up(scope->db, scope->space, links, error) &&
           db_run(scope->db, error,
                  "UPDATE discoveries SET finished = now(), remark = $2"
                  " WHERE id = $1 AND finished IS NULL",
                  db_int(id), db_text(remark));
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

static const char past_sql[] =
    "SELECT sum(fetched) FILTER (WHERE started < now() - interval '1 day')::bigint,"
    "  sum(fetched) FILTER (WHERE started >= now() - interval '1 day' AND automatic"
    "                       AND finished IS NOT NULL)::bigint,"
    "  (SELECT count(*) FROM clusters WHERE space = $1),"
    "  min(pages) FILTER (WHERE finished IS NULL AND automatic),"
    "  bool_or(finished IS NULL OR (NOT $2 AND automatic AND started > now() - interval '6 hours'))"
    " FROM discoveries WHERE space = $1";

static const char grow_sql[] =
    "UPDATE discoveries SET pages = $2 WHERE space = $1 AND finished IS NULL AND automatic";

static const char start_sql[] =
    "INSERT INTO discoveries (space, pages, automatic) SELECT $1, $2, true"
    " WHERE EXISTS (SELECT FROM entry_tallies WHERE space = $1 AND tag = '' AND count > 0)";

bool discoveries_plan(const Scope *scope, bool at_once, GError **error)
{
    if (settings.daily_pages == 0)
        return true;

    g_autoptr(Rows) rows =
        db_query(scope->db, error, past_sql, db_int(scope->space), db_int(at_once));
    PagesSpent spent;

    if (!rows || !rows_next(rows))
        return false;
    spent.earlier = rows_int(rows);
    spent.today = rows_int(rows);
    spent.folders = rows_int(rows);

    int64_t pages = daily_allowance(&spent);
    int64_t running = rows_int(rows);
    bool too_soon = rows_int(rows);

    /* An automatic discovery that runs grows as an import brings more folders. */
    return pages <= running || (too_soon && !running) ||
           db_run(scope->db, error, running ? grow_sql : start_sql, db_int(scope->space),
                  db_int(pages));
}
