#include "webpagedbd/store/versions.h"

#include "common/page/packed.h"
#include "common/words/diff.h"
#include "webpagedbd/policy/entry.h"
#include "webpagedbd/store/nodes.h"
#include "webpagedbd/store/snapshots.h"

/* A copy from the lookup cache is dated when this entry got it. */
#define FIRST_FETCHED "CASE WHEN s.uploaded THEN s.fetched ELSE greatest(s.fetched, e.stored) END"

/* Every version of the entry $1. */
#define VERSIONS                                                                                   \
    "SELECT number, snapshot, fetched, percent, per_hour FROM versions WHERE entry = $1 UNION ALL" \
    " SELECT e.version, s.id, " FIRST_FETCHED ", 0, 0"                                             \
    " FROM entries e JOIN snapshots s ON s.id = e.snapshot"                                        \
    " WHERE e.id = $1 AND NOT EXISTS (SELECT FROM versions WHERE entry = $1)"

/* Most entries only ever have one copy, so the first gets its row when the second comes. */
static const char add_sql[] =
    "WITH old AS ("
    "  SELECT e.version, coalesce(e.modified, " FIRST_FETCHED ") AS fetched"
    "  FROM entries e JOIN snapshots s ON s.id = e.snapshot WHERE e.id = $1),"
    " listed AS ("
    "  INSERT INTO versions (entry, number, snapshot, fetched, percent, per_hour)"
    "  SELECT $1, version, $3::bigint, fetched, 0, 0 FROM old UNION ALL"
    "  SELECT $1, version + 1, $4::bigint, now(), $5::real,"
    "    $5 * 3600 / greatest(extract(epoch FROM now() - fetched), 0.001) FROM old"
    "  ON CONFLICT DO NOTHING)"
    " UPDATE entries SET snapshot = $4, version = version + 1, modified = now(), change = $2,"
    "   page_title = (SELECT title FROM snapshots WHERE id = $4) WHERE id = $1";

bool versions_add(Db *db, Id entry, int64_t change, uint64_t before, uint64_t snapshot,
                  GError **error)
{
    g_autoptr(Page) earlier = snapshot_page(db, before, PART_TEXT, error);
    g_autoptr(Page) later = earlier ? snapshot_page(db, snapshot, PART_TEXT, error) : NULL;

    return later && db_run(db, error, add_sql, db_int(entry), db_int(change), db_int(before),
                           db_int(snapshot), db_real(diff_percent(earlier->text, later->text)));
}

bool versions_replace(Db *db, Id entry, int64_t change, uint64_t snapshot, GError **error)
{
    return db_run(
        db, error,
        "WITH entry AS (UPDATE entries SET snapshot = $3, change = $2,"
        "  page_title = (SELECT title FROM snapshots WHERE id = $3) WHERE id = $1 RETURNING version)"
        " UPDATE versions SET snapshot = $3 WHERE entry = $1 AND number = (SELECT version FROM entry)",
        db_int(entry), db_int(change), db_int(snapshot));
}

static const char retract_sql[] =
    "WITH newest AS (DELETE FROM versions WHERE entry = $1"
    "   AND number = (SELECT version FROM entries WHERE id = $1))"
    " UPDATE entries e SET change = $2, (snapshot, version, fetched, modified, page_title, state) = ("
    "   SELECT v.snapshot, coalesce(v.number, 0), v.fetched,"
    "     CASE WHEN v.number > 1 THEN v.fetched END,"
    "     coalesce((SELECT title FROM snapshots WHERE id = v.snapshot), ''),"
    "     CASE WHEN v.number IS NULL THEN $3 ELSE e.state END"
    "   FROM (SELECT) one LEFT JOIN (SELECT * FROM versions WHERE entry = $1 AND number < e.version"
    "     ORDER BY number DESC LIMIT 1) v ON true)"
    " WHERE id = $1 RETURNING snapshot";

