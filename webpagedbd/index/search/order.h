/* The orders in which a search can list its hits. */
#pragma once

#include "webpagedbd/index/core/index.h"
#include "webpagedbd/index/core/ranking.h"

typedef struct {
    const Index *index;
    Order by; /* ORDER_ID leaves them by their scores */
    bool descending;
} HitOrder;

/* Sets their keys. */
void order_hits(const HitOrder *order, Hit *hits, size_t count);

/* Then brings at least the first `wanted` to the front, in order; gives how many. */
size_t order_first(const HitOrder *order, Hit *hits, size_t count, size_t wanted);
