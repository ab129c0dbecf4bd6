/* Bodies as servers compress them. */
#pragma once

#include <glib.h>

/* `how` is gzip, zlib, raw (deflate), flushed (gzip that is never finished), br or zstd. */
GString *packed_as(const char *how, const char *bytes, size_t size);
