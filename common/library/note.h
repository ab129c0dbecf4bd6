/* Several notes on one page are kept as the paragraphs of its note. */
#pragma once

#include "common/base/error.h"

/* Adds `offered` to *note, which may be NULL, unless that has its lines already. False where the
 * two would pass NOTE_MAX. */
bool note_add(char **note, const char *offered);
/* The same, with an error for the user. */
bool note_add_or_fail(char **note, const char *offered, GError **error);
