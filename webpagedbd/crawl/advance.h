/* Applies results to their links, and to the bookmarks, finds and discoveries behind them. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* What to announce once the transaction has committed. */
typedef struct {
    bool waiting, approved, changed;
} CrawlNews;

/* In a transaction, for links that were read earlier and have their results. Any that no longer
 * wait, once their spaces are held, are passed over. */
bool advance_links(Db *db, CrawlLinks *links, CrawlNews *news, GError **error);
