/* The table `landings`: where links have lately ended without a sure page. It shows the portals. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Records the places of the results that may be a portal's. */
bool portals_record(const Scope *scope, const CrawlLinks *links, GError **error);

/* The `portals` and `shut` of portal_postpone. */
GArray *portals_find(const Scope *scope, bool *shut, GError **error);

/* The first bookmarks to reach a portal ended there before it could be told. They wait again. */
bool portals_retry_first(Scope *scope, const GArray *portals, GError **error);
