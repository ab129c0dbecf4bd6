#include "webpagedbd/store/crawl/links.h"

#include "webpagedbd/store/crawl/sites.h"

#define LINK_COLUMNS                                                                               \
    "SELECT l.id, l.space, l.key, l.url, l.target, l.location, l.hops, l.site, l.purpose,"         \
    " l.stage, l.named, l.afresh, l.keep, l.requested, l.attempts, l.failures, l.period,"          \
    " l.discovery, l.cluster, l.fingerprint, l.snapshot, l.entry "

static void clear_link(void *data)
{
    CrawlLink *link = data;

    g_free(link->url);
    g_free(link->location);
    g_free(link->site);
}

CrawlLinks *links_new(void)
{
    CrawlLinks *links = g_array_new(FALSE, TRUE, sizeof(CrawlLink));

    g_array_set_clear_func(links, clear_link);
    return links;
}

static void read_link(Rows *rows, CrawlLink *link)
{
    link->id = rows_int(rows);
    link->space = rows_int(rows);
    link->key = rows_key(rows);
    link->url = rows_copy_text(rows);
    link->target = rows_key(rows);
    link->location = rows_copy_text(rows);
    link->hops = (int)rows_int(rows);
    link->site = rows_copy_text(rows);
    link->purpose = (Purpose)rows_int(rows);
    link->stage = link->stage_before = (Stage)rows_int(rows);
    link->named = rows_int(rows);
    link->afresh = rows_int(rows);
    link->keep = rows_int(rows);
    link->requested = rows_int(rows);
    link->attempts = (int)rows_int(rows);
    link->failures = (int)rows_int(rows);
    link->period = rows_int(rows);
    link->discovery = rows_int(rows);
    link->cluster = rows_int(rows);
    link->fingerprint = rows_int(rows);
    link->snapshot = rows_int(rows);
    link->entry = rows_int(rows);
}

/* Takes the rows over. */
static CrawlLinks *read_links(Rows *result)
{
    g_autoptr(Rows) rows = result;

    if (!rows)
        return NULL;

    CrawlLinks *links = g_array_set_size(links_new(), rows_count(rows));

    for (size_t i = 0; rows_next(rows); i++)
        read_link(rows, link_at(links, i));
    return links;
}

/* "stage + 0" keeps the planner from reading the whole index of waiting links instead. */
CrawlLinks *links_waiting(Db *db, const DbBatch *ids, GError **error)
{
    return read_links(db_query(db, error,
                               LINK_COLUMNS "FROM links l WHERE id = ANY ($1::bigint[])"
                                            " AND stage + 0 = 0 ORDER BY space, id",
                               db_batch(ids)));
}

CrawlLinks *links_of_site(Db *db, const char *site, bool far_off, GError **error)
{
    return read_links(db_query(db, error,
                               LINK_COLUMNS "FROM links l WHERE site = $1 AND stage = 0"
                                            " AND (due <= now() OR ($2 AND discovery IS NOT NULL))",
                               db_text(site), db_int(far_off)));
}

static const char next_sql[] = LINK_COLUMNS
    "FROM unnest($2::text[], $3::int[]) want (site, most), LATERAL ("
    "  SELECT * FROM links WHERE site = want.site AND stage = 0 AND due <= now()"
    "    AND uuid_send(target) NOT IN ("
    "      SELECT substr($1::bytea, i, 16) FROM generate_series(1, length($1::bytea), 16) i)"
    "  ORDER BY purpose, id LIMIT want.most) l";

CrawlLinks *links_next(Db *db, const DbBatch *sites, const Key *held, size_t held_count,
                       GError **error)
{
    return read_links(
        db_query(db, error, next_sql, db_bytes(held, held_count * sizeof *held), db_batch(sites)));
}

CrawlLinks *links_by_key(Db *db, Id space, const DbBatch *keys, GError **error)
{
    return read_links(db_query(db, error,
                               LINK_COLUMNS "FROM unnest($2::uuid[]) wanted (key), LATERAL ("
                                            " SELECT * FROM links WHERE space = $1"
                                            " AND key = wanted.key OFFSET 0) l",
                               db_int(space), db_batch(keys)));
}

