/*
 * Which of a feed's items are new. Feeds reuse and reinvent their GUIDs, so an item is known by its
 * link; and where several share a link, by their titles, summaries and dates too.
 */
#pragma once

#include "proto/page-owned.h"

#include <stdbool.h>

/* It borrows its texts. */
typedef struct {
    Key key; /* of the link; without one, of the text */
    const char *url, *title, *summary;
    Instant published; /* 0 where the feed gives no date */
    int64_t id;        /* of one that is stored */
    bool paired;
} PolledItem;

/* An array of PolledItem, without those that the feed merely repeats. */
GArray *items_of_feed(const FeedDocument *feed);

/* Pairs each listed PolledItem with the known one that it is, if any. */
void items_pair(GArray *listed, GArray *known);
