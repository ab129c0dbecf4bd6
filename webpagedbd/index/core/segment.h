/* The inverted index of a run of slots: for each word, the pages that hold it. Immutable. */
#pragma once

#include "webpagedbd/index/core/slab.h"
#include "webpagedbd/index/core/term.h"

/* Larger ones would answer a little sooner, and hold up queries for longer when they are put in. */
enum { SEGMENT_SLOTS_MAX = 8192 };

typedef struct __attribute__((packed)) {
    uint16_t place; /* a slot, counted from the segment's first */
    uint8_t level;
} Posting;

typedef struct {
    uint32_t first, slots;
    size_t term_count, posting_count;
    Slab slab;     /* holds the three below */
    TermId *terms; /* ascending */
    uint32_t *starts;
    Posting *postings;
} Segment;

typedef struct {
    const Posting *items;
    size_t count;
} Postings;

/* Each TermId in the vectors is below `term_count`. */
Segment *segment_new(uint32_t first, const Vector *vectors, uint32_t slots, uint32_t term_count);
void segment_free(Segment *segment);

/* As slab_spill. */
void segment_spill(Segment *segment, Directory *directory);
void segment_checkpoint(Segment *segment, Directory *directory, Checkpoint *checkpoint);

/* Sets postings[i] for terms[i]. Asking for many at once overlaps their cache misses. Damaged
 * postings are given as none. */
void segment_find(const Segment *segment, const TermId *terms, size_t count, Postings *postings);