bool versions_retract(Db *db, Id entry, int64_t change, uint64_t *snapshot, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error, retract_sql, db_int(entry), db_int(change), db_int(STATE_PENDING));

    *snapshot = rows && rows_next(rows) ? rows_int(rows) : 0;
    return rows != NULL;
}

bool versions_upload(Db *db, Id entry, int64_t change, uint64_t snapshot, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error,
                 "SELECT s.id, s.body = (SELECT body FROM snapshots WHERE id = $2) FROM entries e"
                 " LEFT JOIN snapshots s ON s.id = e.snapshot WHERE e.id = $1",
                 db_int(entry), db_int(snapshot));

    if (!rows || !(rows_next(rows) || fail(error, STATUS_NOT_FOUND, "the page is gone")))
        return false;

    uint64_t before = rows_int(rows);

    if (rows_int(rows))
        return true;
    return (!before || versions_add(db, entry, change, before, snapshot, error)) &&
           db_run(
               db, error,
               "UPDATE entries SET snapshot = $3, version = greatest(version, 1), state = 1,"
               " problem = '', change = $2, edited = edited & ~$4::int,"
               " (page_title, fetched) = (SELECT title, fetched FROM snapshots WHERE id = $3) WHERE id = $1",
               db_int(entry), db_int(change), db_int(snapshot), db_int(EDITED_AWAY));
}

bool versions_find(Db *db, Id space, const VersionRef *ref, uint64_t *snapshot, Instant *fetched,
                   GError **error)
{
    g_auto(Node) node = { 0 };

    if (!node_get(db, space, &(PageRef){ ref->id, "" }, &node, error))
        return false;
    if (!node.content.snapshot)
        return fail(error, STATUS_NOT_FOUND, "page %u has no archived copy: %s", ref->id,
                    *node.problem ? node.problem : "it has not been fetched yet");

    g_autoptr(Rows) rows = db_query(db, error,
                                    "SELECT snapshot, fetched FROM (" VERSIONS ") v"
                                    " WHERE $2::int IN (0, number) ORDER BY number DESC LIMIT 1",
                                    db_int(ref->id), db_int(ref->number));

    if (!rows)
        return false;
    if (!rows_next(rows))
        return fail(error, STATUS_NOT_FOUND, "page %u has no version %u", ref->id, ref->number);
    *snapshot = rows_int(rows);
    *fetched = rows_int(rows);
    return true;
}

static bool check_owner(Db *db, Id space, Id entry, GError **error)
{
    g_auto(Node) node = { 0 };

    return node_get(db, space, &(PageRef){ entry, "" }, &node, error);
}

static const char list_sql[] =
    "SELECT number, fetched, percent, per_hour"
    " FROM (" VERSIONS " ORDER BY number DESC LIMIT $2) newest ORDER BY number";

bool versions_list(Db *db, Id space, const HistoryArgs *args, VersionList *list, GError **error)
{
    unsigned limit = args->last ? MIN(args->last, HISTORY_MAX) : HISTORY_MAX;

    if (!check_owner(db, space, args->id, error))
        return false;

    g_autoptr(Rows) rows = db_query(db, error, list_sql, db_int(args->id), db_int(limit));

    while (rows && rows_next(rows)) {
        Version *version = APPEND(list, versions);

        version->number = rows_int(rows);
        version->fetched = rows_int(rows);
        version->percent = (float)rows_real(rows);
        version->percent_per_hour = (float)rows_real(rows);
    }
    return rows != NULL;
}

bool versions_trim(Db *db, Id space, const HistoryArgs *args, GError **error)
{
    return check_owner(db, space, args->id, error) &&
           db_run(db, error,
                  "DELETE FROM versions WHERE entry = $1 AND number IN ("
                  " SELECT number FROM versions WHERE entry = $1 ORDER BY number DESC OFFSET $2)",
                  db_int(args->id), db_int(MAX(args->last, 1)));
}
