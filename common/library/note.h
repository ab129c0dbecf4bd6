/* Several notes on one page are kept as the paragraphs of its note. */
#pragma once

#include <stdbool.h>

/* Adds `offered` to *note, which may be NULL, unless that has its lines already. False where the
 * two would pass NOTE_MAX. */
bool note_add(char **note, const char *offered);
