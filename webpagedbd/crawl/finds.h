/* Turning links into finds. The transaction holds the space. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Gives each result that has a snapshot but no facts those of the snapshot, which `pages` then
 * holds. A link whose snapshot the purger has taken is removed, and so stays as it is. */
bool finds_read_facts(Db *db, CrawlLinks *links, SnapshotList *pages, GError **error);

/* Makes a find of each link's page, whose facts are in its LinkResult, and sets the link's stage
 * and entry: a page that the space has or has had under that URL is a duplicate. The caller saves
 * the links. Without `verdicts`, by key, a page is filed unscored where its link was released for.
 */
bool finds_add(const Scope *scope, const GPtrArray *links, GHashTable *verdicts, GError **error);

/* Applies verdicts to approved pages, and to those that were judged before. */
bool finds_judge(const Scope *scope, const JudgeArgs *args, GError **error);
