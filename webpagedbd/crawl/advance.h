/* Applies results to their links, and to the bookmarks, finds and discoveries behind them. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* What to announce once the transaction has committed. */
typedef struct {
    bool waiting, approved, changed;
} CrawlNews;

/* Gives each result that has a snapshot but no facts those of the snapshot, which `pages` then
 * holds. A link whose snapshot the purger has taken is removed, and so goes on waiting. Call
 * snapshots_protect first. */
bool advance_read_facts(Db *db, CrawlLinks *links, SnapshotList *pages, GError **error);

/* In a transaction, for links that were read earlier and have their results. Any that no longer
 * wait, once their spaces are held, are passed over. */
bool advance_links(Db *db, CrawlLinks *links, CrawlNews *news, GError **error);