CrawlLinks *links_underway(Db *db, Id space, Id discovery, GError **error)
{
    return read_links(db_query(db, error,
                               LINK_COLUMNS "FROM links l WHERE space = $1 AND stage <= 1"
                                            " AND $2::int IN (0, discovery)",
                               db_int(space), db_int(discovery)));
}

static const char save_sql[] =
    "UPDATE links l SET target = n.target, location = n.location, hops = n.hops, site = n.site,"
    "  stage = n.stage, afresh = n.afresh, requested = n.requested, attempts = n.attempts,"
    "  failures = n.failures, period = n.period, snapshot = n.snapshot, entry = n.entry,"
    "  cookies = CASE WHEN n.stage = 0 AND n.hops > 0 THEN l.cookies ELSE '' END,"
    "  due = now() + n.delay * interval '1 microsecond', change = $1,"
    "  settled = CASE WHEN n.stage = 0 THEN l.settled ELSE now() END"
    " FROM unnest($2::bigint[], $3::uuid[], $4::text[], $5::smallint[], $6::text[], $7::smallint[],"
    "   $8::bool[], $9::bool[], $10::smallint[], $11::smallint[], $12::bigint[], $13::bigint[],"
    "   $14::int[], $15::bigint[])"
    "  n (id, target, location, hops, site, stage, afresh, requested, attempts, failures, period,"
    "   snapshot, entry, delay)"
    " WHERE l.id = n.id";

static const char tally_sql[] =
    "WITH tally AS ("
    "  SELECT * FROM unnest($2::int[], $3::int[], $4::int[], $5::int[], $6::int[], $7::int[])"
    "    t (discovery, fingerprint, cluster, fetched, found, postponed)),"
    " counted AS ("
    "  INSERT INTO yields"
    "  SELECT $1, fingerprint, cluster, date_trunc('day', now(), 'UTC'), sum(fetched), sum(found)"
    "  FROM tally GROUP BY fingerprint, cluster"
    "  ON CONFLICT (space, fingerprint, cluster, day) DO UPDATE"
    "  SET fetched = yields.fetched + excluded.fetched, found = yields.found + excluded.found)"
    " UPDATE discoveries d SET fetched = d.fetched + t.fetched, found = d.found + t.found,"
    "   postponed = d.postponed + t.postponed"
    " FROM (SELECT discovery, sum(fetched) AS fetched, sum(found) AS found,"
    "         sum(postponed) AS postponed FROM tally GROUP BY discovery) t"
    " WHERE d.id = t.discovery";

static void add_to_tally(DbBatch *tally, const CrawlLink *link)
{
    bool ended = link->stage_before <= STAGE_APPROVED && link->stage > STAGE_APPROVED;
    bool fetched = ended && (link->requested || link->snapshot);
    int found = (link->stage == STAGE_STORED) - (link->stage_before == STAGE_STORED);

    if (link->discovery && (ended || found))
        db_batch_add(tally, db_int(link->discovery), db_int(link->fingerprint),
                     db_int(link->cluster), db_int(fetched), db_int(found),
                     db_int(link->stage == STAGE_POSTPONED && !fetched));
}

bool links_save(const Scope *scope, const GPtrArray *links, GError **error)
{
    Db *db = scope->db;
    g_autoptr(DbBatch) rows = db_batch_new();
    g_autoptr(DbBatch) tally = db_batch_new();
    g_autoptr(DbBatch) sites = db_batch_new();

    for (size_t i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];

        db_batch_add(rows, db_int(link->id), db_key(link->target), db_text(link->location),
                     db_int(link->hops), db_text(link->site), db_int(link->stage),
                     db_int(link->afresh), db_int(link->requested), db_int(link->attempts),
                     db_int(link->failures), db_int(link->period), db_optional(link->snapshot),
                     db_optional(link->entry), db_int(link->delay));
        add_to_tally(tally, link);
        if (link->stage == STAGE_WAITING)
            db_batch_add(sites, db_text(link->site));
    }
    return (links->len == 0 ||
            db_run(db, error, save_sql, db_int(scope->change), db_batch(rows))) &&
           (db_batch_rows(tally) == 0 ||
            db_run(db, error, tally_sql, db_int(scope->space), db_batch(tally))) &&
           sites_expect(db, sites, error);
}
