/* What the index alone can tell of a query: the pages that may match, and their BM25 scores. */
#pragma once

#include "webpagedbd/index/core/index.h"
#include "webpagedbd/index/core/ranking.h"
#include "webpagedbd/index/search/query.h"

typedef struct {
    const Index *index;
    const Query *query;
    /* For each clause, a bit for each slot. For a phrase, it says that the slot has all the words.
     */
    uint64_t *holds[QUERY_CLAUSES_MAX];
    float *scores; /* by slot */
    Hit *hits;     /* with their scores as keys, in no order yet */
    size_t count;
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
