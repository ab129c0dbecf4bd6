#include "ferretd/job.h"

#include "common/base/compress.h"
#include "common/base/key.h"
#include "common/base/settings.h"
#include "common/base/utf8.h"
#include "common/extract/outline/metadata.h"
#include "common/extract/page-number.h"
#include "common/extract/page.h"
#include "common/extract/parts.h"
#include "common/extract/sitemap.h"
#include "common/feed/feed.h"
#include "common/page/stand-in.h"
#include "common/url/url.h"
#include "ferretd/origins.h"

#include <netdb.h>

/* The store decides whether a secret may be sent for a page or a feed that the user has named. */
static const char *hazard_for(const Errand *errand, const char *url)
{
    return errand->named ? url_hazard_but_secret(url) : url_hazard(url);
}

Job *job_new(Errand *errand, const RouteRules *routes)
{
    Job *job = g_new0(Job, 1);
    const char *refusal = hazard_for(errand, errand->url);

    job->errand = *errand;
    *errand = (Errand){ 0 };
    job->result.link = job->errand.link;
    if (!refusal && route_of(routes, job->errand.url).refused)
        refusal = not_public;
    if (refusal) {
        job_settle(job, FETCH_BLOCKED, refusal);
    } else {
        job->url = url_resolve(NULL, job->errand.url);
        job->origin = origin_name(job->errand.space, job->url);
    }
    return job;
}

void job_free(Job *job)
{
    Errand_clear(&job->errand);
    g_free(job->url);
    g_free(job->origin);
    g_free(job->cookies);
    g_clear_pointer(&job->judge, judge_unref);
    g_clear_pointer(&job->sitemaps, g_ptr_array_unref);
    g_free(job->next_page);
    response_clear(&job->article);
    response_clear(&job->response);
    Fetched_clear(&job->result);
    g_free(job);
}

void job_settle(Job *job, Outcome outcome, const char *problem)
{
    Fetched result = {
        .lease = job->result.lease,
        .link = job->result.link,
        .outcome = outcome,
        .requested = job->result.requested,
        .problem = utf8_clip(problem, MESSAGE_MAX),
    };

    Fetched_clear(&job->result);
    job->result = result;
    job->settled = true;
}

/* curl does not tell a name that is gone from a resolver that is out of reach. */
static bool name_is_gone(const char *url)
{
    g_autofree char *host = url_host(url);
    struct addrinfo *found = NULL;
    int result = getaddrinfo(host, NULL, NULL, &found);

    g_clear_pointer(&found, freeaddrinfo);
    return result == EAI_NONAME || result == EAI_NODATA;
}

static Outcome outcome_of_fault(const Job *job)
{
    bool online = job->response.online;

    switch (job->response.fault) {
    case FAULT_GUARD:
        return FETCH_BLOCKED;
    case FAULT_OURS:
        return FETCH_POSTPONED;
    case FAULT_NAME:
        return online || name_is_gone(job->url) ? FETCH_FAILED : FETCH_POSTPONED;
    case FAULT_SILENCE:
        return online ? FETCH_FAILED : FETCH_POSTPONED;
    case FAULT_SIZE:
    case FAULT_TYPE:
        return FETCH_SKIPPED;
    default:
        return FETCH_FAILED;
    }
}

static void read_fault(Job *job)
{
    g_autofree char *problem = response_problem(&job->response);
    Outcome outcome = outcome_of_fault(job);

    job->result.requested = outcome == FETCH_FAILED || outcome == FETCH_SKIPPED;
    if (outcome == FETCH_POSTPONED && job->response.fault == FAULT_NAME)
        job_settle(job, outcome, N_("its host name could not be looked up; is the network down?"));
    else
        job_settle(job, outcome, problem);
}

/* A jar that has been emptied stays as an empty one, so that the store forgets its cookies too. */
static void take_cookies(Job *job)
{
    if (job->response.cookies) {
        g_free(job->cookies);
        job->cookies = g_steal_pointer(&job->response.cookies);
    } else if (job->cookies) {
        *job->cookies = '\0';
    }
}

static void redirect(Job *job, const char *reference)
{
    g_autofree char *target = url_resolve(job->url, reference);
    const char *hazard = hazard_for(&job->errand, target ? target : "");

    if (hazard) {
        g_autofree char *problem = g_strdup_printf(_("its redirect is not followed: %s"), hazard);

        job_settle(job, FETCH_BLOCKED, problem);
    } else if (target && strlen(target) > URL_MAX) {
        job_settle(job, FETCH_FAILED, N_("it redirects to an address that is too long"));
    } else {
        job->result.outcome = FETCH_REDIRECT;
        job->result.location = g_steal_pointer(&target);
        take_cookies(job);
    }
}

