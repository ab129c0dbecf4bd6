#include "webpagedbd/store/entries.h"

#include "common/base/key.h"
#include "common/base/utf8.h"
#include "common/url/url.h"
#include "webpagedbd/store/classes.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/nodes.h"
#include "webpagedbd/store/tags.h"

/* ---- Loading ---- */

#define ENTRY_COLUMNS                                                                              \
    NODE_COLUMNS ", e.identity, e.resource, e.host, e.touched, e.lasting, e.purged, e.edited,"     \
                 " e.dropped_tags, e.left_clusters, v.*"
#define ENTRY_PARTS                                                                                \
    NODE_PLACEMENTS ", LATERAL (SELECT count(*), max(at), sum(least(seconds, $2))"                 \
                    " FROM visits WHERE entry = e.id) v"

static Entry *read_entry(Rows *rows)
{
    Entry *entry = entry_new();
    u_int tag_count, cluster_count;

    node_read(rows, &entry->node);
    entry->saved_node = entry_node_bytes(entry);
    entry->saved_placements = entry_placement_bytes(entry);
    entry->identity = rows_key(rows);
    entry->resource = rows_key(rows);
    entry->host = rows_copy_text(rows);
    entry->touched = rows_int(rows);
    entry->lasting = rows_int(rows);
    entry->purged = rows_int(rows);
    entry->edited = rows_int(rows);

    g_autofree char **tags = rows_texts(rows, &tag_count);
    g_autofree Id *clusters = rows_ids(rows, &cluster_count);

    for (u_int i = 0; i < tag_count; i++)
        g_ptr_array_add(entry->dropped_tags, tags[i]);
    g_array_append_vals(entry->left_clusters, clusters, cluster_count);
    entry->saved_history = entry_history_bytes(entry);

    /* The history itself has the last word, so saving an entry brings its totals up to date. */
    entry->node.visits = rows_int(rows);
    entry->node.visited = rows_int(rows);
    entry->seconds = rows_int(rows);
    return entry;
}

GPtrArray *entries_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
}

static GPtrArray *read_entries(Rows *rows)
{
    GPtrArray *entries = rows ? entries_new() : NULL;

    while (rows && rows_next(rows))
        g_ptr_array_add(entries, read_entry(rows));
    return entries;
}

GPtrArray *entries_load_by_url(const Scope *scope, const DbBatch *keys, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        scope->db, error,
        "SELECT " ENTRY_COLUMNS " FROM (SELECT DISTINCT * FROM unnest($3::uuid[], $4::uuid[])"
        "  u (resource, identity)) asked, LATERAL (SELECT * FROM entries WHERE space + 0 = $1"
        "  AND resource = asked.resource AND identity = asked.identity OFFSET 0) e, " ENTRY_PARTS,
        db_int(scope->space), db_int(VISIT_SECONDS_COUNTED), db_batch(keys));

    return read_entries(rows);
}

static bool has_all(const GPtrArray *entries, const Id *ids, size_t count, GError **error)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < entries->len; i++)
        g_hash_table_add(found, GUINT_TO_POINTER(((Entry *)entries->pdata[i])->node.id));
    for (size_t i = 0; i < count; i++)
        if (!g_hash_table_contains(found, GUINT_TO_POINTER(ids[i])))
            return node_missing(ids[i], error);
    return true;
}

static GPtrArray *load_by_id(const Scope *scope, const Id *ids, size_t count, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "SELECT " ENTRY_COLUMNS " FROM (SELECT DISTINCT unnest($3::int[]) AS id) asked,"
                 " " ENTRY_ASKED ", " ENTRY_PARTS " WHERE e.space = $1 AND NOT e.purged",
                 db_int(scope->space), db_int(VISIT_SECONDS_COUNTED), db_ids(ids, count));
    g_autoptr(GPtrArray) entries = read_entries(rows);

    return entries && has_all(entries, ids, count, error) ? g_steal_pointer(&entries) : NULL;
}

bool entries_list_flags(const Scope *scope, const PageIds *ids, FlagList *list, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "SELECT e.id, e.kind, e.state, e.touched, e.lasting, e.edited"
                 " FROM unnest($2::int[]) asked (id),"
                 " " ENTRY_ASKED " WHERE e.space = $1 AND NOT e.purged ORDER BY 1",
                 db_int(scope->space), db_ids(VAL(ids, ids), LEN(ids, ids)));

    while (rows && rows_next(rows)) {
        Entry entry = { .node.id = rows_int(rows) };

        entry.node.kind = rows_int(rows);
        entry.node.state = rows_int(rows);
        entry.touched = rows_int(rows);
        entry.lasting = rows_int(rows);
        entry.edited = rows_int(rows);
        if (entry_flags(&entry))
            *APPEND(list, pages) = (PageFlags){ entry.node.id, entry_flags(&entry) };
    }
    return rows != NULL;
}

