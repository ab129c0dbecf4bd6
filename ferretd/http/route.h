/* Where a request may go: never into the user's own network, and through their proxy if any. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* False for loopback, private, link-local and multicast addresses, also inside IPv6 ones. */
bool address_is_public(const struct sockaddr *address);

typedef struct {
    const char *allow_hosts;                         /* as the setting */
    const char *http_proxy, *https_proxy, *no_proxy; /* each may be NULL */
} RouteRules;

/* With the variables that curl reads. */
RouteRules route_rules(const char *allow_hosts);

/* Whether a host, as url_host gives it, is such an address, or a name that only a local network
 * can resolve. */
bool host_is_private(const char *host);

typedef enum {
    PROXY_NONE,
    PROXY_RELAY,  /* a proxy reads the request and its answer: plain HTTP */
    PROXY_TUNNEL, /* a proxy only connects: HTTPS, or SOCKS */
    PROXY_MODES,
} ProxyMode;

typedef struct {
    bool refused;      /* its host alone shows that the address is not public */
    bool guarded;      /* the address that is connected to must be public */
    const char *proxy; /* or NULL */
    ProxyMode mode;
} FetchRoute;

FetchRoute route_of(const RouteRules *rules, const char *url);
