/* Carries results and the sites' news to the store, in batches. */
#include "common/base/metrics.h"
#include "common/daemon/peers.h"
#include "ferretd/ferret.h"

METRIC(fetched_pages_total, "Pages and feeds that were fetched, or found unchanged.");
METRIC(fetch_redirects_total, "Links that led on to another address.");
METRIC(fetch_failures_total, "Links that failed by the page's or the site's fault.");
METRIC(fetch_postponed_total, "Links that were put off.");
METRIC(fetch_blocked_total, "Links that robots.txt, the address guard or the site barred.");
METRIC(fetch_skipped_total, "Links to files that are too large, or of another type.");
METRIC(unstored_results, "Results that wait to be read or stored.");

static Metric *const outcome_metrics[] = {
    [FETCH_PAGE] = &fetched_pages_total,      [FETCH_FEED] = &fetched_pages_total,
    [FETCH_UNCHANGED] = &fetched_pages_total, [FETCH_REDIRECT] = &fetch_redirects_total,
    [FETCH_FAILED] = &fetch_failures_total,   [FETCH_POSTPONED] = &fetch_postponed_total,
    [FETCH_BLOCKED] = &fetch_blocked_total,   [FETCH_SKIPPED] = &fetch_skipped_total,
};

/* While more results are on their way, a batch waits this long for them, or until it is full. */
#define GATHERING (150 * MILLISECOND)
enum { BATCH_FULL = 256, BATCH_MOST = 512, BATCH_BYTES = 12 << 20, ATTEMPTS_MAX = 3 };

struct Courier {
    Ferret *ferret;
    Worker *worker;
    /* A second courier, so that the store has work while one call waits for the disk. It takes
     * only full batches, and no news, whose order matters. NULL in the deputy itself. */
    Courier *deputy;
    int64_t waiting_since; /* 0 if nothing is known to wait; under the lock */

    /* The batch, which stays until it is stored. */
    GPtrArray *jobs;
    GPtrArray *sites;
    StoreArgs reports; /* one for each of those sites */
    int64_t made;
    unsigned refusals; /* in a row */
};

static bool batch_is_ready(const Ferret *ferret)
{
    return ferret->results.length >= BATCH_FULL || ferret->requesting + ferret->reading == 0;
}

void courier_wake(Ferret *ferret)
{
    Courier *courier = ferret->courier;

    if (!courier || (courier->waiting_since && !batch_is_ready(ferret)))
        return;
    if (courier->jobs->len > 0 && ferret->results.length >= BATCH_FULL)
        worker_wake(courier->deputy->worker);
    if (!courier->waiting_since)
        courier->waiting_since = clock_now();
    worker_wake(courier->worker);
}

/* False where some had to wait for the next batch. */
static bool gather_news(Courier *courier, int64_t now, size_t *bytes)
{
    const GPtrArray *sites = courier->ferret->sites;

    courier->made = now;
    for (unsigned i = 0; i < sites->len; i++) {
        Site *site = sites->pdata[i];

        if (!site->has_news)
            continue;
        if (*bytes >= BATCH_BYTES)
            return false;
        *bytes += xdr_sizeof(XDR_CODEC(SiteReport), &site->news);
        site_report(site, now, APPEND(&courier->reports, sites));
        g_ptr_array_add(courier->sites, site);
    }
    return true;
}

static void gather_results(Courier *courier, size_t bytes)
{
    GQueue *results = &courier->ferret->results;

    while (results->length > 0 && courier->jobs->len < BATCH_MOST && bytes < BATCH_BYTES) {
        Job *job = g_queue_pop_head(results);

        bytes += job->weight;
        g_ptr_array_add(courier->jobs, job);
    }
}

static void gather(Courier *courier, int64_t *pause)
{
    Ferret *ferret = courier->ferret;
    FERRET_LOCKED(ferret);
    int64_t now = clock_now();
    size_t bytes = 0;

    unstored_results.value = (int64_t)ferret->unstored;
    if (!courier->deputy && ferret->results.length >= BATCH_FULL)
        gather_results(courier, 0);
    if (!courier->waiting_since)
        return;
    if (!batch_is_ready(ferret) && now < courier->waiting_since + GATHERING) {
        *pause = courier->waiting_since + GATHERING - now;
        return;
    }

    bool all = gather_news(courier, now, &bytes);

    gather_results(courier, bytes);
    if (all && ferret->results.length == 0)
        courier->waiting_since = 0;
}

static void note_stale(Ferret *ferret, const StoreReply *reply)
{
    FOR_EACH(lease, reply, stale) {
        for (unsigned i = 0; i < ferret->sites->len; i++) {
            Site *site = ferret->sites->pdata[i];

            if (site->lease == *lease)
                site_leave(site);
        }
    }
}

/* A site that is leaving has to be stored in full before it can be given back. */
static void follow_up(Ferret *ferret, Site *site)
{
    if (site->has_news)
        courier_wake(ferret);
    else if (site->leaving && site_is_idle(site))
        intake_wake(ferret, false);
}

