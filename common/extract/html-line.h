#pragma once

#include <glib.h>

/* What a piece of HTML shows, as one line of at most `limit` bytes. */
char *html_to_line(const char *html, size_t limit);
