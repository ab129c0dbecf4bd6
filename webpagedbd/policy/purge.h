/* The purger's order: first what has expired and then, while the archive is over its budget, the
 * cache and the oldest finds. It never touches a bookmark, a touched find, or their versions. */
#pragma once

#include "proto/page-owned.h"

#include <stdbool.h>

typedef enum { PURGE_EXPIRED, PURGE_CACHE, PURGE_OLDEST_FINDS, PURGE_DONE } PurgeRound;

typedef struct {
    bool over;     /* the archive is larger than disk_budget_mb */
    Instant until; /* the finds stored before this would make up for it; 0 if none may go */
} Excess;

typedef struct {
    Instant finds, trash; /* what was stored, or deleted, earlier goes; 0 spares all */
    int64_t cache_s;
    int rejected; /* so many rejected pages outlive the cache, for the advisor to learn from */
} PurgeLimits;

PurgeLimits purge_limits(PurgeRound round, const Excess *excess, Instant now);

/* The round after `round`, which has left this excess. */
PurgeRound purge_next_round(PurgeRound round, const Excess *excess);
