#include "webpagedbd/store/crawl/finds.h"

#include "common/base/key.h"
#include "common/url/url.h"
#include "webpagedbd/store/entries.h"
#include "webpagedbd/store/entry-rows.h"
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

    g_autoptr(Rows) rows = entry_rows_add_finds(scope, entries, error);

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
    return rows && entry_rows_place_finds(scope, placements, error);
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
           entry_rows_rescore_finds(scope, rescored, error) &&
           db_run(scope->db, error, reweigh_sql, db_batch(reweighed)) &&
           entry_rows_place_finds(scope, placed, error) &&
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
