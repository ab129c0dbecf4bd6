/* The events that reading markup gives, and its limits. */
#pragma once

#include "common/base/error.h"

enum {
    HTML_DEPTH_MAX = 1024,    /* a deeper element becomes its parent's sibling */
    HTML_ATTRIBUTES_MAX = 64, /* of one tag; the rest are dropped */
    HTML_TAGS_MAX = 2000000,  /* in a document that is not a stream */
    HTML_TAG_MAX = 32 << 20   /* bytes of one tag, comment or script in a stream */
};

/* Names are in lower case, references are decoded, and every start gets its end. Text may come
 * in pieces. Comments, and what is inside scripts, styles and frames, are left out. An <html>,
 * <head> or <body> arrives only where the markup has one. */
typedef struct {
    void (*start)(void *data, const char *name, const char **attributes);
    void (*end)(void *data, const char *name);
    void (*text)(void *data, const char *text, size_t length);
    /* Both lists end with NULL, and no list means all. Any other markup arrives as text, as in
     * a note that speaks of <script>. Any other attribute is dropped, which saves time. */
    const char *const *only_tags;
    const char *const *only_attributes;
    /* XML, with the same lenience: CDATA is text, no name is special, and no DTD is read. */
    bool xml;
    /* May be NULL. The whole content of a <script>, as written, between its start and its end. */
    void (*script)(void *data, const char *text, size_t length);
} HtmlHandler;

/* Names are short, and most differ at once, so this beats a call to strcmp. */
static inline bool same_name(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}
