#include "webpagedbd/store/corpus.h"

#include "common/base/clock.h"
#include "common/base/compress.h"
#include "webpagedbd/store/classes.h"
#include "webpagedbd/store/highlights.h"
#include "webpagedbd/store/nodes.h"

#define SELECT_STAMPS                                                                              \
    "SELECT id, change, vectors_change, created, pg_postmaster_start_time(), tableoid::bigint FROM spaces "

/* A description that the user gave is searched as part of the note, as highlights are. */
#define NOTE_AND_DESCRIPTION                                                                       \
    "CASE WHEN 'description' = ANY (e.attributes) THEN concat_ws(' ', e.note,"                     \
    " (SELECT e.attributes[i + 1] FROM generate_series(1, cardinality(e.attributes), 2) i"         \
    " WHERE e.attributes[i] = 'description' LIMIT 1)) ELSE e.note END"

#define SOURCE_COLUMNS                                                                             \
    "e.id, e.change, e.url, e.host, e.title,"                                                      \
    " concat_ws(E'\\n', " NOTE_AND_DESCRIPTION ", " HIGHLIGHTS_TEXT "), e.tags,"                   \
    " ARRAY(SELECT cluster FROM placements WHERE entry = e.id ORDER BY 1), e.kind, e.hittage,"     \
    " e.class & " SQL_CLASS_TROUBLED " <> 0,"                                                      \
    " e.unread, e.archived, e.deleted IS NOT NULL, e.purged, e.added,"                             \
    " e.modified, e.score, e.touched,"                                                             \
    " s.id, s.sketch, s.body, s.reader, s.size, s.images, s.url, s.title,"                         \
    " s.description, s.language, s.content_type "

#define JOIN_SNAPSHOT " LEFT JOIN snapshots s ON s.id = e.snapshot "

#define SELECT_PARTS(column)                                                                       \
    "SELECT (SELECT " column " FROM snapshots WHERE id = asked.id)"                                \
    " FROM unnest($1::bigint[]) AS asked (id)"

static SpaceStamp read_stamp(Rows *rows, int64_t asked)
{
    SpaceStamp stamp = { .space = rows_int(rows), .asked = asked };

    rows_scan(rows, &stamp.change, &stamp.vectors_change);
    for (int i = 0; i < 3; i++)
        stamp.history = stamp.history * 1000003 + (uint64_t)rows_int(rows);
    return stamp;
}

GArray *corpus_stamps(Db *db, GError **error)
{
    int64_t asked = clock_now();
    g_autoptr(Rows) rows = db_query(db, error, SELECT_STAMPS "ORDER BY id");
    GArray *stamps = rows ? g_array_new(false, false, sizeof(SpaceStamp)) : NULL;

    while (rows_next(rows))
        g_array_append_vals(stamps, (SpaceStamp[]){ read_stamp(rows, asked) }, 1);
    return stamps;
}

bool corpus_stamp(Db *db, Id space, SpaceStamp *stamp, GError **error)
{
    int64_t asked = clock_now();
    g_autoptr(Rows) rows = db_query(db, error, SELECT_STAMPS "WHERE id = $1", space);

    if (!rows_require(rows, error, STATUS_NOT_FOUND, "there is no space %u", space))
        return false;
    *stamp = read_stamp(rows, asked);
    return true;
}

static void read_source(Rows *rows, Source *source)
{
    rows_scan(rows, &source->id, &source->change, &source->url, &source->host, &source->title,
              &source->note);
    source->tags = rows_texts(rows, &source->tag_count);
    source->clusters = rows_ids(rows, &source->cluster_count);
    rows_scan(rows, &source->kind, &source->hittage, &source->troubled, &source->unread,
              &source->put_away, &source->deleted, &source->purged, &source->added,
              &source->modified, &source->score, &source->touched);

    rows_scan(rows, &source->snapshot, &source->sketch, &source->body, &source->reader,
              &source->size, &source->images, &source->page_url, &source->page_title,
              &source->description, &source->language, &source->content_type);
}

static bool read_sources(Rows *rows, Sources *sources)
{
    if (!rows)
        return false;
    *sources = (Sources){ .items = g_new0(Source, rows_count(rows)), .rows = rows };
    while (rows_next(rows))
        read_source(rows, &sources->items[sources->count++]);
    return true;
}

void sources_clear(Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        g_strfreev(sources->items[i].tags);
        g_free(sources->items[i].clusters);
    }
    g_free(sources->items);
    g_clear_pointer(&sources->rows, rows_free);
    *sources = (Sources){ 0 };
}

bool corpus_changes(Db *db, Id space, int64_t change, Id id, size_t limit, Sources *sources,
                    GError **error)
{
    static const char sql[] =
        "SELECT " SOURCE_COLUMNS "FROM (SELECT * FROM entries"
        " WHERE space = $1 AND (change, id) > ($2, $3) ORDER BY change, id LIMIT $4) e" JOIN_SNAPSHOT
        "ORDER BY e.change, e.id";

    return read_sources(db_query(db, error, sql, space, change, id, limit), sources);
}

bool corpus_sources(Db *db, Id space, const Id *ids, size_t count, Sources *sources, GError **error)
{
    static const char sql[] =
        "SELECT " SOURCE_COLUMNS "FROM unnest($2::int[]) WITH ORDINALITY AS asked (id, place)"
        " JOIN entries e ON e.id = asked.id AND e.space = $1" JOIN_SNAPSHOT "ORDER BY asked.place";

    return read_sources(db_query(db, error, sql, space, db_ids(ids, count)), sources);
}

Rows *corpus_parts(Db *db, const uint64_t *snapshots, size_t count, unsigned part, GError **error)
{
    return db_query(db, error, part == PART_TEXT ? SELECT_PARTS("text") : SELECT_PARTS("words"),
                    db_longs(snapshots, count));
}

Rows *corpus_source_parts(Db *db, const Sources *sources, unsigned part, GError **error)
{
    g_autofree uint64_t *snapshots = g_new(uint64_t, sources->count);

    for (size_t i = 0; i < sources->count; i++)
        snapshots[i] = sources->items[i].snapshot;
    return corpus_parts(db, snapshots, sources->count, part, error);
}

const char *corpus_next_words(Rows *words, size_t *size)
{
    *size = 0;
    return rows_next(words) ? rows_bytes(words, size) : "";
}

char *corpus_next_text(Rows *texts, GError **error)
{
    size_t size = 0;
    const char *packed = rows_next(texts) ? rows_bytes(texts, &size) : "";

    return decompress_bytes("", packed, size, PAGE_PART_MAX, &size, error);
}

static void clear_folder(void *folder)
{
    g_free(((Folder *)folder)->name);
}

GArray *corpus_folders(Db *db, Id space, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        db, error, "SELECT id, parent, name FROM clusters WHERE space = $1 ORDER BY id", space);

    if (!rows)
        return NULL;

    GArray *folders = g_array_new(false, false, sizeof(Folder));

    g_array_set_clear_func(folders, clear_folder);
    for (Folder folder; rows_read(rows, &folder.id, &folder.parent, &folder.name);)
        g_array_append_val(folders, folder);
    return folders;
}
