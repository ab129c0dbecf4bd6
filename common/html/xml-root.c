#include "common/html/xml-root.h"

enum { PROLOG_MAX = 16384, NAME_SIZE = 32 };

bool xml_root_is(const char *body, size_t size, const char *const *names)
{
    const char *end = body + MIN(size, PROLOG_MAX);
    char name[NAME_SIZE];
    size_t length = 0;

    /* Passing over NULs makes UTF-16 read as ASCII. */
    for (const char *at = body; at && at < end && length == 0;) {
        if (!(at = memchr(at, '<', end - at)))
            break;
        if (end - at > 4 && memcmp(at, "<!--", 4) == 0) {
            at = memmem(at, end - at, "-->", 3);
            continue;
        }
        for (at++; at < end && length < NAME_SIZE - 1; at++) {
            if (*at == ':')
                length = 0;
            else if (g_ascii_isalnum(*at))
                name[length++] = g_ascii_tolower(*at);
            else if (*at)
                break;
        }
        name[length] = '\0';
        /* PHP prints its warnings before the document. */
        if (strcmp(name, "br") == 0 || strcmp(name, "b") == 0)
            length = 0;
    }
    return length > 0 && g_strv_contains(names, name);
}
