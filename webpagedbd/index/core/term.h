/* The index's compact form of a page's words. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LEVEL_BITS = 6, LEVELS = 1 << LEVEL_BITS, TERMS_MAX = 1 << (32 - LEVEL_BITS) };

/* A word's number in the vocabulary, from 1; 0 is no word. */
typedef uint32_t TermId;

/* A TermId, and in the low bits its level: its weight in one page, rounded. */
typedef uint32_t WeightedTerm;

/* A page's words, each once. */
typedef struct {
    const WeightedTerm *terms;
    size_t count;
} Vector;

static inline WeightedTerm weighted_term(TermId term, unsigned level)
{
    return term << LEVEL_BITS | level;
}

static inline TermId term_id(WeightedTerm weighted)
{
    return weighted >> LEVEL_BITS;
}

static inline unsigned term_level(WeightedTerm weighted)
{
    return weighted & (LEVELS - 1);
}

/* Weights are kept in halves up to 8, whole up to 32, and roughly beyond, where every use of
 * them has all but saturated. */
extern const float level_weights[LEVELS];

unsigned level_of_heavy(float weight);

static inline unsigned level_of(float weight)
{
    unsigned halves = (unsigned)(weight * 2);

    return halves <= 16 ? halves - (halves > 0) : level_of_heavy(weight);
}
