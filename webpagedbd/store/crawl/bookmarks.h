/* What a fetch means for the entries that point to its URL. */
#pragma once

#include "webpagedbd/policy/copies.h"
#include "webpagedbd/store/crawl/links.h"

/* An array of Copy: those that the pages in `results` may replace. */
GArray *bookmarks_copies(const Scope *scope, const GPtrArray *links, GHashTable *results,
                         GError **error);

/* After the links are settled: gives the entries their first copy, their state and their problem.
 */
bool bookmarks_update(const Scope *scope, const GPtrArray *links, GHashTable *results,
                      GError **error);
