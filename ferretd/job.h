/* One errand on its way through the ferret: queued at its site, requested, read, and stored. */
#pragma once

#include "common/fingerprint/judge.h"
#include "ferretd/response.h"
#include "ferretd/route.h"

typedef struct {
    Errand errand;
    char *url;     /* as it is requested; NULL if it never may be */
    char *origin;  /* likewise; its origin_name */
    char *cookies; /* of its chain of redirects, or NULL */
    struct Site *site;
    Judge *judge;        /* NULL where no test is due */
    GPtrArray *sitemaps; /* that its origin declares, or NULL */
    bool repeated;       /* once already, since the site asked us to come back */
    Response response;
    size_t weight; /* the bytes that it counts for among those not stored */
    bool settled;  /* it has its result */
    Fetched result;

    /* For an article on several pages. Its result always holds those that have come so far. */
    char *next_page;  /* to request; else NULL */
    Response article; /* the first page's, with the bodies of the others appended */
    unsigned pages;   /* requested after the first */
} Job;

/* Empties *errand. The job is settled at once if its URL must not be requested. */
Job *job_new(Errand *errand, const RouteRules *routes);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Gives it a result without a page, in place of any other. */
void job_settle(Job *job, Outcome outcome, const char *problem);

/* Turns its response into its result. If it then has a next_page, that may be requested, and read
 * in turn. */
void job_read(Job *job);

/* Whether job_read may wait for seconds, on the resolver or a child process. */
bool job_is_slow(const Job *job);