/* ---- Saving ---- */

/* What an edit may change, by name and as taken from a row `r` of SAVED_ROWS. */
#define SAVED_COLUMNS                                                                              \
    "change, identity, resource, url, host, title, note, tags, attributes, kind, state, problem,"  \
    " unread, archived, kept, dismissed, excluded, touched, unfiled, added, bookmarked, visited,"  \
    " deleted, hittage, visits, score, edited, dropped_tags, left_clusters, lasting"
#define SAVED_VALUES                                                                               \
    "CASE WHEN r.unseen THEN (SELECT change FROM entries WHERE id = r.id) ELSE $2::bigint END,"    \
    " r.identity, r.resource, r.url, r.host, r.title, r.note, r.tags::text[],"                     \
    " r.attributes::text[], r.kind, r.state, r.problem, r.unread, r.archived, r.kept,"             \
    " r.dismissed, r.excluded, r.touched, r.unfiled, r.added, r.bookmarked, r.visited, r.deleted," \
    " r.hittage, r.visits, r.score, r.edited, r.dropped_tags::text[], r.left_clusters::int[],"     \
    " r.lasting"
#define SAVED_ROWS                                                                                 \
    "unnest($4::int[], $5::uuid[], $6::uuid[], $7::text[], $8::text[], $9::text[], $10::text[],"   \
    " $11::text[], $12::text[], $13::int[], $14::int[], $15::text[], $16::bool[], $17::bool[],"    \
    " $18::bool[], $19::bool[], $20::bool[], $21::bool[], $22::bool[], $23::timestamptz[],"        \
    " $24::timestamptz[], $25::timestamptz[], $26::timestamptz[], $27::int[], $28::int[],"         \
    " $29::real[], $30::int[], $31::text[], $32::text[], $33::text[], $34::int[], $35::text[],"    \
    " $36::uuid[], $37::bool[], $38::bool[])"                                                      \
    " r (id, identity, resource, url, host, title, note, tags, attributes, kind,"                  \
    " state, problem, unread, archived, kept, dismissed, excluded, touched, unfiled, added,"       \
    " bookmarked, visited, deleted, hittage, visits, score, edited, dropped_tags, left_clusters,"  \
    " reason_words, nearest, seed, seed_key, lasting, unseen)"

/* A row that is `unseen` differs in nothing that clients see, and keeps its place in the feed. */
static void add_row(DbBatch *batch, const Entry *entry, bool unseen)
{
    G_STATIC_ASSERT(sizeof(Attribute) == 2 * sizeof(char *));
    const Node *node = &entry->node;
    const Reason *reason = &node->reason;

    db_batch_add(
        batch, db_int(node->id), db_key(entry->identity), db_key(entry->resource),
        db_text(node->url), db_text(entry->host), db_text(node->title), db_text(node->note),
        db_texts(VAL(node, tags), LEN(node, tags)),
        db_texts(VAL(node, attributes), 2 * LEN(node, attributes)), db_int(node->kind),
        db_int(node->state), db_text(node->problem), db_int(node->unread), db_int(node->archived),
        db_int(node->kept), db_int(node->dismissed), db_int(node->excluded), db_int(entry->touched),
        db_int(LEN(node, placements) == 0), db_int(node->added), db_optional(node->bookmarked),
        db_optional(node->visited), db_optional(node->deleted), db_int(node->hittage),
        db_int(node->visits), db_real(node->score), db_int(entry->edited),
        db_texts(entry->dropped_tags->pdata, entry->dropped_tags->len),
        db_ids(entry->left_clusters->data, entry->left_clusters->len),
        db_texts(VAL(reason, words), LEN(reason, words)), db_optional(reason->nearest),
        db_text(reason->seed), is_empty(reason->seed) ? db_null() : db_key(url_key(reason->seed)),
        db_int(entry->lasting), db_int(unseen));
}

/* `waiting` maps each row's identity to its Entry. */
static bool insert_rows(const Scope *scope, const DbBatch *batch, GHashTable *waiting,
                        GError **error)
{
    if (db_batch_rows(batch) == 0)
        return true;
    g_autoptr(Rows) rows = db_query(
        scope->db, error,
        "INSERT INTO entries (space, stored, reason_words, nearest, seed, seed_key, " SAVED_COLUMNS
        ") SELECT $1, $3, r.reason_words::text[],"
        "  (SELECT id FROM entries WHERE id = r.nearest AND space + 0 = $1),"
        "  r.seed, r.seed_key, " SAVED_VALUES " FROM " SAVED_ROWS " RETURNING identity, id",
        db_int(scope->space), db_int(scope->change), db_int(scope->change), db_batch(batch));

    while (rows && rows_next(rows)) {
        Key identity = rows_key(rows);
        Entry *entry = g_hash_table_lookup(waiting, &identity);

        entry->node.id = rows_int(rows);
    }
    return rows != NULL;
}

