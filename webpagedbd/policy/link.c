#include "webpagedbd/policy/link.h"

#include "common/base/clock.h"
#include "common/base/error.h"
#include "common/base/key.h"
#include "common/page/stand-in.h"
#include "common/url/url.h"

/* A discovery tries a postponed link again this often, and then goes on without it. */
enum { DISCOVERY_RETRIES = 2 };

int64_t period_adapt(int64_t period, bool changed, int64_t least, int64_t most)
{
    period = changed ? period / 2 : period + period / 2;
    return CLAMP(period, least, most);
}

static int64_t grown(int64_t first, int factor, int times, int64_t most)
{
    for (; times > 0 && first < most; times--)
        first *= factor;
    return MIN(first, most);
}

/* Sites that name their front page as every page's canonical URL are common enough. */
const char *page_address(const PageFacts *facts)
{
    return is_empty(facts->canonical) || is_front_page(facts->canonical) ? facts->url
                                                                         : facts->canonical;
}

const char secret_withheld[] =
    N_("its address, or one that it leads to, holds a password or token; retry it to send that");

bool link_withholds_secret(const CrawlLink *link)
{
    return link_is_bookmark(link) && !link->afresh && url_holds_secret(link->url);
}

bool redirect_withholds_secret(const CrawlLink *link, const char *location)
{
    if (!link_is_bookmark(link) || link->afresh || !url_holds_secret(location))
        return false;

    g_autofree char *host = url_host(location);
    g_autofree char *first = url_host(link->url);
    g_autofree char *last = url_host(link_target_url(link));

    return g_strcmp0(host, first) != 0 && g_strcmp0(host, last) != 0;
}

/* A redirect that is not followed still tells where it led. */
static const char *end_of(const CrawlLink *link, const LinkResult *result)
{
    return is_empty(result->location) ? link_target_url(link) : result->location;
}

bool result_failed_elsewhere(const CrawlLink *link, const LinkResult *result)
{
    return (result->outcome == FETCH_FAILED || result->outcome == FETCH_BLOCKED) &&
           link->purpose != FOR_FEED && end_of(link, result) != link->url &&
           left_site(link->url, end_of(link, result));
}

Key failure_place(const CrawlLink *link, const LinkResult *result)
{
    const char *end = end_of(link, result);

    /* A portal that we may not request names each visitor in its query. */
    return key_of(end, result->outcome == FETCH_BLOCKED ? strcspn(end, "?;") : strlen(end));
}

void result_meet_portal(const CrawlLink *link, LinkResult *result, bool shut)
{
    enum { PORTAL_ATTEMPTS = 8 };

    if (!shut && (link->discovery || link->attempts >= PORTAL_ATTEMPTS))
        return;
    result->outcome = FETCH_POSTPONED;
    result->behind_portal = result->for_now = true;
    result->problem =
        N_("several sites all lead to one page; does your network ask you to sign in?");
}

/* Points it at its own URL again. */
static void link_rewind(CrawlLink *link)
{
    g_free(link->site);
    link->site = url_site(link->url);
    *link->location = '\0';
    link->target = link->key;
    link->hops = 0;
}

bool link_may_follow(const CrawlLink *link, LinkResult *result)
{
    if (link->hops < REDIRECTS_MAX && url_is_web(result->location))
        return true;
    result->outcome = FETCH_FAILED;
    result->problem =
        link->hops < REDIRECTS_MAX ? "it redirects off the web" : "too many redirects";
    return false;
}

static void link_follow(CrawlLink *link, const char *location)
{
    g_free(link->site);
    g_free(link->location);
    link->site = url_site(location);
    link->location = g_strdup(location);
    link->target = url_key(location);
    link->hops++;
}

static void settle_bookmark(CrawlLink *link, const LinkResult *result, const Patience *patience)
{
    int64_t longest = MAX(12 * patience->recheck, patience->retry);

    link->afresh = false;
    link->stage = result->outcome == FETCH_PAGE ? STAGE_STORED : STAGE_FAILED;
    link->failures = result->outcome == FETCH_FAILED ? link->failures + 1 : 0;
    if (link->period == 0)
        link->period = patience->recheck;
    else if (result->outcome == FETCH_PAGE)
        link->period = period_adapt(link->period, result->changed, patience->recheck / 7, longest);
    link->delay =
        link->failures ? grown(patience->retry, 6, link->failures - 1, longest) : link->period;
}

static Stage stage_of_page(const CrawlLink *link, const LinkResult *result)
{
    if (link->purpose == FOR_SITEMAP || result->facts->kind == PAGE_SITEMAP ||
        result->facts->noindex)
        return STAGE_REJECTED;
    if (link->keep)
        return STAGE_STORED;
    return result->approved ? STAGE_APPROVED : STAGE_REJECTED;
}

static void postpone(CrawlLink *link, const LinkResult *result, const Patience *patience)
{
    /* Where its redirects have led may hold only for now, or only on this network. */
    if (link->hops > 0 && (link_is_bookmark(link) || result->behind_portal))
        link_rewind(link);
    if (link->discovery && (result->for_now || link->attempts >= DISCOVERY_RETRIES))
        link->stage = STAGE_POSTPONED;
    link->delay = grown(SECOND, 4, link->attempts, patience->retry);
    link->attempts = MIN(link->attempts + 1, G_MAXINT16);
}

void link_settle(CrawlLink *link, LinkResult *result, const Patience *patience)
{
    link->requested |= result->requested;
    link->delay = 0;
    if (result->outcome == FETCH_REDIRECT && link_may_follow(link, result)) {
        link_follow(link, result->location);
        return;
    }
    if (result->outcome == FETCH_PAGE)
        link->snapshot = result->snapshot;

    if (result->outcome == FETCH_POSTPONED)
        postpone(link, result, patience);
    else if (link_is_bookmark(link))
        settle_bookmark(link, result, patience);
    else if (result->duplicate)
        link->stage = STAGE_DUPLICATE;
    else
        link->stage = result->outcome == FETCH_PAGE ? stage_of_page(link, result) : STAGE_FAILED;
}

bool link_entry_state(const CrawlLink *link, const LinkResult *result, NodeState *state)
{
    switch (result->outcome) {
    case FETCH_PAGE:
        *state = STATE_OK;
        return true;
    case FETCH_FAILED:
        *state = STATE_DEAD;
        return link->failures >= FAILURES_UNTIL_DEAD;
    case FETCH_BLOCKED:
        *state = STATE_BLOCKED;
        return true;
    case FETCH_SKIPPED:
        *state = STATE_SKIPPED;
        return true;
    default:
        return false;
    }
}
