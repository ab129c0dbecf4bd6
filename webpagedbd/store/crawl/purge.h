/* The purger's statements. Each function runs short transactions under the lease `token`. */
#pragma once

#include "common/pg/database.h"
#include "webpagedbd/policy/purge.h"

/* Untouched finds and the trash. Sets *any once it has purged some. */
bool purge_entries(uint64_t token, const PurgeLimits *limits, bool *any, GError **error);

/* The cache and old records, and then the snapshots and bodies that nothing uses. */
bool purge_pages(uint64_t token, const PurgeLimits *limits, GError **error);

bool purge_measure(uint64_t token, Excess *excess, GError **error);