/* Every row conflicts. An UPDATE would be a join, and one planned while the table was tiny
 * goes on reading all of it. */
static bool update_rows(const Scope *scope, const DbBatch *batch, GError **error)
{
    return db_batch_rows(batch) == 0 ||
           db_run(scope->db, error,
                  "INSERT INTO entries AS e (id, space, stored, " SAVED_COLUMNS ")"
                  " SELECT r.id, $1, $3, " SAVED_VALUES " FROM " SAVED_ROWS
                  " ON CONFLICT (id) DO UPDATE SET purged = false,"
                  " stored = CASE WHEN e.purged THEN excluded.stored ELSE e.stored END,"
                  " (" SAVED_COLUMNS ") = (SELECT " SAVED_COLUMNS " FROM (SELECT excluded.*) x)",
                  db_int(scope->space), db_int(scope->change), db_int(scope->change),
                  db_batch(batch));
}

static bool differs(GBytes *saved, GBytes *now)
{
    bool different = !saved || !g_bytes_equal(saved, now);

    g_bytes_unref(now);
    return different;
}

static bool save_rows(const Scope *scope, GPtrArray *entries, GError **error)
{
    g_autoptr(DbBatch) added = db_batch_new();
    g_autoptr(DbBatch) changed = db_batch_new();
    g_autoptr(GHashTable) waiting = g_hash_table_new(key_hash, key_equal);

    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];

        if (!entry->node.id) {
            add_row(added, entry, false);
            g_hash_table_insert(waiting, &entry->identity, entry);
        } else if (!entry->purged) {
            bool seen = differs(entry->saved_node, entry_node_bytes(entry));

            if (seen || differs(entry->saved_history, entry_history_bytes(entry)))
                add_row(changed, entry, !seen);
        }
    }
    return insert_rows(scope, added, waiting, error) && update_rows(scope, changed, error);
}

static bool forget_placements(const Scope *scope, const Id *ids, size_t count, GError **error)
{
    return count == 0 || db_run(scope->db, error, "DELETE FROM placements WHERE entry = ANY ($1)",
                                db_ids(ids, count));
}

static bool save_placements(const Scope *scope, GPtrArray *entries, GError **error)
{
    g_autoptr(GArray) refiled = g_array_new(FALSE, FALSE, sizeof(Id));
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];

        if (!differs(entry->saved_placements, entry_placement_bytes(entry)))
            continue;
        if (entry->saved_placements)
            g_array_append_val(refiled, entry->node.id);
        FOR_EACH(placement, &entry->node, placements)
            db_batch_add(batch, db_int(entry->node.id), db_int(placement->cluster),
                         db_real(placement->score), db_int(placement->fingerprint),
                         db_int(LEN(&entry->node, placements) == 1));
    }
    return forget_placements(scope, (Id *)refiled->data, refiled->len, error) &&
           (db_batch_rows(batch) == 0 ||
            db_run(
                scope->db, error,
                "INSERT INTO placements (entry, cluster, score, fingerprint, alone, class, standing)"
                " SELECT * FROM unnest($1::int[], $2::int[], $3::real[], $4::int[], $5::bool[]) r (entry),"
                " LATERAL (SELECT class, score FROM entries WHERE id = r.entry OFFSET 0) e",
                db_batch(batch)));
}

static bool tell_frontier(Scope *scope, GPtrArray *entries, GError **error)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Id));

    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];

        if (entry->wanted && !entry->node.excluded && !entry->node.deleted)
            g_array_append_val(wanted, entry->node.id);
        scope->links_unwanted |= entry->unwanted;
    }
    scope->links_added |= wanted->len > 0;
    return frontier_want(scope->db, scope->space, (Id *)wanted->data, wanted->len, false, error);
}

bool entries_save(Scope *scope, GPtrArray *entries, GError **error)
{
    g_auto(Rules) rules = { 0 };

    if (!rules_load(scope, &rules, error) || !tags_respell(scope, entries, error))
        return false;
    for (guint i = 0; i < entries->len; i++)
        entry_settle(entries->pdata[i], &rules, scope->change);
    return save_rows(scope, entries, error) && save_placements(scope, entries, error) &&
           tell_frontier(scope, entries, error);
}

