/* Polling feeds. A poll is a link that leaves no trail. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Has the feeds of a space that are due polled, or with 0 those of all spaces. Sets *started if
 * there are any. */
bool polls_start(Db *db, Id space, bool *started, GError **error);

/* Drops the space's waiting polls of feeds that are no longer wanted. */
bool polls_prune(Db *db, Id space, GError **error);

/* Stores what a poll has brought, and deletes its link. */
bool poll_end(const Scope *scope, const CrawlLink *link, const LinkResult *result, GError **error);
