/* Which entries are in which clusters. The caller keeps the entries' `unfiled` true to it. */
#pragma once

#include "webpagedbd/store/spaces.h"

/* Rows: entry, cluster, score, fingerprint, whether it is the entry's only one. */
bool placements_add(const Scope *scope, const DbBatch *placements, GError **error);
/* Rows: entry, cluster, score. */
bool placements_rescore(const Scope *scope, const DbBatch *placements, GError **error);
/* Takes an array of Id. */
bool placements_forget(const Scope *scope, const GArray *entries, GError **error);
