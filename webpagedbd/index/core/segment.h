/* The inverted index of a run of slots: for each word, the pages that hold it. Immutable. */
#pragma once

#include "webpagedbd/index/core/term.h"

#include <stdbool.h>

/* Larger ones would answer a little sooner, and hold up queries for longer while they are made. */
enum { SEGMENT_SLOTS_MAX = 8192 };

typedef struct __attribute__((packed)) {
    uint16_t place; /* a slot, counted from the segment's first */
    uint8_t level;
} Posting;

typedef struct {
    uint32_t first, slots;
    size_t term_count, posting_count;
    TermId *terms; /* ascending; the start of the one block that holds all three */
    uint32_t *starts;
    Posting *postings;
    bool mapped;
} Segment;

typedef struct {
    const Posting *items;
    size_t count;
} Postings;

/* `tally` has a zero for each TermId, and has again afterwards. */
Segment *segment_new(uint32_t first, const Vector *vectors, uint32_t slots, uint32_t *tally);
void segment_free(Segment *segment);

/* Moves a large one out of the heap, to a nameless file beside `path`, if there is room. */
void segment_spill(Segment *segment, const char *path);

/* Leaves the mapped pages to the kernel's cache. */
void segment_rest(const Segment *segment);

/* Sets postings[i] for terms[i]. Asking for many at once overlaps their cache misses. */
void segment_find(const Segment *segment, const TermId *terms, size_t count, Postings *postings);
