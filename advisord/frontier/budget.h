/* Sharing a round's fetches between the interests and the sites. */
#pragma once

#include "advisord/frontier/link-scores.h"

typedef struct {
    unsigned count;      /* of links, at most */
    unsigned site_limit; /* of links underway to one site */
    bool same_site;
    Instant today;
    int64_t now; /* on clock_now */
} Budget;

/* Appends the links to fetch next, best first, and notes them in the knowledge as outings. */
void budget_spend(const Budget *budget, const Corpus *corpus, const GArray *interests,
                  ReleaseArgs *release);

/* Between 0 and 1: what one more page is worth, from a site that has `own` of a folder's `all`. */
float variety_factor(unsigned own, unsigned all);
