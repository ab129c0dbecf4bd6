/* The URL Standard's parser, for http and https alone. GUri and curl each read some URLs unlike
 * a browser, and take several times as long. */
#pragma once

#include "common/base/span.h"

enum { HOST_MAX = 255 };

/*
 * scheme://user@host:port/path?query#fragment
 *          ^    ^   ^    ^    ^     ^        ^ end
 * An absent part starts where the next one does.
 */
typedef struct {
    char *text; /* ASCII */
    char *user, *host, *port, *path, *query, *fragment, *end;
} ParsedUrl;

/* Fills a zeroed *url, which the caller clears either way. `base` may be NULL. */
bool url_parse(ParsedUrl *url, const char *base, const char *reference);

static inline void parsed_url_clear(ParsedUrl *url)
{
    g_clear_pointer(&url->text, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParsedUrl, parsed_url_clear)

/* Writes the host's one ASCII spelling, of at most HOST_MAX bytes, and gives its end; NULL if it
 * is no host. */
char *host_parse(char *out, const char *host, const char *end);

/* Whether the text ends as an IP address does, which no domain may. */
bool host_is_numeric(const char *host, const char *end);

/* As url_holds_secret. */
bool parsed_url_holds_secret(const ParsedUrl *url);

/* Writes %XX, and gives its end. */
static inline char *percent_encode(char *out, unsigned char byte)
{
    *out++ = '%';
    *out++ = "0123456789ABCDEF"[byte >> 4];
    *out++ = "0123456789ABCDEF"[byte & 15];
    return out;
}

/* The byte of the %XX at `at`, or -1. */
static inline int percent_decode(const char *at, const char *end)
{
    if (*at != '%' || end - at < 3 || !g_ascii_isxdigit(at[1]) || !g_ascii_isxdigit(at[2]))
        return -1;
    return g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]);
}
