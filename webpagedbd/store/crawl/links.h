/* Rows of `links`: read, changed by plain functions, and written back in batches. */
#pragma once

#include "webpagedbd/policy/link.h"
#include "webpagedbd/store/spaces.h"

/* An array of CrawlLink that owns their strings. */
typedef GArray CrawlLinks;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CrawlLinks, g_array_unref)

static inline CrawlLink *link_at(const CrawlLinks *links, size_t index)
{
    return &g_array_index(links, CrawlLink, index);
}

CrawlLinks *links_new(void);

/* `ids` has one column. Those that still wait, in the order of their spaces. */
CrawlLinks *links_waiting(Db *db, const DbBatch *ids, GError **error);

/* All that are due at a site; if it is far off, also the discoveries' links that are not. */
CrawlLinks *links_of_site(Db *db, const char *site, bool far_off, GError **error);

/* `sites` has a name and a limit in each row: the next links of each, but for `held` targets. */
CrawlLinks *links_next(Db *db, const DbBatch *sites, const Key *held, size_t held_count,
                       GError **error);

/* `keys` has one column. */
CrawlLinks *links_by_key(Db *db, Id space, const DbBatch *keys, GError **error);

/* Those of a space that are waiting or approved; with `discovery`, only its own. */
CrawlLinks *links_underway(Db *db, Id space, Id discovery, GError **error);

/* Writes links of one space back, tells their sites of those that wait again, and counts
 * what has come of them for their discoveries and fingerprints. */
bool links_save(const Scope *scope, const GPtrArray *links, GError **error);
