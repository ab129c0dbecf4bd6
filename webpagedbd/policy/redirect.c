#include "webpagedbd/policy/redirect.h"

#include "common/url/url.h"

/* A bookmark's link sends no secret that a redirect brings from another host, as an email's click
 * counter does. A host may have back the secrets that it hands out itself. */
static bool withholds_secret(const CrawlLink *link, const char *location)
{
    if (!link_is_bookmark(link) || link->afresh || !url_holds_secret(location))
        return false;

    g_autofree char *host = url_host(location);
    g_autofree char *first = url_host(link->url);
    g_autofree char *last = url_host(link_target_url(link));

    return g_strcmp0(host, first) != 0 && g_strcmp0(host, last) != 0;
}

void redirect_vet(CrawlLink *link, bool ruled_out, const Destination *destination)
{
    LinkResult *result = &link->result;

    if (ruled_out) {
        link_refuse(link, FETCH_SKIPPED, "it redirects to an excluded site");
    } else if (withholds_secret(link, result->location)) {
        link_refuse(link, FETCH_BLOCKED, secret_withheld);
    } else if (destination->known || destination->off_site) {
        result->outcome = FETCH_SKIPPED;
        result->duplicate = destination->known;
    } else if (destination->far_off) {
        result->outcome = FETCH_POSTPONED;
        result->beyond_discovery = true;
    }
}
