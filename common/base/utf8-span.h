#pragma once

#include <glib.h>

/* How many bytes from the start are valid UTF-8 without NUL. Where most are ASCII, this is several
 * times as fast as g_utf8_validate. */
size_t utf8_span(const char *bytes, size_t size);
