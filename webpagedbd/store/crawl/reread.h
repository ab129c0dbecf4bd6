/* Finding the copies that an older reader has read. */
#pragma once

#include "webpagedbd/store/spaces.h"

/* An entry's copy. */
typedef struct {
    Id entry, space;
    char *url; /* the entry's */
    bool bookmark;
    unsigned edited;
    uint64_t snapshot;
    bool uploaded;
    Instant fetched;
} EntryCopy;

/* Each gives an array of EntryCopy. The first has the next few entries after `after`, by id; the
 * second has the versions before the current one, oldest first. */
GArray *copies_outdated(Db *db, Id after, GError **error);
GArray *copies_earlier(Db *db, Id entry, GError **error);

/* Has the entry's link show the advisor this snapshot. */
bool copy_relink(const Scope *scope, Id entry, uint64_t snapshot, GError **error);
