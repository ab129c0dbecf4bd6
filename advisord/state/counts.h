/* Counting by site, folder or interest, in a GHashTable with direct keys. */
#pragma once

#include <glib.h>

static inline unsigned count_at(GHashTable *counts, gconstpointer key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

/* Gives the count before. */
static inline unsigned count_one(GHashTable *counts, gpointer key)
{
    unsigned before = count_at(counts, key);

    g_hash_table_insert(counts, key, GUINT_TO_POINTER(before + 1));
    return before;
}

/* Between 0 and 1: what one more page is worth, from a site that has `own` of a folder's `all`. */
static inline float variety_factor(unsigned own, unsigned all)
{
    float excess = (float)own - 2 - (float)all / 4;

    return excess > 0 ? 1 / (1 + excess / 3) : 1;
}
