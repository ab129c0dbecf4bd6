/* The pages that stand for the areas of a cluster, or of the space. */
#pragma once

#include "webpagedbd/index/core/index.h"
#include "webpagedbd/index/core/ranking.h"

enum { AREAS_MAX = 64 };

/* Divides the pages in `clusters` (NULL for all) into areas, and gives for each the page that the
 * user likes best. A hit's key is its area's share of the pages. The best liked come first. */
size_t exemplars_find(Index *index, GHashTable *clusters, Hit exemplars[AREAS_MAX]);
