/* Where a redirect may lead. */
#pragma once

#include "webpagedbd/policy/link.h"

/* What the store knows of the place that a discovery's link redirects to. */
typedef struct {
    bool known;    /* the space has the page already, or has deleted it */
    bool off_site; /* the discovery must stay on the bookmarks' hosts, and this is none of them */
    bool far_off;  /* the site has asked for a long pause */
} Destination;

/* Changes the link's result if its redirect is not to be followed.
 * `ruled_out` says that the user has excluded the new host or, for a discovery, muted it.
 * `destination` is zeroed outside a discovery. */
void redirect_vet(CrawlLink *link, bool ruled_out, const Destination *destination);
