/* An index, how far it has followed its space, and the work that can wait for a quiet moment. */
#pragma once

#include "webpagedbd/index/core/indexes.h"
#include "webpagedbd/index/map/atlas.h"
#include "webpagedbd/index/similar/similar.h"

struct Replica {
    Id space;
    char *path;
    GMutex lock; /* for all below */
    Index *index;
    Gauges gauges;
    Atlas atlas;
    SpaceStamp stamp; /* it has all changes up to this one */
    int64_t change;   /* of the last entry taken from the feed */
    Id id;
    int64_t changed, used; /* on clock_now */
    bool resting;
};

/* Takes a batch from the feed. It has caught up once its stamp is `stamp`, which was read while
 * it was held. */
bool replica_follow(Replica *replica, Db *db, const SpaceStamp *stamp, GError **error);
bool replica_is_at(const Replica *replica, const SpaceStamp *stamp);

/* The index, with postings for all its pages. */
Index *replica_inverted(Replica *replica);

/* Does a little of what is due, and lowers *pause to when there will be more. */
bool replica_upkeep(Replica *replica, int64_t now, int64_t *pause, GError **error);

/* It follows from the beginning next time, and finds most words in its file. */
void replica_close(Replica *replica);
