/* What is asked of a site. */
#pragma once

typedef enum { WANT_PAGE, WANT_LIST /* a feed or a sitemap */, WANT_ROBOTS } Want;

typedef struct {
    const char *url;
    Want want;
    const char *etag, *last_modified; /* may be NULL or empty */
    const char *cookies;              /* likewise: those of the Response that led here */
} FetchRequest;
