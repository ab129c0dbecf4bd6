/* White space as a browser shows it. */
#pragma once

#include <glib.h>

/* Appends valid UTF-8, with one space for each run of white space, and none at a line's start. */
void append_collapsed(GString *out, const char *text, size_t length);

/* Takes the white space off the end, but leaves `keep` bytes. */
void trim_end(GString *text, size_t keep);

/* One trimmed line of at most `limit` bytes. NULL gives "". */
char *one_line(const char *text, size_t limit);
