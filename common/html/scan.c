#include "common/html/scan.h"

/* Controls count as spaces everywhere. */
static bool is_space(char c)
{
    return (guchar)c <= ' ';
}

static bool ends_name(char c)
{
    return (guchar)c <= '>' && (is_space(c) || c == '>' || c == '/' || c == '=');
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

const char *html_name_end(const char *at, const char *end)
{
    while (at < end && !ends_name(*at))
        at++;
    return at;
}

static const char *value_end(const char *at, const char *end, Span *value)
{
    if (at < end && (*at == '"' || *at == '\'')) {
        *value = (Span){ at + 1, memchr(at + 1, *at, end - at - 1) };
        return value->end ? value->end + 1 : NULL;
    }
    for (value->start = at; at < end && *at != '>' && !is_space(*at);)
        at++;
    return value->end = at;
}

const char *html_attribute_end(const char *at, const char *end, Span *name, Span *value)
{
    const char *slash = NULL;

    for (; at < end && (is_space(*at) || *at == '/'); at++)
        slash = *at == '/' ? at : slash;
    if (at == end)
        return NULL;
    *name = *value = (Span){ at, at };
    if (*at == '>') {
        value->start = slash ? slash : at;
        return at + 1;
    }
    name->end = html_name_end(at + 1, end);
    at = skip_space(name->end, end);
    return at < end && *at == '=' ? value_end(skip_space(at + 1, end), end, value) : at;
}

const char *html_comment_end(const char *at, const char *end)
{
    bool dashed = end - at >= 4 && memcmp(at, "<!--", 4) == 0;

    for (const char *close = at; (close = memchr(close, '>', end - close)); close++)
        if (!dashed || memcmp(close - 2, "--", 2) == 0 ||
            (close - at > 6 && memcmp(close - 3, "--!", 3) == 0))
            return close + 1;
    return NULL;
}

const char *html_raw_text_end(const char *at, const char *end, const char *name)
{
    size_t length = strlen(name);

    for (; (at = memchr(at, '<', end - at)) && (size_t)(end - at) > length + 2; at++)
        if (at[1] == '/' && g_ascii_strncasecmp(at + 2, name, length) == 0 &&
            ends_name(at[length + 2]))
            return at;
    return NULL;
}
