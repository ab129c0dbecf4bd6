#include "webd/guard.h"

#include "common/base/utf8.h"
#include "common/url/url.h"

enum { TOKEN_DIGITS = 40 };

bool guard_host(const char *host, const char *public_url, const char *listen)
{
    if (!host || !g_regex_match_simple("^([a-z0-9_.-]+|\\[[a-f0-9:.]+\\])(:[0-9]{1,5})?\\z", host,
                                       G_REGEX_CASELESS, 0))
        return false;

    g_autofree char *name = g_ascii_strdown(host, (gssize)strcspn(host, ":"));
    g_autofree char *public_name = is_empty(public_url) ? NULL : url_host(public_url);

    return *host == '[' || g_hostname_is_ip_address(name) || host_is_within(name, "localhost") ||
           !g_strcmp0(name, public_name) || !g_strcmp0(name, listen);
}

bool guard_same_origin(const char *fetch_site, const char *origin, const char *host,
                       const char *public_url)
{
    if (fetch_site && !g_str_equal(fetch_site, "same-origin") && !g_str_equal(fetch_site, "none"))
        return false;
    if (!origin)
        return true;

    g_autofree char *public_origin = is_empty(public_url) ? NULL : url_origin(public_url);
    const char *authority = strstr(origin, "://");

    return !g_strcmp0(origin, public_origin) ||
           (authority && host && !g_ascii_strcasecmp(authority + 3, host));
}

bool guard_token(const char *text)
{
    return text && strspn(text, "0123456789abcdef") == TOKEN_DIGITS && !text[TOKEN_DIGITS];
}

bool guard_local_path(const char *path)
{
    if (!path || path[0] != '/' || path[1] == '/')
        return false;
    for (; *path; path++)
        if (!g_ascii_isgraph(*path) || *path == '\\')
            return false;
    return true;
}
