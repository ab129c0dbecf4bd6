#include "webpagedbd/store/crawl/bookmarks.h"

#include "webpagedbd/store/entry-rows.h"

/* A copy that the user uploaded stays until they ask for a new one. */
static const char copies_sql[] =
    "SELECT n.link, e.id, s.id, e.edited, s.uploaded, s.kind, s.text_key, s.body, s.url, s.title,"
    "  s.description"
    " FROM unnest($2::bigint[], $3::uuid[], $4::bool[]) n (link, key, afresh),"
    "  LATERAL (SELECT id, snapshot, edited FROM entries WHERE resource = n.key AND space + 0 = $1"
    "           OFFSET 0) e"
    "  JOIN snapshots s ON s.id = e.snapshot"
    " WHERE n.afresh OR NOT s.uploaded";

static Copy read_copy(Rows *rows, const CrawlLinks *links)
{
    Copy copy = { .link = link_at(links, rows_int(rows)) };
    const LinkResult *result = &copy.link->result;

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

GArray *bookmarks_copies(const Scope *scope, const CrawlLinks *links, GError **error)
{
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_autoptr(DbBatch) pages = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        const LinkResult *result = &link->result;

        if (link_is_bookmark(link) && result->facts)
            db_batch_add(pages, db_int(i), db_key(link->key), db_int(link->afresh));
    }
    if (db_batch_rows(pages) == 0)
        return g_steal_pointer(&copies);

    g_autoptr(Rows) rows =
        db_query(scope->db, error, copies_sql, db_int(scope->space), db_batch(pages));

    while (rows && rows_next(rows)) {
        Copy copy = read_copy(rows, links);

        g_array_append_val(copies, copy);
    }
    return rows ? g_steal_pointer(&copies) : NULL;
}

bool bookmarks_update(const Scope *scope, const CrawlLinks *links, GError **error)
{
    g_autoptr(DbBatch) batch = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];
        const LinkResult *result = &link->result;
        bool fetched = result->outcome == FETCH_PAGE;
        NodeState state;

        if (!link_is_bookmark(link) || result->outcome == FETCH_REDIRECT)
            continue;

        DbValue new_state = link_entry_state(link, &state) ? db_int(state) : db_null();

        db_batch_add(batch, db_key(link->key), new_state, db_text(result->problem),
                     db_optional(fetched ? result->snapshot : 0),
                     db_text(fetched ? result->facts->title : ""), db_int(result->behind_portal));
    }
    return entry_rows_take_fetches(scope, batch, error);
}
