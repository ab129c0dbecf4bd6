/* What becomes of a link after each result, and when it is due again. Plain functions. */
#pragma once

#include "common/base/utf8.h"
#include "proto/crawl-owned.h"

#include <stdbool.h>

enum { FAILURES_UNTIL_DEAD = 3, REDIRECTS_MAX = 10 };

/* A row of `links`, which schema/004-crawl.sql explains. */
typedef struct {
    uint64_t id;
    Id space;
    Key key, target;
    char *url, *location, *site;
    int hops;
    Purpose purpose;
    Stage stage, stage_before;
    bool named, afresh, keep, requested;
    int attempts, failures;
    int64_t period;
    int64_t delay; /* from now until it is due; not read back */
    Id discovery, cluster, entry;
    unsigned fingerprint;
    uint64_t snapshot;
} CrawlLink;

/* A fetch, or the lookup cache's answer in its place. It borrows what it points to. */
typedef struct {
    uint64_t link;
    Outcome outcome; /* FETCH_PAGE wherever there is a snapshot */
    bool requested, approved;
    bool changed;        /* the page's text, since the link was last fetched */
    bool duplicate;      /* it leads to a page that the space has under another URL */
    bool for_now;        /* with FETCH_POSTPONED: no use in trying again during this discovery */
    bool behind_portal;  /* likewise: the network's own page stands in for every site's */
    const char *problem; /* with FETCH_PAGE, why it lacks some of its parts */
    bool stand_in;       /* its page has been refused as one */
    const char *location;
    uint64_t snapshot;
    const PageFacts *facts;
    const Fetched *fetched; /* NULL unless a ferret has reported it */
} LinkResult;

typedef struct {
    int64_t retry, recheck;
} Patience;

static inline bool link_is_bookmark(const CrawlLink *link)
{
    return link->purpose == FOR_BOOKMARK || link->purpose == FOR_RECHECK;
}

static inline const char *link_target_url(const CrawlLink *link)
{
    return *link->location ? link->location : link->url;
}

static inline bool result_is_partial(const LinkResult *result)
{
    return result->outcome == FETCH_PAGE && !is_empty(result->problem);
}

/* A secret in a bookmark's URL is sent only when the user asks for that page. */
bool link_withholds_secret(const CrawlLink *link);
/* Nor is one sent that a redirect brings from another host, as an email's click counter does. A
 * host may have back the secrets that it hands out itself. */
bool redirect_withholds_secret(const CrawlLink *link, const char *location);
extern const char secret_withheld[];

/* Whether its redirect can be followed; if not, it turns the result into a failure. */
bool link_may_follow(const CrawlLink *link, LinkResult *result);

/* Moves a link on: to another stage, another target or a later time. */
void link_settle(CrawlLink *link, LinkResult *result, const Patience *patience);

/* The state that a bookmark takes from its settled link; false where it keeps the one it has. */
bool link_entry_state(const CrawlLink *link, const LinkResult *result, NodeState *state);

/* Whether it has left its site, and failed or been stopped there. */
bool result_failed_elsewhere(const CrawlLink *link, const LinkResult *result);

/* Equal for the links that have so failed at one address. */
Key failure_place(const CrawlLink *link, const LinkResult *result);

/* The link has ended where those of several other sites have: it is as if we were offline. Unless
 * the network is `shut`, that holds only for a bookmark and for some hours; else the result stands.
 */
void result_meet_portal(const CrawlLink *link, LinkResult *result, bool shut);

/* The URL under which a page that Fossick chose is filed. */
const char *page_address(const PageFacts *facts);

/* The next wait between checks: shorter after a change, longer after none. */
int64_t period_adapt(int64_t period, bool changed, int64_t least, int64_t most);
