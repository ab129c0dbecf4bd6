/* One link on its way through the ferret: queued at its site, requested, read, and stored. */
#pragma once

#include "common/fingerprint/judge.h"
#include "ferretd/http/response.h"
#include "ferretd/http/route.h"

typedef struct {
    Errand errand;
    char *url;           /* as it is requested; NULL if it never may be */
    char *origin;        /* likewise; its origin_name */
    char *cookies;       /* of its chain of redirects, or NULL */
    void *owner;         /* the site that queues it */
    Judge *judge;        /* NULL where no test is due */
    GPtrArray *sitemaps; /* that its origin declares, or NULL */
    bool repeated;       /* once already, since the site asked us to come back */
    Response response;
    size_t weight; /* the bytes that it counts for among those not stored */
    bool finished; /* it has its result */
    Fetched result;

    /* For an article on several pages. Its result always holds those that have come so far. */
    char *next_page;  /* to request; else NULL */
    Response article; /* the first page's, with the bodies of the others appended */
    unsigned pages;   /* requested after the first */
} Job;

/* Empties *errand. The job is finished at once if its URL must not be requested. */
Job *job_new(Errand *errand, const RouteRules *routes);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* Gives it a result without a page, in place of any other. */
void job_finish(Job *job, Outcome outcome, const char *problem);

/* Gives it a page as its result, with what the response says of that. */
void job_keep_page(Job *job, Page *page, const Response *response);
void job_keep_validators(Job *job, const Response *response);

/* Takes its response's cookies for the next request. */
void job_take_cookies(Job *job);

/* Why it must not request this URL, or NULL. */
const char *job_hazard(const Job *job, const char *url);
