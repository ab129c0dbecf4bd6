#include "common/words/tag.h"

#include <glib.h>

char *tag_key(const char *tag)
{
    if (g_str_is_ascii(tag))
        return g_ascii_strdown(tag, -1);

    g_autofree char *decomposed = g_utf8_normalize(tag, -1, G_NORMALIZE_NFKD);

    return g_utf8_casefold(decomposed, -1);
}