/* Lets go of the reports, and of the first `count` jobs. */
static void finish(Courier *courier, unsigned count, const StoreReply *reply)
{
    Ferret *ferret = courier->ferret;
    FERRET_LOCKED(ferret);

    note_stale(ferret, reply);
    for (unsigned i = 0; i < count; i++) {
        Job *job = courier->jobs->pdata[i];
        Site *site = job->site;

        outcome_metrics[job->result.outcome]->value++;
        ferret->unstored--;
        ferret->unstored_bytes -= job->weight;
        site_forget(job);
        follow_up(ferret, site);
    }
    for (unsigned i = 0; i < courier->sites->len; i++) {
        site_reported(courier->sites->pdata[i], &VAL(&courier->reports, sites)[i], courier->made);
        follow_up(ferret, courier->sites->pdata[i]);
    }
    g_ptr_array_remove_range(courier->jobs, 0, count);
    g_ptr_array_set_size(courier->sites, 0);
    StoreArgs_clear(&courier->reports);
    fetcher_wake(ferret);
    g_cond_broadcast(&ferret->changed);
}

static bool is_outage(const GError *error)
{
    StatusCode code = error_code(error);

    return code == STATUS_UNAVAILABLE || code == STATUS_BUSY || code == STATUS_TIMED_OUT;
}

/* A result that the store cannot take must cost only itself: the rest of its batch goes one by
 * one, and the culprit goes without its page or, failing that, not at all. */
static void isolate(Courier *courier, const GError *cause)
{
    courier->refusals++;
    if (courier->refusals == ATTEMPTS_MAX && courier->jobs->len > 0) {
        g_autofree char *problem = g_strdup_printf(_("it could not be stored: %s"), cause->message);

        job_settle(courier->jobs->pdata[0], FETCH_SKIPPED, problem);
    } else if (courier->refusals > ATTEMPTS_MAX) {
        finish(courier, MIN(courier->jobs->len, 1), &(StoreReply){ 0 });
        courier->refusals = courier->jobs->len > 0;
    }
}

/* The next hop of a redirect may fall to another ferret, so its cookies go through the store. */
static bool keep_cookies(const Courier *courier, unsigned count, GError **error)
{
    g_auto(CookieJars) args = { 0 };
    g_auto(Done) reply = { 0 };

    for (unsigned i = 0; i < count; i++) {
        const Job *job = courier->jobs->pdata[i];

        if (job->result.outcome == FETCH_REDIRECT && job->cookies)
            *APPEND(&args, jars) =
                (CookieJar){ job->result.lease, job->result.link, g_strdup(job->cookies) };
    }
    return LEN(&args, jars) == 0 ||
           rpc_call(peer_crawl(), crawl_keep_cookies_1, &args, &reply, error);
}

static bool deliver(Courier *courier, GError **error)
{
    unsigned count = MIN(courier->jobs->len, courier->refusals ? 1 : BATCH_MOST);
    g_autofree Fetched *results = g_new(Fetched, count);
    StoreArgs args = courier->reports;
    g_auto(StoreReply) reply = { 0 };
    GError *cause = NULL;

    for (unsigned i = 0; i < count; i++)
        results[i] = ((Job *)courier->jobs->pdata[i])->result;
    SET(&args, results, results, count);
    if (!keep_cookies(courier, count, &cause) ||
        !rpc_call(peer_crawl(), crawl_store_1, &args, &reply, &cause)) {
        if (!is_outage(cause))
            isolate(courier, cause);
        g_propagate_error(error, cause);
        return false;
    }
    finish(courier, count, &reply);
    courier->refusals = courier->jobs->len > 0;
    return true;
}

static bool has_batch(const Courier *courier)
{
    return courier->jobs->len + courier->sites->len > 0;
}

static bool step(void *data, int64_t *pause, GError **error)
{
    Courier *courier = data;

    if (!has_batch(courier))
        gather(courier, pause);
    if (!has_batch(courier))
        return true;
    *pause = 0;
    return deliver(courier, error);
}

static Courier *courier_new(Ferret *ferret, Courier *deputy)
{
    Courier *courier = g_new0(Courier, 1);

    courier->ferret = ferret;
    courier->deputy = deputy;
    courier->jobs = g_ptr_array_new();
    courier->sites = g_ptr_array_new();
    courier->worker = worker_start("store", step, courier);
    return courier;
}

Courier *courier_start(Ferret *ferret)
{
    return courier_new(ferret, courier_new(ferret, NULL));
}

static void courier_free(Courier *courier)
{
    worker_stop(courier->worker);
    finish(courier, courier->jobs->len, &(StoreReply){ 0 });
    g_ptr_array_unref(courier->jobs);
    g_ptr_array_unref(courier->sites);
    g_free(courier);
}

void courier_stop(Courier *courier)
{
    Courier *deputy = courier->deputy;

    courier_free(courier);
    courier_free(deputy);
}
