/* What the index alone can tell of a query: the pages that may match, and their BM25 scores. */
#pragma once

#include "webpagedbd/index/search/order.h"
#include "webpagedbd/index/search/query.h"

typedef struct {
    const Index *index;
    const Query *query;
    uint64_t
        *holds[QUERY_CLAUSES_MAX]; /* a bit for each slot; for a phrase, it has all the words */
    float *scores;                 /* by slot */
    Hit *hits;                     /* in no order yet */
    size_t count;
    HitOrder order;
} Match;

/* The index is inverted. `folders` may be NULL unless the query or the filter names one. */
Match *match_new(const Index *index, const Query *query, const SearchArgs *args,
                 const GArray *folders, GError **error);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

typedef enum { MATCH_NO, MATCH_MAYBE, MATCH_YES } MatchResult;

/* Whether a hit matches. `found` says for each clause whether the page's texts hold that phrase.
 * Without it, the result may be MATCH_MAYBE. */
MatchResult match_result(const Match *match, uint32_t slot, const bool *found);
