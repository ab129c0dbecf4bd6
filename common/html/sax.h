/*
 * The one reader of markup, for pages, feeds and bookmark files. Its time is linear in the input,
 * and it opens no file or connection. It splits the input into tags and text (scan.h), on
 * which the versions of libxml2 disagree, and libxml2 builds the elements from the tags
 * (tree.h).
 */
#pragma once

#include "common/html/charset.h"
#include "common/html/handler.h"

/* Both take valid UTF-8, and fail with STATUS_TOO_LARGE on markup that is made to be slow. */
bool html_parse(const char *text, size_t length, const HtmlHandler *handler, void *data,
                GError **error);

/* As from a Utf8Reader. It keeps at most a few bytes for each tag. To stop early, let `read` fail.
 */
bool html_parse_stream(ByteSource read, void *source, const HtmlHandler *handler, void *data,
                       GError **error);

/* Its value, from what `start` was given; NULL if the tag lacks it. */
const char *html_attribute(const char **attributes, const char *name);
