#include "common/url/parse.h"

#include <stdio.h>

/* The parts of a URL in which a printable character is escaped. */
enum { IN_USER = 1, IN_PATH = 2, IN_QUERY = 4, IN_FRAGMENT = 8, EVERYWHERE = 15 };

/* clang-format off */
static const unsigned char escaped[128] = {
    ['"'] = EVERYWHERE, ['<'] = EVERYWHERE, ['>'] = EVERYWHERE, ['\''] = IN_QUERY,
    ['`'] = IN_USER | IN_PATH | IN_FRAGMENT,
    ['^'] = IN_USER | IN_PATH, ['{'] = IN_USER | IN_PATH, ['}'] = IN_USER | IN_PATH,
    [':'] = IN_USER, [';'] = IN_USER, ['='] = IN_USER, ['@'] = IN_USER,
    ['['] = IN_USER, [']'] = IN_USER, ['|'] = IN_USER,
};
/* clang-format on */

typedef enum { NO_SCHEME, HTTP, HTTPS, OTHER_SCHEME } Scheme;

static char *put_escaped(char *out, const char *at, const char *end, unsigned part)
{
    for (; at < end; at++) {
        unsigned char c = (unsigned char)*at;

        if (c <= ' ' || c > '~' || escaped[c] & part)
            out = percent_encode(out, c);
        else
            *out++ = (char)c;
    }
    return out;
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static const char *find_slash(const char *at, const char *end)
{
    return span_find(at, span_find(at, end, '/'), '\\');
}

/* Moves *at past the scheme, if there is one. */
static Scheme read_scheme(const char **at)
{
    const char *start = *at;
    const char *colon = start;

    while (g_ascii_isalnum(*colon) || *colon == '+' || *colon == '-' || *colon == '.')
        colon++;
    if (*colon != ':' || !g_ascii_isalpha(*start))
        return NO_SCHEME;
    *at = colon + 1;
    if (colon - start < 4 || g_ascii_strncasecmp(start, "https", (size_t)(colon - start)) != 0)
        return OTHER_SCHEME;
    return colon - start == 4 ? HTTP : HTTPS;
}

static Scheme scheme_of(const ParsedUrl *url)
{
    return url->text[4] == 's' ? HTTPS : HTTP;
}

static char *put_user(char *out, const char *at, const char *end)
{
    const char *colon = span_find(at, end, ':');
    const char *start = out;

    out = put_escaped(out, at, colon, IN_USER);
    if (end - colon > 1) {
        *out++ = ':';
        out = put_escaped(out, colon + 1, end, IN_USER);
    }
    if (out > start)
        *out++ = '@';
    return out;
}

/* `at` is the colon, or `end`. */
static char *put_port(char *out, const char *at, const char *end, Scheme scheme)
{
    unsigned port = 0;

    if (end - at <= 1)
        return out;
    while (++at < end) {
        port = port * 10 + (unsigned)(*at - '0');
        if (!g_ascii_isdigit(*at) || port > G_MAXUINT16)
            return NULL;
    }
    return port == (scheme == HTTPS ? 443 : 80) ? out : out + sprintf(out, ":%u", port);
}

static bool put_authority(ParsedUrl *url, Scheme scheme, const char *at, const char *end)
{
    const char *sign = memrchr(at, '@', (size_t)(end - at));
    const char *host = sign ? sign + 1 : at;
    const char *colon = span_find(*host == '[' ? span_find(host, end, ']') : host, end, ':');

    url->user = stpcpy(url->text, scheme == HTTPS ? "https://" : "http://");
    url->host = sign ? put_user(url->user, at, sign) : url->user;
    url->port = host_parse(url->host, host, colon);
    url->path = url->port ? put_port(url->port, colon, end, scheme) : NULL;
    return url->path != NULL;
}

/* 1 for ".", 2 for "..", however they are spelt; else 0. */
static int count_dots(const char *at, const char *end)
{
    int dots = 0;

    for (; at < end; at += *at == '.' ? 1 : 3) {
        if (++dots > 2 || (*at != '.' && percent_decode(at, end) != '.'))
            return 0;
    }
    return dots;
}

/* Back to just after the path's last slash. */
static char *drop_name(char *out)
{
    while (out[-1] != '/')
        out--;
    return out;
}

/* Adds relative segments to the path from `path` to `out`, which ends in a slash. */
static char *put_segments(const char *path, char *out, const char *at, const char *end)
{
    while (at < end) {
        const char *stop = at;

        while (stop < end && !is_slash(*stop))
            stop++;

        int dots = count_dots(at, stop);

        if (dots == 2 && out > path + 1) {
            out = drop_name(out - 1);
        } else if (dots == 0) {
            out = put_escaped(out, at, stop, IN_PATH);
            if (stop < end)
                *out++ = '/';
        }
        at = stop + 1;
    }
    return out;
}

/* A reference without surrounding white space, and where its last parts start. */
typedef struct {
    const char *start, *query, *fragment, *end;
} Reference;

/* `url` holds an authority, and from `base` a path and a query too. */
static void put_rest(ParsedUrl *url, const char *at, const Reference *reference)
{
    if (at < reference->query) {
        char *folder = is_slash(*at) ? url->path + 1 : drop_name(url->query);

        url->query = put_segments(url->path, folder, at + is_slash(*at), reference->query);
    }
    if (at < reference->fragment)
        url->fragment = put_escaped(url->query, reference->query, reference->fragment, IN_QUERY);
    url->end = put_escaped(url->fragment, reference->fragment, reference->end, IN_FRAGMENT);
    *url->end = '\0';
}

/* Browsers drop tabs and line breaks anywhere, which takes a *copy. */
static Reference reference_read(const char *text, char **copy)
{
    if (strpbrk(text, "\t\n\r")) {
        char *out = *copy = g_malloc0(strlen(text) + 1);

        for (; *text; text++) {
            if (!strchr("\t\n\r", *text))
                *out++ = *text;
        }
        text = *copy;
    }

    const char *end = text + strlen(text);

    while (text < end && (unsigned char)*text <= ' ')
        text++;
    while (text < end && (unsigned char)end[-1] <= ' ')
        end--;

    const char *fragment = span_find(text, end, '#');

    return (Reference){ text, span_find(text, fragment, '?'), fragment, end };
}

/* `at` is past the scheme. The text gets `spare` bytes more than it can need. */
static bool parse_absolute(ParsedUrl *url, Scheme scheme, const char *at,
                           const Reference *reference, size_t spare)
{
    if (scheme != HTTP && scheme != HTTPS)
        return false;
    while (is_slash(*at))
        at++;

    const char *path = find_slash(at, reference->query);

    url->text = g_malloc(sizeof "https:///" + HOST_MAX + 3 * (size_t)(reference->end - at) + spare);
    if (!put_authority(url, scheme, at, path))
        return false;
    *url->path = '/';
    url->query = url->fragment = url->path + 1;
    put_rest(url, path, reference);
    return true;
}

static bool parse_base(ParsedUrl *url, const char *base, size_t spare)
{
    g_autofree char *copy = NULL;
    Reference reference = reference_read(base, &copy);
    const char *at = reference.start;
    Scheme scheme = read_scheme(&at);

    return parse_absolute(url, scheme, at, &reference, spare);
}

bool url_parse(ParsedUrl *url, const char *base, const char *text)
{
    g_autofree char *copy = NULL;
    Reference reference = reference_read(text, &copy);
    const char *at = reference.start;
    Scheme scheme = read_scheme(&at);
    bool has_host = is_slash(at[0]) && is_slash(at[1]);

    if (scheme == OTHER_SCHEME)
        return false;
    if (base && (scheme == NO_SCHEME || !has_host) &&
        parse_base(url, base, 3 * (size_t)(reference.end - at))) {
        if (scheme == NO_SCHEME)
            scheme = scheme_of(url);
        if (scheme == scheme_of(url) && !has_host) {
            put_rest(url, at, &reference);
            return true;
        }
    }
    parsed_url_clear(url);
    return parse_absolute(url, scheme, at, &reference, 0);
}
