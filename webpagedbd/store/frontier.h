/* How links come to wait, and stop waiting. Each runs in a transaction that holds the space. */
#pragma once

#include "proto/crawl-owned.h"
#include "webpagedbd/store/rules.h"

/* Has these entries fetched, but for those that are excluded, deleted or hazardous. With
 * `afresh` the user asks for them: the lookup cache is passed by, and a secret in a URL is sent.
 * Call news_for_ferrets after the commit. */
bool frontier_want(Db *db, Id space, const Id *entries, size_t count, bool afresh, GError **error);

/* After an exclusion, a muting or a removal: drops the waiting links that are no longer wanted. */
bool frontier_prune(Db *db, Id space, GError **error);

/* Adds an advisor's links to a discovery, as far as its budget goes. It counts them as underway. */
bool frontier_release(const Scope *scope, Discovery *discovery, const ReleaseArgs *args,
                      GError **error);

/* Has a batch of the bookmarks that are due checked again, and sets *any if there were some. */
bool frontier_recheck(Db *db, bool *any, GError **error);

/* `links` has the id of a bookmark's link and the site of its URL in each row. */
bool frontier_check_again(Db *db, const DbBatch *links, GError **error);
