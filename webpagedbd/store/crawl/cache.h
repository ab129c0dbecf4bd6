/* Writes the lookup cache. links.h reads it, together with the links. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Begins the transaction in which cached pages are used, and keeps the purger from them. */
bool cache_begin_answers(Db *db, GError **error);

/* Remembers each whole page that a ferret has reported. */
bool cache_remember(Db *db, const CrawlLinks *links, GError **error);

/* Forgets each page that has been refused, or the cache would answer the next attempt with it. */
bool cache_forget_refused(const Scope *scope, const CrawlLinks *links, GError **error);
