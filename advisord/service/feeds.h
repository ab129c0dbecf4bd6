/* The advisor's part in feeds: finding them, and rating their items. */
#pragma once

#include "advisord/learn/corpus.h"
#include "common/fingerprint/judge.h"

/* Has the store follow the feeds that the best-liked bookmarks announce, one for each site. */
bool feeds_follow_announced(Id space, const Corpus *corpus, GError **error);

/* Sets *pending to whether some feed has yet to be polled for the first time. */
bool feeds_unpolled(Id space, bool *pending, GError **error);

/* Rates the items that have no rating yet, or else all that wait. */
bool feeds_rate_items(Id space, uint64_t lease, const Judge *judge, bool only_new, GError **error);
