#include "webpagedbd/store/crawl/finds.h"

#include "common/base/key.h"
#include "common/url/url.h"
#include "webpagedbd/store/entries.h"
#include "webpagedbd/store/snapshots.h"

static float best_score(const Verdict *verdict)
{
    float best = 0;

    FOR_EACH(placement, verdict, placements)
        best = MAX(best, placement->score);
    return best;
}

static void add_placements(DbBatch *batch, Id entry, const Verdict *verdict)
{
    FOR_EACH(placement, verdict, placements)
        db_batch_add(batch, db_int(entry), db_int(placement->cluster), db_real(placement->score),
                     db_int(placement->fingerprint));
}

/* place_sql has the last word. Being right beforehand spares it a second write of the entry. */
static bool is_unfiled(const NewFind *find)
{
    if (!find->verdict)
        return !find->link->cluster;
    FOR_EACH(placement, find->verdict, placements)
        if (placement->cluster)
            return false;
    return true;
}

/* For entries that have no placements. A folder may have been removed since the advisor saw it. */
static const char place_sql[] =
    "WITH placed AS ("
    "  INSERT INTO placements (entry, cluster, score, fingerprint, class, standing, alone)"
    "  SELECT n.*, e.*, count(*) OVER (PARTITION BY n.entry) = 1"
    "  FROM unnest($2::int[], $3::int[], $4::real[], $5::int[]) n (entry, cluster, score, fingerprint),"
    "    LATERAL (SELECT class, score FROM entries WHERE id = n.entry OFFSET 0) e"
    "  WHERE (SELECT space FROM clusters WHERE id = n.cluster) = $1"
    "  ON CONFLICT DO NOTHING RETURNING entry)"
    " UPDATE entries SET unfiled = NOT unfiled"
    " WHERE id = ANY ($2::int[]) AND unfiled = (id IN (SELECT entry FROM placed))";

static bool place(const Scope *scope, const DbBatch *placements, GError **error)
{
    return db_batch_rows(placements) == 0 ||
           db_run(scope->db, error, place_sql, db_int(scope->space), db_batch(placements));
}

/* The only entry that it may replace is the mark that the same link left when it was withdrawn. */
static const char add_sql[] =
    "INSERT INTO entries (space, change, resource, identity, url, host, kind, state, snapshot,"
    "   version, page_title, fetched, score, reason_words, nearest, seed, seed_key, unfiled, lasting)"
    " SELECT $1, $2, n.resource, n.identity, n.url, n.host, 1, 1, n.snapshot, 1,"
    "   (SELECT title FROM snapshots WHERE id = n.snapshot), now(), n.score, n.words::text[],"
    "   n.nearest, l.seed, l.seed_key, n.unfiled, l.keep"
    " FROM unnest($3::bigint[], $4::uuid[], $5::uuid[], $6::text[], $7::text[], $8::bigint[],"
    "     $9::real[], $10::text[], $11::int[], $12::bool[])"
    "   n (link, resource, identity, url, host, snapshot, score, words, nearest, unfiled),"
    "   LATERAL (SELECT seed, seed_key, entry, keep FROM links WHERE id = n.link OFFSET 0) l"
    " WHERE NOT EXISTS (SELECT FROM entries e WHERE e.resource = n.resource AND e.space + 0 = $1"
    "     AND NOT (e.purged AND e.id IS NOT DISTINCT FROM l.entry) OFFSET 0)"
    " ON CONFLICT (resource, space, identity) DO UPDATE SET"
    "   (change, url, host, state, snapshot, version, page_title, fetched, score, reason_words,"
    "    nearest, seed, seed_key, lasting, deleted, purged) ="
    "   ($2, excluded.url, excluded.host, 1, excluded.snapshot, 1, excluded.page_title, now(),"
    "    excluded.score, excluded.reason_words, excluded.nearest, excluded.seed,"
    "    excluded.seed_key, excluded.lasting, NULL, false)"
    " RETURNING id, resource";

