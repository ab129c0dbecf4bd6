/* How likely each link is to lead to a find for an interest. */
#pragma once

#include "advisord/learn/interests.h"

typedef struct {
    Candidate *candidate;
    const PageFeatures *seed; /* the parent with the greatest weight */
    float chance;
} ScoredLink;

typedef struct {
    unsigned count;      /* of links, at most */
    unsigned site_limit; /* of links underway to one site */
    bool same_site;
    Instant today;
    int64_t now; /* on clock_now */
} Budget;

/* For each interest an array of ScoredLink, best first, with enough for the budget's picks to vary
 * the sites; it is empty for a paused or untrained interest. The corpus is trained, and its
 * candidates know what has been tried and what it yielded. */
GPtrArray *links_score(const Corpus *corpus, const GArray *interests, const Budget *budget);
