/* The URLs of the Wayback Machine, at the setting wayback_url. A timestamp is YYYYMMDDhhmmss. */
#pragma once

#include <stdbool.h>

enum { TIMESTAMP_DIGITS = 14 };

/* Whether the text begins with one. */
bool is_timestamp(const char *text);

/* Of the CDX query for the newest captures of `url` that differ and had the status 200. */
char *wayback_query_url(const char *url);
/* The URL that such a query is about, or NULL. */
char *wayback_queried_url(const char *query);

/* Of the capture that is nearest to that time, as the site sent it; NULL for a wrong timestamp. */
char *wayback_capture_url(const char *timestamp, const char *url);
/* Of the same for people to look at. `time` is the start of a timestamp, or "*" for a calendar. */
char *wayback_view_url(const char *time, const char *url);
/* Whether the URL is one of its own. */
bool wayback_serves(const char *url);

/* The part of a capture's URL that names what was captured. Any other URL stands for itself. */
const char *wayback_original(const char *url);
/* Points both into a capture's URL. False for any other. */
bool wayback_capture_parts(const char *capture, const char **timestamp, const char **url);
