/* How likely each link is to lead to a find for an interest. */
#pragma once

#include "advisord/learn/interests.h"

typedef struct {
    Candidate *candidate;
    const PageFeatures *seed; /* the parent that speaks most for it */
    float chance;
} ScoredLink;

typedef struct LinkScorer LinkScorer;

/* For a trained corpus whose leads are stamped with what has been tried, and counted. It passes
 * over sites that have `site_limit` links underway. */
LinkScorer *link_scorer_new(const Corpus *corpus, bool same_site, unsigned site_limit);
void link_scorer_free(LinkScorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkScorer, link_scorer_free)

/* An array of the best Prospects, best first: enough for `count` picks that vary the sites. */
GArray *link_scorer_best(LinkScorer *scorer, const InterestModel *interest, unsigned count);
