#include "webpagedbd/store/crawl/cookies.h"

/* A link at its own URL may still have the cookies of a redirect that was never stored. */
static const char get_sql[] =
    "SELECT k.token, l.id, l.cookies FROM leases k JOIN links l ON l.site = k.instance"
    " WHERE k.token = ANY ($2::bigint[]) AND l.cookies <> '' AND l.hops > 0 LIMIT $1";

bool cookies_get(Db *db, const CookieArgs *args, CookieReply *reply, GError **error)
{
    g_autoptr(DbBatch) leases = db_batch_new();

    FOR_EACH(lease, args, leases)
        db_batch_add(leases, db_int(*lease));

    g_autoptr(Rows) rows = db_query(db, error, get_sql, db_int(HELD_MAX), db_batch(leases));

    while (rows && rows_next(rows)) {
        CookieJar *jar = APPEND(reply, jars);

        jar->lease = rows_int(rows);
        jar->link = rows_int(rows);
        jar->cookies = rows_copy_text(rows);
    }
    return rows != NULL;
}

/* A statement for each link, so that it never holds one row while it waits for another. */
bool cookies_keep(Db *db, const CookieJars *jars, GError **error)
{
    FOR_EACH(jar, jars, jars)
        if (!db_run(db, error,
                    "UPDATE links SET cookies = $3 WHERE id = $2 AND stage = " SQL_STAGE_WAITING
                    " AND site = (SELECT instance FROM leases WHERE token = $1)",
                    db_int(jar->lease), db_int(jar->link), db_text(jar->cookies)))
            return false;
    return true;
}
