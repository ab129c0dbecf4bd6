#include "common/url/wayback.h"

#include "common/base/settings.h"

#define QUERY "/cdx/search/cdx?url="
#define CAPTURES "/web/"
#define RAW "id_/"

static int base_length(void)
{
    return (int)strlen(settings.wayback_url) - g_str_has_suffix(settings.wayback_url, "/");
}

bool is_timestamp(const char *text)
{
    return strspn(text, "0123456789") == TIMESTAMP_DIGITS;
}

/* Without matchType, a URL that ends in a star would be a pattern. */
char *wayback_query_url(const char *url)
{
    g_autofree char *escaped = g_uri_escape_string(url, NULL, FALSE);

    return g_strdup_printf("%.*s" QUERY "%s&matchType=exact&output=json&fl=timestamp,original"
                           "&filter=statuscode:200&collapse=digest&limit=-100",
                           base_length(), settings.wayback_url, escaped);
}

char *wayback_queried_url(const char *query)
{
    const char *found = strstr(query, QUERY);

    return found ? g_uri_unescape_segment(found + strlen(QUERY), strchrnul(found, '&'), NULL)
                 : NULL;
}

char *wayback_capture_url(const char *timestamp, const char *url)
{
    if (!is_timestamp(timestamp))
        return NULL;
    return g_strdup_printf("%.*s" CAPTURES "%.*s" RAW "%s", base_length(), settings.wayback_url,
                           TIMESTAMP_DIGITS, timestamp, url);
}

char *wayback_view_url(const char *time, const char *url)
{
    return g_strdup_printf("%.*s" CAPTURES "%s/%s", base_length(), settings.wayback_url, time, url);
}

bool wayback_serves(const char *url)
{
    return strncmp(url, settings.wayback_url, base_length()) == 0 && url[base_length()] == '/';
}

const char *wayback_original(const char *url)
{
    const char *timestamp, *original;

    return wayback_capture_parts(url, &timestamp, &original) && wayback_serves(url) ? original
                                                                                    : url;
}

bool wayback_capture_parts(const char *capture, const char **timestamp, const char **url)
{
    const char *found = strstr(capture, CAPTURES);

    *timestamp = found ? found + strlen(CAPTURES) : "";
    if (!is_timestamp(*timestamp) || !g_str_has_prefix(*timestamp + TIMESTAMP_DIGITS, RAW))
        return false;
    *url = *timestamp + TIMESTAMP_DIGITS + strlen(RAW);
    return true;
}