static void describe(DbBatch *batch, const NewFind *find, Key resource)
{
    static const Verdict none;
    const Verdict *verdict = find->verdict ? find->verdict : &none;

    db_batch_add(batch, db_int(find->link->id), db_key(resource), db_key(url_identity(find->url)),
                 db_text(find->url), db_text(db_batch_keep(batch, url_host(find->url))),
                 db_int(find->link->snapshot), db_real(best_score(verdict)),
                 db_texts(VAL(verdict, words), LEN(verdict, words)), db_optional(verdict->nearest),
                 db_int(is_unfiled(find)));
}

bool finds_add(const Scope *scope, GArray *finds, GError **error)
{
    g_autoptr(GHashTable) by_resource = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    g_autoptr(DbBatch) entries = db_batch_new();
    g_autoptr(DbBatch) placements = db_batch_new();

    if (finds->len == 0)
        return true;
    for (guint i = 0; i < finds->len; i++) {
        NewFind *find = &g_array_index(finds, NewFind, i);
        Key resource = url_key(find->url);

        find->link->stage = STAGE_DUPLICATE;
        if (g_hash_table_contains(by_resource, &resource))
            continue;
        g_hash_table_insert(by_resource, g_memdup2(&resource, sizeof resource), find);
        describe(entries, find, resource);
    }

    g_autoptr(Rows) rows = db_query(scope->db, error, add_sql, db_int(scope->space),
                                    db_int(scope->change), db_batch(entries));

    while (rows && rows_next(rows)) {
        Id entry = rows_int(rows);
        Key resource = rows_key(rows);
        const NewFind *find = g_hash_table_lookup(by_resource, &resource);

        find->link->stage = STAGE_STORED;
        find->link->entry = entry;
        if (find->verdict)
            add_placements(placements, entry, find->verdict);
        else
            db_batch_add(placements, db_int(entry), db_int(find->link->cluster), db_real(0),
                         db_int(find->link->fingerprint));
    }
    return rows && place(scope, placements, error);
}

/* ---- Verdicts ---- */

typedef struct {
    GHashTable *verdicts; /* by key */
    GPtrArray *changed;   /* links */
    GPtrArray *accepted;  /* links that are to become finds */
    GHashTable *revised;  /* links that are finds already, by entry */
} Judgement;

static void judgement_clear(Judgement *judgement)
{
    g_hash_table_unref(judgement->verdicts);
    g_ptr_array_unref(judgement->changed);
    g_ptr_array_unref(judgement->accepted);
    g_hash_table_unref(judgement->revised);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judgement, judgement_clear)

static const Verdict *verdict_on(const Judgement *judgement, const CrawlLink *link)
{
    return g_hash_table_lookup(judgement->verdicts, &link->key);
}

static void sort_out(Judgement *judgement, CrawlLink *link)
{
    bool accepted = LEN(verdict_on(judgement, link), placements) > 0;

    if (link->purpose != FOR_DISCOVERY || link->keep || !link->snapshot)
        return;
    if (link->stage == STAGE_STORED) {
        g_hash_table_insert(judgement->revised, GUINT_TO_POINTER(link->entry), link);
    } else if (link->stage == STAGE_APPROVED || (link->stage == STAGE_REJECTED && accepted)) {
        link->stage = STAGE_REJECTED;
        g_ptr_array_add(judgement->changed, link);
        if (accepted)
            g_ptr_array_add(judgement->accepted, link);
    }
}

static bool accept_pages(const Scope *scope, const Judgement *judgement, GError **error)
{
    const GPtrArray *links = judgement->accepted;
    g_autofree uint64_t *ids = g_new(uint64_t, links->len);
    g_autoptr(GArray) finds = g_array_new(FALSE, FALSE, sizeof(NewFind));
    g_auto(SnapshotList) pages = { 0 };

    for (guint i = 0; i < links->len; i++)
        ids[i] = ((const CrawlLink *)links->pdata[i])->snapshot;
    if (links->len > 0 && !snapshots_get(scope->db, ids, links->len, 0, &pages, error))
        return false;
    for (guint i = 0; i < links->len && finds->len < LEN(&pages, snapshots); i++) {
        const Snapshot *page = VAL(&pages, snapshots) + finds->len;
        NewFind find = { links->pdata[i], page_address(&page->page.facts),
                         verdict_on(judgement, links->pdata[i]) };

        if (page->id == ids[i])
            g_array_append_val(finds, find);
    }
    return finds_add(scope, finds, error);
}

