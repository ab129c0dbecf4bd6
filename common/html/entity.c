#include "common/html/entity.h"

#include "common/base/embedded.h"

#include <stdint.h>
#include <stdlib.h>

extern const Embedded text_files[];

typedef struct {
    char text[12]; /* UTF-8, with a NUL */
} Entity;

/* The lines of entities.txt, which are sorted: "name; HEX [HEX]". Old names lack the ';' too. */
static void *index_lines(G_GNUC_UNUSED void *unused)
{
    GPtrArray *lines = g_ptr_array_new();

    for (const char *at = text_files[0].start; (at = strchr(at, '\n')) && *++at;)
        g_ptr_array_add(lines, (char *)at);
    return lines;
}

/* `name` ends with a space, as it does in its line. */
static int compare_with_line(const void *name, const void *line)
{
    return strncmp(name, *(const char *const *)line, strlen(name));
}

static size_t read_name(const char *text, size_t length, Entity *entity)
{
    static GOnce once = G_ONCE_INIT;
    const GPtrArray *lines = g_once(&once, index_lines, NULL);
    char name[ENTITY_MAX + 2];
    size_t size = 1;

    while (size < length && g_ascii_isalnum(text[size]))
        size++;
    /* "?a=1&copy=2" holds no copyright sign. */
    if (size == 1 || (size < length && text[size] == '='))
        return 0;
    size += size < length && text[size] == ';';
    memcpy(mempcpy(name, text + 1, size - 1), " ", 2);

    char **line = bsearch(name, lines->pdata, lines->len, sizeof *line, compare_with_line);
    char *out = entity->text;

    if (!line)
        return 0;
    for (char *at = *line + size - 1; *at == ' ';)
        out += g_unichar_to_utf8(strtoul(at, &at, 16), out);
    return size;
}

static size_t read_number(const char *text, size_t length, Entity *entity)
{
    enum { REPLACEMENT = 0xfffd, BEYOND = 0x110000 };
    /* The numbers 128 to 159 stand for the characters that Windows-1252 has there. */
    static const gunichar2 windows[] = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
    bool hex = length > 2 && g_ascii_tolower(text[2]) == 'x';
    size_t first = hex ? 3 : 2, at = first;
    gunichar c = 0;

    for (; at < length && (hex ? g_ascii_isxdigit(text[at]) : g_ascii_isdigit(text[at])); at++)
        c = MIN(c * (hex ? 16 : 10) + g_ascii_xdigit_value(text[at]), BEYOND);
    if (at == first)
        return 0;
    if (c > 0 && c < ' ' && !strchr("\t\r\n", (int)c))
        c = ' ';
    else if (c >= 0x80 && c < 0xa0)
        c = windows[c - 0x80];
    g_unichar_to_utf8(c && g_unichar_validate(c) ? c : REPLACEMENT, entity->text);
    return at + (at < length && text[at] == ';');
}

/* Reads the reference whose '&' is at `text`, and returns its length; 0 if it is none. */
static size_t read_reference(const char *text, size_t length, Entity *entity)
{
    *entity = (Entity){ 0 };
    length = MIN(length, ENTITY_MAX);
    if (length > 1 && text[1] == '#')
        return read_number(text, length, entity);
    return read_name(text, length, entity);
}

static bool is_plain(char c)
{
    return (guchar)c >= ' ' ? c != '&' : c == '\n' || c == '\t' || c == '\r';
}

/* The next '&' or control. It passes over eight bytes at a time. */
static const char *skip_plain(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101;

    for (uint64_t word; end - at >= (ptrdiff_t)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        if (((word - ones * ' ') | ((word ^ ones * '&') - ones)) & ~word & ones << 7)
            for (size_t i = 0; i < sizeof word; i++)
                if (!is_plain(at[i]))
                    return at + i;
    }
    while (at < end && is_plain(*at))
        at++;
    return at;
}

void entities_decode(const char *at, const char *end, bool literal, TextSink sink, void *data)
{
    while (at < end) {
        const char *stop = skip_plain(at, end);
        Entity entity;

        if (stop > at)
            sink(data, at, stop - at);
        if (stop == end)
            break;

        size_t size = *stop == '&' && !literal ? read_reference(stop, end - stop, &entity) : 0;

        if (size > 0)
            sink(data, entity.text, strlen(entity.text));
        else
            sink(data, *stop == '&' ? "&" : " ", 1);
        at = stop + MAX(size, 1);
    }
}
