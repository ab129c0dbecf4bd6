#include "webpagedbd/store/crawl/portals.h"

#include "common/base/clock.h"
#include "common/base/key.h"
#include "common/base/settings.h"
#include "common/url/url.h"
#include "webpagedbd/store/frontier.h"

/* Two sites may well have moved to one address. */
enum { PORTAL_SITES = 3 };

/* Long enough to hold the next attempt of a postponed link. */
static int64_t memory(void)
{
    return MAX(HOUR, 2 * settings.retry_ms * MILLISECOND);
}

void portals_clear(Portals *portals)
{
    g_clear_pointer(&portals->places, g_hash_table_unref);
}

static const char record_sql[] =
    "INSERT INTO landings AS l (space, link, site, place)"
    " SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::uuid[])"
    " ON CONFLICT (link) DO UPDATE SET place = excluded.place, at = now(),"
    "   recalled = l.recalled AND l.place = excluded.place";

bool landings_record(const Scope *scope, const GArray *landings, GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < landings->len; i++) {
        const Landing *landing = &g_array_index(landings, Landing, i);

        db_batch_add(batch, db_int(landing->link->id),
                     db_text(db_batch_keep(batch, url_site(landing->link->url))),
                     db_key(landing->place));
    }
    return landings->len == 0 ||
           db_run(scope->db, error, record_sql, db_int(scope->space), db_batch(batch));
}

/* A link's `change` is no earlier than the time when it was settled, and has an index. */
static const char portals_sql[] =
    "SELECT place, NOT EXISTS ("
    "    SELECT FROM links l WHERE space = $1 AND stage > 1 AND stage + 0 = ANY ($4::int[])"
    "    AND change > (extract(epoch FROM since) * 1000000)::bigint AND settled > since"
    "    AND NOT EXISTS (SELECT FROM landings WHERE link = l.id AND at >= l.settled OFFSET 0))"
    " FROM (SELECT place, min(at) AS since FROM landings"
    "       WHERE space = $1 AND at > now() - $2::bigint * interval '1 microsecond'"
    "       GROUP BY place HAVING count(DISTINCT site) >= $3) crowded";

bool landings_portals(const Scope *scope, Portals *portals, GError **error)
{
    static const Id with_page[] = { STAGE_STORED, STAGE_REJECTED };
    g_autoptr(Rows) rows =
        db_query(scope->db, error, portals_sql, db_int(scope->space), db_int(memory()),
                 db_int(PORTAL_SITES), db_ids(with_page, G_N_ELEMENTS(with_page)));

    portals->places = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    while (rows && rows_next(rows)) {
        Key place = rows_key(rows);

        g_hash_table_add(portals->places, g_memdup2(&place, sizeof place));
        portals->shut |= rows_int(rows);
    }
    return rows != NULL;
}

/* Each is recalled once, and only if it has not been fetched since. */
static const char recall_sql[] =
    "WITH recalled AS (UPDATE landings SET recalled = true"
    "   WHERE space = $1 AND NOT recalled AND place = ANY ($4::uuid[]) RETURNING link, at)"
    " SELECT l.id, l.url FROM recalled r, LATERAL (SELECT * FROM links WHERE id = r.link OFFSET 0) l"
    " WHERE l.stage > 1 AND l.purpose IN ($2, $3) AND l.settled = r.at";

bool landings_recall_first(Scope *scope, const Portals *portals, GError **error)
{
    g_autoptr(DbBatch) places = db_batch_new();
    g_autoptr(DbBatch) links = db_batch_new();
    GHashTableIter each;
    const Key *place;

    if (g_hash_table_size(portals->places) == 0)
        return true;
    g_hash_table_iter_init(&each, portals->places);
    while (g_hash_table_iter_next(&each, (void **)&place, NULL))
        db_batch_add(places, db_key(*place));

    g_autoptr(Rows) rows = db_query(scope->db, error, recall_sql, db_int(scope->space),
                                    db_int(FOR_BOOKMARK), db_int(FOR_RECHECK), db_batch(places));

    while (rows && rows_next(rows)) {
        int64_t id = rows_int(rows);

        db_batch_add(links, db_int(id), db_text(db_batch_keep(links, url_site(rows_text(rows)))));
    }
    scope->links_added |= db_batch_rows(links) > 0;
    return rows && frontier_check_again(scope->db, links, error);
}
