#include "common/html/spacing.h"

#include <stdbool.h>
#include <stdint.h>

enum { STRIDE = 16 };

typedef guchar Bytes __attribute__((vector_size(STRIDE)));

/* Whether a stride can be copied as it is: it has no control, no 0xc2, and no space that is
 * followed by more white space. It reads one byte more. */
static bool is_settled(const char *at)
{
    Bytes these, next;
    uint64_t halves[2];

    memcpy(&these, at, STRIDE);
    memcpy(&next, at + 1, STRIDE);
    these = (Bytes)((these < ' ') | (these == 0xc2) |
                    ((these == ' ') & ((next <= ' ') | (next == 0xc2))));
    memcpy(halves, &these, STRIDE);
    return !(halves[0] | halves[1]);
}

void append_collapsed(GString *out, const char *text, size_t length)
{
    size_t used = out->len;
    bool after_space = used == 0 || (guchar)out->str[used - 1] <= ' ';
    const char *at = text, *end = text + length;

    /* Half of a page's pieces of text are the indentation of its tags. */
    while (after_space && at < end && (guchar)*at <= ' ')
        at++;
    if (at == end)
        return;
    if (used + length >= out->allocated_len)
        g_string_set_size(out, used + length);

    char *to = out->str + used;

    for (; at < end; at++) {
        if (!after_space)
            for (; end - at > STRIDE && is_settled(at); at += STRIDE)
                to = mempcpy(to, at, STRIDE);

        guchar c = *at;

        /* A no-break space is a space, and a soft hyphen is nothing. */
        if (G_UNLIKELY(c == 0xc2) && (at[1] == '\xa0' || at[1] == '\xad')) {
            if (*++at == '\xad')
                continue;
            c = ' ';
        }

        bool space = c <= ' ';

        *to = (char)MAX(c, ' ');
        to += !(space & after_space);
        after_space = space;
    }
    *to = '\0';
    out->len = to - out->str;
}

void trim_end(GString *text, size_t keep)
{
    size_t length = text->len;

    while (length > keep && (guchar)text->str[length - 1] <= ' ')
        length--;
    text->str[text->len = length] = '\0';
}

char *one_line(const char *text, size_t limit)
{
    GString *line = g_string_new(NULL);

    if (text)
        append_collapsed(line, text, strlen(text));
    if (line->len > limit)
        g_string_truncate(line,
                          g_utf8_find_prev_char(line->str, line->str + limit + 1) - line->str);
    trim_end(line, 0);
    return g_string_free(line, FALSE);
}
