/*
 * Each space's index, kept current from the change feed. What these read through `db` stays
 * in the index, so it must not be in a transaction that has written to the space.
 */
#pragma once

#include "webpagedbd/index/space-index.h"

bool indexes_start(GError **error);
void indexes_stop(void);

/* Some space has changed: catch up in the background. Does not block. */
void indexes_wake(void);

/* Returns once all that was committed to the space before the call can be searched. */
bool indexes_catch_up(Db *db, Id space, GError **error);

/* For each sketch, a page of the space (in the trash or not) that it nearly repeats, or 0. */
bool indexes_twins(Db *db, Id space, const uint64_t *sketches, size_t count, Id *twins,
                   GError **error);

/* An index that has caught up, for the holder alone. Take the connection first. */
SpaceIndex *indexes_hold(Db *db, Id space, GError **error);
void indexes_release(SpaceIndex *held);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpaceIndex, indexes_release)
