/* Putting the best of many pages first. */
#pragma once

#include "proto/document-owned.h"

/* The greater key comes first, and of equal keys the greater id. */
typedef struct {
    double key;
    Id id;
    uint32_t slot;
} Hit;

static inline bool hit_precedes(const Hit *a, const Hit *b)
{
    return a->key > b->key || (a->key == b->key && a->id > b->id);
}

/* Brings the first `wanted` to the front, in order, and leaves the rest behind them in none. */
void hits_rank(Hit *hits, size_t count, size_t wanted);

/* Keeps at least the best `size` of the hits that it is given. The caller frees `hits`. */
typedef struct {
    Hit *hits;
    size_t count, size;
    double least; /* a hit with a lower key need not be added */
} Shortlist;

Shortlist shortlist_new(size_t size);
void shortlist_add(Shortlist *list, Hit hit);
/* Keeps no more than the best `size`, in no order, and gives their count. */
size_t shortlist_trim(Shortlist *list);

/* For a walk from the last slot to the first: lowers *slot to the next whose key is at least
 * `least`. False if there is none. */
bool keys_next_at_least(const float *keys, float least, uint32_t *slot);

/* A place in a ranked list. What the two numbers mean is up to the list; zeros are its start. */
typedef struct {
    uint32_t first, second;
} ListPosition;

typedef struct {
    ListPosition from;
    size_t limit;
} Window;

/* One page of a ranked list. */
typedef struct {
    Window window; /* which page is wanted; the list fills in the rest */
    Id ids[BATCH_MAX];
    float scores[BATCH_MAX];
    ListPosition positions[BATCH_MAX]; /* where the list goes on after each */
    size_t count, total;
    bool more;
} Ranked;

void ranked_add(Ranked *ranked, Id id, float score, ListPosition position);
