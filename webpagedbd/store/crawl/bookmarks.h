/* What a fetch means for the entries that point to its URL. */
#pragma once

#include "webpagedbd/policy/copies.h"
#include "webpagedbd/store/crawl/links.h"

/* An array of Copy: those that the links' pages may replace. */
GArray *bookmarks_copies(const Scope *scope, const CrawlLinks *links, GError **error);

/* After the links advance: gives the entries their first copy, their state and their problem. */
bool bookmarks_update(const Scope *scope, const CrawlLinks *links, GError **error);
