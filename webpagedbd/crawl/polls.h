/* The end of a feed's poll. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Stores what the polls among the links have brought, and removes them. One that is redirected
 * stays. */
bool polls_end(const Scope *scope, CrawlLinks *links, GError **error);