bool entries_edit(Scope *scope, const Id *ids, size_t count, EntryEdit *edit, const void *data,
                  GError **error)
{
    for (size_t first = 0; first < count; first += BATCH_MAX) {
        g_autoptr(GPtrArray) entries =
            load_by_id(scope, ids + first, MIN(count - first, BATCH_MAX), error);

        if (!entries)
            return false;
        for (guint i = 0; edit && i < entries->len; i++)
            if (!edit(entries->pdata[i], scope, data, error))
                return false;
        if (!entries_save(scope, entries, error))
            return false;
    }
    return true;
}

/* ---- Marks ---- */

/* The mark carries this change only while the frontier is pruned of the old URL. No client has
 * seen its id, so change 0 then keeps it out of the feed. */
static bool leave_mark(const Scope *scope, const Entry *entry, GError **error)
{
    if (!db_run(scope->db, error, "UPDATE entries SET resource = gen_random_uuid() WHERE id = $1",
                db_int(entry->node.id)))
        return false;
    g_autoptr(GArray) mark = ids_of(db_query(
        scope->db, error,
        "INSERT INTO entries (space, identity, resource, change, url, host, kind, state, purged,"
        " deleted) VALUES ($1, $2, $3, $4, '', '', $5, $6, true, now()) RETURNING id",
        db_int(scope->space), db_key(entry->identity), db_key(entry->resource),
        db_int(scope->change), db_int(NODE_BOOKMARK), db_int(STATE_SKIPPED)));

    return mark && frontier_prune(scope->db, scope->space, error) &&
           db_run(scope->db, error, "UPDATE entries SET change = 0 WHERE id = ANY ($1)",
                  db_ids(mark->data, mark->len));
}

bool entry_vacate_url(const Scope *scope, const Entry *entry, const char *url, GError **error)
{
    Key identity = url_identity(url);

    if (key_equal(&identity, &entry->identity))
        return true;
    /* Whatever has the URL gives it up. Unless that was a mark, the transaction then fails. */
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "UPDATE entries SET identity = gen_random_uuid()"
                 " WHERE space + 0 = $1 AND resource = $2 AND identity = $3 RETURNING purged, id",
                 db_int(scope->space), db_key(url_key(url)), db_key(identity));

    if (!rows)
        return false;
    if (rows_next(rows) && !rows_int(rows))
        return fail(error, STATUS_CONFLICT, _("page %u already has that URL"), (Id)rows_int(rows));
    return leave_mark(scope, entry, error);
}

bool entries_purge(const Scope *scope, const Id *ids, size_t count, GError **error)
{
    /* A find's URL stays, since the user did not write it and the advisor learns from it. */
    g_autoptr(GArray) purged = ids_of(db_query(
        scope->db, error,
        "UPDATE entries SET purged = true, change = $2, deleted = coalesce(deleted, $3),"
        "  url = CASE WHEN kind = $4 THEN url ELSE '' END,"
        "  host = CASE WHEN kind = $4 THEN host ELSE '' END, title = '', page_title = '',"
        "  note = '', tags = '{}', attributes = '{}', state = $5, problem = '', snapshot = NULL,"
        "  version = 0, fetched = NULL, modified = NULL, visited = NULL, visits = 0,"
        "  reason_words = '{}', nearest = NULL, seed = '', edited = 0, dropped_tags = '{}',"
        "  left_clusters = '{}'"
        " WHERE id = ANY ($6) AND space + 0 = $1 AND purged IS FALSE RETURNING id",
        db_int(scope->space), db_int(scope->change), db_int(scope->change), db_int(NODE_FIND),
        db_int(STATE_SKIPPED), db_ids(ids, count)));

    return purged && forget_placements(scope, (Id *)purged->data, purged->len, error) &&
           db_run(scope->db, error,
                  "WITH seen AS (DELETE FROM visits WHERE entry = ANY ($1))"
                  " DELETE FROM versions WHERE entry = ANY ($1)",
                  db_ids(purged->data, purged->len));
}

bool entries_purge_trash(const Scope *scope, GError **error)
{
    g_autoptr(GArray) trash =
        ids_of(db_query(scope->db, error,
                        "SELECT e.id FROM entry_tallies t, LATERAL (SELECT id FROM entries"
                        "  WHERE shelf(space, class) = shelf($1, t.class) OFFSET 0) e"
                        " WHERE t.space = $1 AND t.tag = '' AND t.class & $2 <> 0",
                        db_int(scope->space), db_int(CLASS_TRASHED)));

    return trash && entries_purge(scope, (Id *)trash->data, trash->len, error);
}
