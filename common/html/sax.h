/*
 * The one reader of markup, for pages, feeds and bookmark files. Its time is linear in the input,
 * and it opens no file or connection. It splits the input into tags and text (html-span.h), on
 * which the versions of libxml2 disagree, and libxml2 builds the elements from the tags
 * (html-tree.h).
 */
#pragma once

#include "common/base/error.h"
#include "common/html/charset.h"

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

/* Both take valid UTF-8, and fail with STATUS_TOO_LARGE on markup that is made to be slow. */
bool html_parse(const char *text, size_t length, const HtmlHandler *handler, void *data,
                GError **error);

/* As from a Utf8Reader. It keeps at most a few bytes for each tag. To stop early, let `read` fail.
 */
bool html_parse_stream(ByteSource read, void *source, const HtmlHandler *handler, void *data,
                       GError **error);

/* Names are short, and most differ at once, so this beats a call to strcmp. */
static inline bool same_name(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

/* Its value, from what `start` was given; NULL if the tag lacks it. */
const char *html_attribute(const char **attributes, const char *name);
