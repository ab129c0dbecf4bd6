#include "common/words/alphabet.h"

#include <glib.h>
#include <unicode/ucol.h>

enum { RANK_BYTES = 6 };

static void *open_collator(G_GNUC_UNUSED void *unused)
{
    UErrorCode status = U_ZERO_ERROR;
    UCollator *opened = ucol_open("", &status);

    if (U_FAILURE(status))
        g_error("ICU has no collation: %s", u_errorName(status));
    ucol_setStrength(opened, UCOL_SECONDARY);
    return opened;
}

static const UCollator *collator(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, open_collator, NULL);
}

int alphabet_compare(const char *first, const char *second)
{
    UErrorCode status = U_ZERO_ERROR;

    return ucol_strcollUTF8(collator(), first, -1, second, -1, &status);
}

uint64_t alphabet_rank(const char *text)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharIterator characters;
    uint32_t state[2] = { 0 };
    uint8_t key[RANK_BYTES] = { 0 };
    uint64_t rank = 0;

    uiter_setUTF8(&characters, text, -1);
    ucol_nextSortKeyPart(collator(), &characters, state, key, RANK_BYTES, &status);
    for (int i = 0; i < RANK_BYTES; i++)
        rank = rank << 8 | key[i];
    return rank;
}
