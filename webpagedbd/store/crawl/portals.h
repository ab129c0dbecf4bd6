/* Where links have lately ended without a sure page, and the portals that this shows. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

typedef struct {
    const CrawlLink *link;
    Key place;
} Landing;

typedef struct {
    GHashTable *places; /* Keys at which the links of several sites have ended */
    bool shut;          /* there is such a place, and no page has come since it appeared */
} Portals;

void portals_clear(Portals *portals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Portals, portals_clear)

bool landings_record(const Scope *scope, const GArray *landings, GError **error);
bool landings_portals(const Scope *scope, Portals *portals, GError **error);

/* The first bookmarks to end at a portal were settled before it could be told. They wait again. */
bool landings_recall_first(Scope *scope, const Portals *portals, GError **error);
