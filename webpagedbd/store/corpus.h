/* What the index reads: the change feed, and the words and texts behind it. */
#pragma once

#include "common/pg/database.h"

typedef struct {
    Id space;
    int64_t change, vectors_change;
    /* Differs after a restart, a failover or a restore, when change numbers may be used again. */
    uint64_t history;
    int64_t asked; /* on clock_now; it covers all that was committed before then */
} SpaceStamp;

/* The SpaceStamps of all spaces. */
GArray *corpus_stamps(Db *db, GError **error);
bool corpus_stamp(Db *db, Id space, SpaceStamp *stamp, GError **error);

/* An entry with its current snapshot, whose fields are empty where it has none. */
typedef struct {
    Id id;
    int64_t change;
    const char *url, *host, *title, *note;
    char **tags;
    Id *clusters;
    u_int tag_count, cluster_count;
    int kind, hittage;
    bool touched, troubled, unread, put_away, deleted, purged;
    Instant added, modified;
    float score;

    uint64_t snapshot, sketch;
    Key body;
    unsigned reader, size, images;
    const char *page_url, *page_title, *description, *language, *content_type;
} Source;

typedef struct {
    Source *items;
    size_t count;
    Rows *rows;
} Sources;

void sources_clear(Sources *sources);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sources, sources_clear)

/* The entries that follow (change, id) in the feed, purged ones too. */
bool corpus_changes(Db *db, Id space, int64_t change, Id id, size_t limit, Sources *sources,
                    GError **error);

/* Those that exist, in the order asked. */
bool corpus_sources(Db *db, Id space, const Id *ids, size_t count, Sources *sources,
                    GError **error);

/* A row for each snapshot, in order, with its PART_TEXT or its PART_WORDS. */
Rows *corpus_parts(Db *db, const uint64_t *snapshots, size_t count, unsigned part, GError **error);
Rows *corpus_source_parts(Db *db, const Sources *sources, unsigned part, GError **error);

/* The next row's part: empty where the snapshot is 0 or gone. */
char *corpus_next_text(Rows *texts, GError **error);
const char *corpus_next_words(Rows *words, size_t *size);

typedef struct {
    Id id, parent;
    char *name;
} Folder;

/* The space's Folders, by id. */
GArray *corpus_folders(Db *db, Id space, GError **error);
