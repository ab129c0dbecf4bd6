/* Sets of clusters, as keys of a hash table. Each holds the clusters below its members too. */
#pragma once

#include "webpagedbd/store/corpus.h"

/* `folders` is what corpus_folders gives. An unknown cluster is STATUS_NOT_FOUND. */
GHashTable *folders_below(const GArray *folders, Id cluster, GError **error);

/* Those with this folded path; or, if there are none, those whose path ends with it. */
GHashTable *folders_named(const GArray *folders, const char *path);
