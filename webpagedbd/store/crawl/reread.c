#include "webpagedbd/store/crawl/reread.h"

#include "common/page/packed.h"
#include "proto/document-owned.h"

#define COPY_COLUMNS "e.id, e.space, e.url, e.kind, e.edited, s.id, s.uploaded, s.fetched"

static void copy_clear(void *copy)
{
    g_free(((EntryCopy *)copy)->url);
}

static GArray *read_copies(Rows *rows)
{
    GArray *copies = g_array_new(FALSE, FALSE, sizeof(EntryCopy));

    g_array_set_clear_func(copies, copy_clear);
    while (rows_next(rows)) {
        EntryCopy copy;

        copy.entry = rows_int(rows);
        copy.space = rows_int(rows);
        copy.url = rows_copy_text(rows);
        copy.bookmark = rows_int(rows) == NODE_BOOKMARK;
        copy.edited = rows_int(rows);
        copy.snapshot = rows_int(rows);
        copy.uploaded = rows_int(rows);
        copy.fetched = rows_int(rows);
        g_array_append_val(copies, copy);
    }
    return copies;
}

GArray *copies_outdated(Db *db, Id after, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error,
                 "SELECT " COPY_COLUMNS " FROM entries e JOIN snapshots s ON s.id = e.snapshot"
                 " WHERE s.reader < $1 AND e.id > $2 ORDER BY e.id LIMIT 100",
                 db_int(READER_VERSION), db_int(after));

    return rows ? read_copies(rows) : NULL;
}

GArray *copies_earlier(Db *db, Id entry, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error,
                 "SELECT " COPY_COLUMNS " FROM entries e"
                 " JOIN versions v ON v.entry = e.id AND v.number < e.version"
                 " JOIN snapshots s ON s.id = v.snapshot WHERE e.id = $1 ORDER BY v.number",
                 db_int(entry));

    return rows ? read_copies(rows) : NULL;
}

bool copy_relink(const Scope *scope, Id entry, uint64_t snapshot, GError **error)
{
    return db_run(scope->db, error,
                  "UPDATE links SET snapshot = $3, change = $2 WHERE (key, space) = ("
                  "  SELECT resource, space FROM entries WHERE id = $1)",
                  db_int(entry), db_int(scope->change), db_int(snapshot));
}
