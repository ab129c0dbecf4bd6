#include "webpagedbd/store/crawl/bookmarks.h"

#include "common/base/key.h"
#include "common/page/stand-in.h"
#include "webpagedbd/policy/entry.h"
#include "webpagedbd/store/entry-rows.h"
#include "webpagedbd/store/versions.h"

/* A copy that the user uploaded stays until they ask for a new one. */
static const char copies_sql[] =
    "SELECT n.link, e.id, s.id, e.edited, s.uploaded, s.kind, s.text_key, s.body, s.url, s.title,"
    "  s.description"
    " FROM unnest($2::bigint[], $3::uuid[], $4::bool[]) n (link, key, afresh),"
    "  LATERAL (SELECT id, snapshot, edited FROM entries WHERE resource = n.key AND space + 0 = $1"
    "           OFFSET 0) e"
    "  JOIN snapshots s ON s.id = e.snapshot"
    " WHERE n.afresh OR NOT s.uploaded";

static Copy read_copy(Rows *rows, GHashTable *results)
{
    Copy copy = { .link = rows_int(rows) };
    const LinkResult *result = g_hash_table_lookup(results, &copy.link);

    copy.entry = rows_int(rows);
    copy.snapshot = rows_int(rows);
    copy.of_former_url = rows_int(rows) & EDITED_AWAY;
    copy.uploaded = rows_int(rows);
    copy.kind = (PageKind)rows_int(rows);
    copy.text_key = rows_key(rows);
    copy.body_key = rows_key(rows);
    copy.same_url = g_str_equal(rows_text(rows), result->facts->url);
    copy.same_heading = g_str_equal(rows_text(rows), result->facts->title) &&
                        g_str_equal(rows_text(rows), result->facts->description);
    return copy;
}

GArray *bookmarks_copies(const Scope *scope, const GPtrArray *links, GHashTable *results,
                         GError **error)
{
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_autoptr(DbBatch) pages = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        const LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (link_is_bookmark(link) && result->facts)
            db_batch_add(pages, db_int(link->id), db_key(link->key), db_int(link->afresh));
    }
    if (db_batch_rows(pages) == 0)
        return g_steal_pointer(&copies);

    g_autoptr(Rows) rows =
        db_query(scope->db, error, copies_sql, db_int(scope->space), db_batch(pages));

    while (rows && rows_next(rows)) {
        Copy copy = read_copy(rows, results);

        g_array_append_val(copies, copy);
    }
    return rows ? g_steal_pointer(&copies) : NULL;
}

static bool succeed_copy(const Scope *scope, const CrawlLink *link, const Copy *old,
                         LinkResult *result, GError **error)
{
    if (old->snapshot == result->snapshot)
        return true;
    if (key_equal(&old->text_key, &result->facts->text_key) && !old->of_former_url &&
        !old->uploaded) {
        /* Whoever asks afresh wants today's images and links too. */
        bool renewed = link->afresh && result->fetched &&
                       !key_equal(&old->body_key, &result->fetched->body_key);

        if (old->same_heading && !renewed)
            return true;
        /* Without a text, the heading is all that a copy has, and so is worth a version. */
        if (old->same_heading || has_content(old->kind))
            return entry_rows_replace_copy(scope, old->entry, result->snapshot, error);
    }
    result->changed = true;
    return versions_add(scope, old->entry, old->snapshot, result->snapshot, error);
}

/* The copy is the very stand-in that the link still leads to. It was taken before other sites had
 * ended there too, or by a reader that could not tell. */
static bool is_stand_in(const Copy *copy, const LinkResult *result)
{
    return (result->behind_portal || (result->stand_in && copy->same_url)) && !copy->uploaded &&
           copy->same_heading && key_equal(&copy->text_key, &result->facts->text_key);
}

bool bookmarks_compare(const Scope *scope, const GPtrArray *links, GHashTable *results,
                       GError **error)
{
    g_autoptr(GArray) copies = bookmarks_copies(scope, links, results, error);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; copies && copies->len > 0 && i < links->len; i++)
        g_hash_table_add(by_id, links->pdata[i]);
    for (guint i = 0; copies && i < copies->len; i++) {
        const Copy *old = &g_array_index(copies, Copy, i);
        CrawlLink *link = g_hash_table_lookup(by_id, &old->link);
        LinkResult *result = g_hash_table_lookup(results, &old->link);

        if (result->outcome == FETCH_PAGE && !succeed_copy(scope, link, old, result, error))
            return false;
        if (is_stand_in(old, result) &&
            !entry_rows_retract_copy(scope, old->entry, &link->snapshot, error))
            return false;
    }
    return copies != NULL;
}

bool bookmarks_update(const Scope *scope, const GPtrArray *links, GHashTable *results,
                      GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        const LinkResult *result = g_hash_table_lookup(results, &link->id);
        bool fetched = result->outcome == FETCH_PAGE;
        NodeState state;

        if (!link_is_bookmark(link) || result->outcome == FETCH_REDIRECT)
            continue;

        DbValue new_state = link_entry_state(link, result, &state) ? db_int(state) : db_null();

        db_batch_add(batch, db_key(link->key), new_state, db_text(result->problem),
                     db_optional(fetched ? result->snapshot : 0),
                     db_text(fetched ? result->facts->title : ""), db_int(result->behind_portal));
    }
    return entry_rows_take_fetches(scope, batch, error);
}