static Page *read_body(const Job *job, GError **error)
{
    const Response *response = &job->response;

    if (job->errand.purpose == FOR_SITEMAP && status_is_success(response->status))
        return sitemap_read(job->url, response->body->str, response->body->len, error);
    return page_read(job->url, response->content_type, response->body->str, response->body->len,
                     error);
}

/* Settles the job where the page alone shows that it is a stand-in. The store knows more: where
 * the redirects began, and the earlier copy. */
static bool settle_stand_in(Job *job, const Page *page)
{
    const StandIn *stand_in = stand_in_of(job->url, page, NULL);

    if (stand_in)
        job_settle(job, stand_in->bars_the_way ? FETCH_BLOCKED : FETCH_FAILED, stand_in->problem);
    return job->settled;
}

static void read_refusal(Job *job)
{
    int status = job->response.status;
    bool barred = status == 401 || status == 402 || status == 403 || status == 451;
    g_autoptr(Page) page =
        status == 403 || status == 429 || status == 503 ? read_body(job, NULL) : NULL;
    g_autofree char *problem = response_problem(&job->response);

    if (page && page->facts.kind == PAGE_BOT_CHECK)
        settle_stand_in(job, page);
    else if (response_defers(&job->response))
        job_settle(job, FETCH_POSTPONED, problem);
    else
        job_settle(job, barred ? FETCH_BLOCKED : FETCH_FAILED, problem);
}

static void keep_validators(Job *job, const Response *response)
{
    job->result.etag = g_strdup(response->etag);
    job->result.last_modified = g_strdup(response->last_modified);
}

/* Follows a page to the feed that it announces, since that is the address that users know. */
static bool follow_to_feed(Job *job)
{
    g_autoptr(Page) page = read_body(job, NULL);

    if (!page)
        return false;
    FOR_EACH(link, &page->links, items) {
        if (link->flags & LINK_FEED) {
            redirect(job, link->url);
            return true;
        }
    }
    return settle_stand_in(job, page);
}

static void read_feed(Job *job)
{
    const GString *body = job->response.body;
    g_autoptr(GError) error = NULL;
    g_autofree FeedDocument *feed =
        feed_read(job->url, job->response.content_type, body->str, body->len, &error);

    if (feed) {
        job->result.outcome = FETCH_FEED;
        job->result.feed = *feed;
        keep_validators(job, &job->response);
    } else if (!follow_to_feed(job)) {
        job_settle(job, FETCH_FAILED, error->message);
    }
}

static void add_sitemap(Links *links, const char *base, const char *reference)
{
    g_autofree char *origin = url_origin(base);
    g_autofree char *url = url_resolve(origin, reference);

    if (!url || strlen(url) > LINK_URL_MAX || LEN(links, items) == PAGE_LINKS_MAX)
        return;
    FOR_EACH(link, links, items) {
        if (g_str_equal(link->url, url)) {
            link->flags |= LINK_SITEMAP;
            return;
        }
    }
    VAL(links, items) = g_renew(Link, VAL(links, items), LEN(links, items) + 1);
    VAL(links, items)
    [LEN(links, items)++] = (Link){
        .url = g_steal_pointer(&url),
        .anchor = g_strdup(""),
        .flags = LINK_SITEMAP | LINK_NAVIGATION,
    };
}

static void keep_page(Job *job, Page *page, const Response *response)
{
    const GString *body = response->body;
    Fetched *result = &job->result;
    size_t size;

    page->facts.noindex |= response->tags.noindex;
    FOR_EACH(link, &page->links, items)
        link->flags |= response->tags.nofollow ? LINK_NOFOLLOW : 0;
    for (unsigned i = 0; job->sitemaps && i < job->sitemaps->len; i++)
        add_sitemap(&page->links, job->url, job->sitemaps->pdata[i]);

    job_settle(job, FETCH_PAGE, NULL);
    result->approved = !page->facts.noindex && (!job->judge || judge_approves(job->judge, page));
    page_pack(page, &result->page);
    result->body_key = key_of(body->str, body->len);
    VAL(result, body) = compress_bytes(page->text, body->str, body->len, &size);
    LEN(result, body) = (u_int)size;
    keep_validators(job, response);
}

