/* Undoes HTTP's Content-Encoding, as leniently as browsers do. */
#pragma once

#include <glib.h>

/* For Accept-Encoding. */
#define CONTENT_ENCODINGS "gzip, deflate, br, zstd"

/* From best to worst. */
typedef enum {
    DECODED_WHOLE,     /* or it was not compressed */
    DECODED_FLUSHED,   /* the stream lacks its end, but stops where its sender flushed it */
    DECODED_BROKEN,    /* cut short or damaged */
    DECODED_TOO_LARGE, /* past the limit */
} Decoded;

/*
 * Replaces *body with as much as can be decoded, up to `limit` bytes. `encodings` is the header's
 * value, or NULL. Unknown names, a name on a body that is plain, checksums, and bytes after the
 * compressed stream are passed over.
 */
Decoded content_decode(GString **body, const char *encodings, size_t limit);
