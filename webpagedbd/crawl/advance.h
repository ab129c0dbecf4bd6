/* Applies results to their links, and to the bookmarks, finds and discoveries behind them. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Who should hear of it, once the transaction has committed. */
typedef struct {
    bool waiting, approved, changed;
} Settled;

/* A table of LinkResult, by their `link`, which owns them. */
GHashTable *results_new(void);
LinkResult *results_add(GHashTable *results, const LinkResult *result);

/* Gives each result that has a snapshot but no facts those of the snapshot, which `pages` then
 * holds. A result whose snapshot the purger has taken is dropped, so its link goes on waiting. */
bool results_recall(Db *db, GHashTable *results, SnapshotList *pages, GError **error);

/* In a transaction. `links` are those that the results are for, as they were read earlier.
 * Any that no longer wait, once their spaces are held, are passed over. */
bool settle(Db *db, const CrawlLinks *links, GHashTable *results, Settled *settled, GError **error);
