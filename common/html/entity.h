/* HTML5's character references, of which libxml2 before 2.14 knows a ninth. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* No reference is longer, but for a number that is padded with zeros. */
enum { ENTITY_MAX = 40 };

typedef void (*TextSink)(void *data, const char *text, size_t length);

/* Passes the text on in pieces, with controls as spaces. Its references are decoded, unless it
 * is `literal`. */
void entities_decode(const char *at, const char *end, bool literal, TextSink sink, void *data);