static const char rescore_sql[] =
    "UPDATE entries e SET change = $1, score = n.score, reason_words = n.words::text[],"
    "  nearest = n.nearest"
    " FROM unnest($2::int[], $3::real[], $4::text[], $5::int[]) n (id, score, words, nearest)"
    " WHERE e.id = n.id";

static const char reweigh_sql[] =
    "UPDATE placements p SET score = n.score"
    " FROM unnest($1::int[], $2::int[], $3::real[], $4::int[]) n (entry, cluster, score, fingerprint)"
    " WHERE p.entry = n.entry AND p.cluster + 0 = n.cluster";

/* A find that the user has touched stays where it is, and only has its scores renewed. */
static bool revise_finds(const Scope *scope, Judgement *judgement, Rows *finds, GError **error)
{
    g_autoptr(GArray) withdrawn = g_array_new(FALSE, FALSE, sizeof(Id));
    g_autoptr(DbBatch) rescored = db_batch_new();
    g_autoptr(DbBatch) refiled = db_batch_new();
    g_autoptr(DbBatch) placed = db_batch_new();
    g_autoptr(DbBatch) reweighed = db_batch_new();

    while (rows_next(finds)) {
        Id entry = rows_int(finds);
        bool touched = rows_int(finds);
        CrawlLink *link = g_hash_table_lookup(judgement->revised, GUINT_TO_POINTER(entry));
        const Verdict *verdict = verdict_on(judgement, link);

        if (LEN(verdict, placements) > 0) {
            db_batch_add(rescored, db_int(entry), db_real(best_score(verdict)),
                         db_texts(VAL(verdict, words), LEN(verdict, words)),
                         db_optional(verdict->nearest));
            add_placements(touched ? reweighed : placed, entry, verdict);
            if (!touched)
                db_batch_add(refiled, db_int(entry));
        } else if (!touched) {
            link->stage = STAGE_REJECTED;
            g_ptr_array_add(judgement->changed, link);
            g_array_append_val(withdrawn, entry);
        }
    }
    return db_run(scope->db, error, "DELETE FROM placements WHERE entry = ANY ($1::int[])",
                  db_batch(refiled)) &&
           db_run(scope->db, error, rescore_sql, db_int(scope->change), db_batch(rescored)) &&
           db_run(scope->db, error, reweigh_sql, db_batch(reweighed)) &&
           place(scope, placed, error) &&
           (withdrawn->len == 0 ||
            entries_purge(scope, &g_array_index(withdrawn, Id, 0), withdrawn->len, error));
}

static bool revise(const Scope *scope, Judgement *judgement, GError **error)
{
    g_autoptr(DbBatch) entries = db_batch_new();
    GHashTableIter each;
    void *entry;

    g_hash_table_iter_init(&each, judgement->revised);
    while (g_hash_table_iter_next(&each, &entry, NULL))
        db_batch_add(entries, db_int(GPOINTER_TO_UINT(entry)));
    if (db_batch_rows(entries) == 0)
        return true;

    g_autoptr(Rows) finds = db_query(scope->db, error,
                                     "SELECT id, touched FROM entries WHERE id = ANY ($1::int[])"
                                     " AND kind = 1 AND deleted IS NULL",
                                     db_batch(entries));

    return finds && revise_finds(scope, judgement, finds, error);
}

bool finds_judge(const Scope *scope, const JudgeArgs *args, GError **error)
{
    g_auto(Judgement) judgement = { g_hash_table_new(key_hash, key_equal), g_ptr_array_new(),
                                    g_ptr_array_new(), g_hash_table_new(NULL, NULL) };
    g_autoptr(DbBatch) keys = db_batch_new();

    FOR_EACH(verdict, args, verdicts)
        if (g_hash_table_insert(judgement.verdicts, &verdict->key, verdict))
            db_batch_add(keys, db_key(verdict->key));

    g_autoptr(CrawlLinks) links = links_by_key(scope->db, scope->space, keys, error);

    for (guint i = 0; links && i < links->len; i++)
        sort_out(&judgement, link_at(links, i));
    return links && accept_pages(scope, &judgement, error) && revise(scope, &judgement, error) &&
           links_save(scope, judgement.changed, error);
}
