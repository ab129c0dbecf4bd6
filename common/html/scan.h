/*
 * Where the parts of markup end, by the HTML Standard. libxml2 follows it only from 2.14. Each
 * function reads from `at` up to `end`, and returns NULL if the part does not end before that.
 */
#pragma once

#include "common/base/span.h"

/* `at` is the first byte of a tag's name. This one returns `end` instead of NULL. */
const char *html_name_end(const char *at, const char *end);

/* Within a tag: the end of the next attribute. If the tag has no more, `name` is empty, and the
 * result is the end of the tag; `value` is then the '/' of a tag that closes itself, or empty. */
const char *html_attribute_end(const char *at, const char *end, Span *name, Span *value);

/* `at` is the '<' of a comment, or of a doctype or the like, which browsers take for one. */
const char *html_comment_end(const char *at, const char *end);

/* `at` is in an element that holds no markup, such as a script. Returns the '<' of its end tag. */
const char *html_raw_text_end(const char *at, const char *end, const char *name);
