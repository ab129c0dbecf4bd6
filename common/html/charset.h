/*
 * From bytes to valid UTF-8 without NUL or a byte-order mark. The charset is the declared one: that
 * of the mark, else of `content_type`, else of a <meta> or an XML declaration, else UTF-8. A byte
 * that is wrong in that charset becomes U+FFFD.
 */
#pragma once

#include "common/base/utf8-span.h"

#include <glib.h>

/* `content_type` and `length` may be NULL. */
char *bytes_to_utf8(const char *bytes, size_t size, const char *content_type, size_t *length);

/* Like read(2): the count of bytes that it put in `buffer`, 0 at the end, or -1 with *error. */
typedef gssize (*ByteSource)(void *source, char *buffer, size_t size, GError **error);

/* The same for a user's file, in bounded memory. The first 64 KB decide the charset. A file that
 * declares none and is not UTF-8 could be in any, and is refused. */
typedef struct Utf8Reader Utf8Reader;

Utf8Reader *utf8_reader_new(ByteSource read, void *source);
/* A ByteSource, for a Utf8Reader. A character may be split between two calls. */
gssize utf8_reader_read(void *reader, char *buffer, size_t size, GError **error);
void utf8_reader_free(Utf8Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Utf8Reader, utf8_reader_free)
