/* The sketches of one space's pages, in the trash or not, by which near-duplicates are found. */
#pragma once

#include "proto/crawl-owned.h"

typedef struct {
    GArray *pages;      /* of PageSketch */
    GHashTable *places; /* by a page's id: its place in `pages`, plus 1 */
    char *cursor;       /* for CRAWL_SKETCHES */
} Sketches;

Sketches *sketches_new(void);
void sketches_free(Sketches *sketches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sketches, sketches_free)

/* Adds a page, or replaces its sketch. A sketch of 0 matches nothing. */
void sketches_set(Sketches *sketches, PageSketch page);

/* Takes in what has changed in the store since the last call. */
bool sketches_follow(Sketches *sketches, Id space, GError **error);

/* A page whose sketch is near this one, or 0. It looks at them all, so ask only about a page that
 * has passed every other test. */
Id sketches_find_near(const Sketches *sketches, uint64_t sketch);
