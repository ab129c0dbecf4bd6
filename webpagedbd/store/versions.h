/* The copies of an entry over time. */
#pragma once

#include "common/pg/database.h"
#include "proto/document-owned.h"

/* Makes an uploaded snapshot the entry's current copy, unless that has the same body. The
 * transaction holds the space, with `change`. */
bool versions_upload(Db *db, Id entry, int64_t change, uint64_t snapshot, GError **error);

/* Makes `snapshot` the next version of an entry that has the copy `before`. */
bool versions_add(Db *db, Id entry, int64_t change, uint64_t before, uint64_t snapshot,
                  GError **error);

/* Puts `snapshot`, which has the same main text, in the place of the current version's. */
bool versions_replace(Db *db, Id entry, int64_t change, uint64_t snapshot, GError **error);

/* Undoes the newest version, and sets *snapshot to the one before it, or to 0. */
bool versions_retract(Db *db, Id entry, int64_t change, uint64_t *snapshot, GError **error);

/* The snapshot of one of a space's versions, or STATUS_NOT_FOUND with the reason. */
bool versions_find(Db *db, Id space, const VersionRef *ref, uint64_t *snapshot, Instant *fetched,
                   GError **error);

bool versions_list(Db *db, Id space, const HistoryArgs *args, VersionList *list, GError **error);
bool versions_trim(Db *db, Id space, const HistoryArgs *args, GError **error);
