/*
 * Tells a proxy's own failure from a site's. Where a failure does not show whose it is, the proxy
 * is probed: asked for a host that cannot exist. If it fails alike, the failure was its own.
 */
#pragma once

#include "ferretd/http/route.h"

#include <glib.h>

#define PROBE_HOST "proxy-check.invalid"

/* How a request ended. */
typedef struct {
    ProxyMode mode;
    int result;                        /* curl's */
    int status, connect_status;        /* each 0 without an answer */
    const char *server, *proxy_status; /* headers, or NULL */
    bool squid_error;                  /* whether it has the header X-Squid-Error */
    const GString *body;
} RequestEnd;

typedef enum { BY_SITE, BY_PROXY, BY_EITHER } Responder;

Responder ending_responder(const RequestEnd *ending);

bool ending_is_like(const RequestEnd *ending, const RequestEnd *probe);
