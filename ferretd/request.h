/* HTTP requests on libcurl's multi interface, within the limits that the settings give. */
#pragma once

#include "ferretd/response.h"

typedef enum { WANT_PAGE, WANT_LIST /* a feed or a sitemap */, WANT_ROBOTS } Want;

typedef struct {
    const char *url;
    Want want;
    const char *etag, *last_modified; /* may be NULL or empty */
    const char *cookies;              /* likewise: those of the Response that led here */
} Request;

/* It belongs to one thread, bar requests_wake. */
typedef struct Requests Requests;
typedef struct Transfer Transfer;

Requests *requests_new(void);
/* None may be open. */
void requests_free(Requests *requests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Requests, requests_free)

Transfer *requests_start(Requests *requests, const Request *request, void *owner);
void requests_cancel(Requests *requests, Transfer *transfer);

/* Moves all along, and waits up to `patience` where none has ended. */
void requests_run(Requests *requests, int64_t patience);
void requests_wake(Requests *requests);

/* The owner of a request that has ended, whose zeroed *response it fills; or NULL. */
void *requests_collect(Requests *requests, Response *response);
