/* Entries' copies as the crawl reads them, and what a fetch means for a bookmark's row. */
#pragma once

#include "webpagedbd/policy/copies.h"
#include "webpagedbd/store/crawl/links.h"

/* An array of Copy: those that the links' pages may replace. */
GArray *bookmarks_copies(const Scope *scope, const CrawlLinks *links, GError **error);

/* After the links advance: gives the entries their first copy, their state and their problem. */
bool bookmarks_update(const Scope *scope, const CrawlLinks *links, GError **error);

/* Each gives an array of Copy. The first has the next few entries after `after`, by id; the
 * second has the versions before the current one, oldest first. */
GArray *copies_outdated(Db *db, Id after, GError **error);
GArray *copies_earlier(Db *db, Id entry, GError **error);

/* Has the entry's link show the advisor this snapshot. */
bool copy_relink(const Scope *scope, Id entry, uint64_t snapshot, GError **error);
