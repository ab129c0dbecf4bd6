#include "common/base/utf8-span.h"

#include <stdint.h>

/* How many bytes from the start are ASCII, and not NUL. */
static size_t ascii_span(const char *bytes, size_t size)
{
    const uint64_t ones = 0x0101010101010101;
    size_t at = 0;

    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if ((word | (word - ones)) & ones << 7)
            break;
    }
    while (at < size && (signed char)bytes[at] > 0)
        at++;
    return at;
}

size_t utf8_span(const char *bytes, size_t size)
{
    enum { STRETCH = 32 };
    const char *at = bytes, *end = bytes + size;

    for (const char *before = NULL; at != before;) {
        before = at += ascii_span(at, end - at);
        g_utf8_validate_len(at, MIN(end - at, STRETCH), &at);
    }
    return at - bytes;
}