/* The next page of an article, or a redirect of that one, is requested only from the same origin.
 */
static void ask_next_page(Job *job, const char *url)
{
    g_autofree char *origin = url ? origin_name(job->errand.space, url) : NULL;

    if (g_strcmp0(origin, job->origin) == 0 && !url_hazard(url) && ++job->pages < PAGE_PARTS_MAX) {
        job->next_page = g_strdup(url);
        take_cookies(job);
    }
}

/* Only a bookmark is followed to its further pages. A page that lacks some says so, unless they
 * are past the limit. */
static void look_for_next_page(Job *job, const Page *page)
{
    bool bookmark = job->errand.purpose == FOR_BOOKMARK || job->errand.purpose == FOR_RECHECK;

    FOR_EACH(link, &page->links, items) {
        if (!(link->flags & LINK_NEXT_PAGE) || page->facts.kind != PAGE_ARTICLE)
            continue;
        if (bookmark)
            ask_next_page(job, link->url);
        if (job->next_page || !bookmark) {
            g_free(job->result.problem);
            job->result.problem = g_strdup(N_("its next page could not be fetched"));
        }
        return;
    }
}

static void read_next_page(Job *job, const char *url)
{
    const Response *next = &job->response;
    GString *body = job->article.body;

    if (response_redirects(next)) {
        g_autofree char *target = url_resolve(url, next->location);

        /* Not to a paywall, nor to the first page. */
        if (target && page_number_of(target).number == page_number_of(url).number)
            ask_next_page(job, target);
        return;
    }
    if (next->fault || next->status != 200 ||
        (int64_t)(body->len + next->body->len) > settings.page_limit_kb * 1024)
        return;

    g_autoptr(Page) part =
        page_read(url, next->content_type, next->body->str, next->body->len, NULL);

    if (!part || !has_content(part->facts.kind))
        return;
    /* Some sites answer with the first page for any number. */
    if (key_equal(&part->facts.text_key, &job->result.page.facts.text_key)) {
        g_clear_pointer(&job->result.problem, g_free);
        return;
    }
    page_body_append(body, url, next->body->str, next->body->len);

    g_autoptr(Page) whole =
        page_read(job->url, job->article.content_type, body->str, body->len, NULL);

    if (whole) {
        keep_page(job, whole, &job->article);
        look_for_next_page(job, whole);
    }
}

/* Where the page only leads on, by its markup or by a header; else NULL. */
static char *refresh_of(const Job *job, const Page *page)
{
    if (!is_empty(page->refresh))
        return g_strdup(page->refresh);
    if (page->facts.kind != PAGE_EMPTY || !job->response.refresh)
        return NULL;

    g_autofree char *target = refresh_target(job->response.refresh);

    return url_resolve(job->url, target);
}

static void read_page(Job *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Page) page = read_body(job, &error);
    g_autofree char *refresh = page ? refresh_of(job, page) : NULL;

    if (!page) {
        job_settle(job, FETCH_SKIPPED, error->message);
    } else if (refresh &&
               (!g_str_equal(refresh, job->url) || (job->response.cookies && !job->cookies))) {
        redirect(job, refresh);
    } else if (!settle_stand_in(job, page)) {
        keep_page(job, page, &job->response);
        look_for_next_page(job, page);
    }
    if (job->next_page) {
        job->article = job->response;
        job->response = (Response){ 0 };
    }
}

void job_read(Job *job)
{
    const Response *response = &job->response;
    bool conditional = !is_empty(job->errand.etag) || !is_empty(job->errand.last_modified);
    g_autofree char *next_page = g_steal_pointer(&job->next_page);

    job->result.requested = true;
    if (next_page)
        read_next_page(job, next_page);
    else if (response->fault)
        read_fault(job);
    else if (response_redirects(response))
        redirect(job, response->location);
    else if (response->status == 304 && conditional)
        job->result.outcome = FETCH_UNCHANGED;
    else if (!status_is_success(response->status) || response->status == 206)
        read_refusal(job);
    else if (job->errand.purpose == FOR_FEED)
        read_feed(job);
    else
        read_page(job);
    job->settled = true;
    response_clear(&job->response);
    if (!job->next_page)
        response_clear(&job->article);
}

bool job_is_slow(const Job *job)
{
    return job->response.fault == FAULT_NAME || g_str_has_prefix(job->response.body->str, "%PDF-");
}
