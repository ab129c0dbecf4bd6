/* Each space's published fingerprints, fetched from the store once for each round of training. */
#pragma once

#include "common/fingerprint/judge.h"

/* Set its options and zero the rest. Threads may share it. */
typedef struct {
    bool strict;          /* it holds the filter's models, and else the ferret's */
    bool survives_damage; /* unreadable fingerprints are logged and count as none, and else fail */
    GMutex lock;
    GHashTable *by_space;
} JudgeCache;

/* A reference to the space's current judge. Each call asks the store whether there is a newer. */
Judge *judge_cache_get(JudgeCache *cache, Id space, GError **error);

/* Gives back its memory. It may be used again. */
void judge_cache_clear(JudgeCache *cache);
