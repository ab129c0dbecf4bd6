/* A piece of a text, which need not end with a NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *start, *end;
} Span;

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.start);
}

/* Both ignore the case of ASCII letters. */
static inline bool spans_equal(Span a, Span b)
{
    return span_length(a) == span_length(b) &&
           g_ascii_strncasecmp(a.start, b.start, span_length(a)) == 0;
}

static inline bool span_is(Span span, const char *word)
{
    return spans_equal(span, (Span){ word, word + strlen(word) });
}

/* The first `c`, or `end`. */
static inline const char *span_find(const char *at, const char *end, char c)
{
    const char *found = memchr(at, c, (size_t)(end - at));

    return found ? found : end;
}
