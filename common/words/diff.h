/* What changed between two UTF-8 texts, in about linear time however large they are. */
#pragma once

#include <glib.h>

typedef enum { DIFF_SAME, DIFF_REMOVED, DIFF_ADDED } DiffKind;

/* Points into one of the texts. */
typedef struct {
    DiffKind kind;
    const char *text;
    size_t length;
} DiffRun;

typedef enum { DIFF_LINES, DIFF_WORDS } DiffUnit;

/* DiffRuns in reading order: without the added ones they spell `before`, and without the removed
 * ones `after`, but for the white space after a unit, which is not compared. */
GArray *diff_texts(const char *before, const char *after, DiffUnit unit);

/* The share of both texts that is in removed or added words, from 0 to 100. */
float diff_percent(const char *before, const char *after);
