/*
 * An index, how far it has followed its space, and its two locks.
 *
 * Readers share `access`. Whoever changes the index first takes `following`, under which it may
 * read all and speak SQL, and then takes `access` alone for the moments of change.
 */
#pragma once

#include "webpagedbd/index/map/page-map.h"
#include "webpagedbd/index/meaning/meanings.h"
#include "webpagedbd/index/similar/similar.h"

#include <pthread.h>

/* The last row that was taken from a feed. */
typedef struct {
    int64_t change;
    Id id;
} FeedPosition;

typedef struct {
    Id space;
    char *path;
    GMutex following;
    pthread_rwlock_t access;

    unsigned closings; /* whatever points into the index is void once this has changed */
    Directory *directory;
    Index *index;
    MeaningIndex *meanings;
    ProfileNorms norms;
    Landmarks landmarks; /* of similar pages; the map has its own */
    SpaceStamp stamp;    /* it has all changes up to this one */
    bool midway;         /* and some of those that follow */

    GMutex map_lock; /* for readers, which place pages as they need them */
    PageMap map;

    _Atomic int64_t used; /* on clock_now */
    atomic_bool resting;

    /* These are under `following` alone. */
    FeedPosition last_entry, last_vectors;
    int64_t entry_taken, row_taken; /* on clock_now; a row is of either feed */
    size_t unsaved;                 /* rows since the last checkpoint, or work worth as many */
    bool merging;                   /* space_index_merge is at work without the lock */
    bool has_purged;                /* the files may have the title or vectors of a purged page */
    bool announced;                 /* the filters have heard of its last entry */
    bool cannot_save;               /* a checkpoint has failed since its last row */
} SpaceIndex;

/* It is closed at first. */
SpaceIndex *space_index_new(Id space, const char *path);
void space_index_free(SpaceIndex *space_index);

/* ---- For a reader, or under `following` ---- */

/* False if it must be opened first, or anew. */
bool space_index_can_follow(const SpaceIndex *space_index, const SpaceStamp *stamp);
bool space_index_is_at(const SpaceIndex *space_index, const SpaceStamp *stamp);
bool space_index_is_inverted(const SpaceIndex *space_index);

/* ---- For a reader ---- */

/* For comparing its pages. */
Atlas space_index_atlas(SpaceIndex *space_index);

/* Damaged parts read as empty, so every answer must pass this. If it does not, that is
 * STATUS_UNAVAILABLE, and the next reader finds the index mended. */
bool space_index_vouch(const SpaceIndex *space_index, GError **error);

/* Lets the index change while the reader speaks SQL. Its slots stay, but more may come, and some
 * may be absent afterwards. Resuming fails, as vouching does, if it was closed meanwhile. */
unsigned space_index_pause(SpaceIndex *space_index);
bool space_index_resume(SpaceIndex *space_index, unsigned paused, GError **error);

/* ---- Under `following` ---- */

/* Keeps the readers out: g_autoptr(IndexChange) change = space_index_change(space_index); */
typedef pthread_rwlock_t IndexChange;
IndexChange *space_index_change(SpaceIndex *space_index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexChange, pthread_rwlock_unlock)

/* Gives all its pages their postings. */
void space_index_invert(SpaceIndex *space_index);

/* Joins some small segments; false if none are worth it. It lets go of `following` for most of that
 * time, so that queries can catch up. The index may thus be closed afterwards. */
bool space_index_merge(SpaceIndex *space_index);

/* Within an IndexChange. Its files stay. */
void space_index_close(SpaceIndex *space_index);
