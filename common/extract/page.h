/* Reading a body into a Page. */
#pragma once

#include "common/page/packed.h"

/* A larger body is refused, and a longer text is cut. */
enum { PAGE_BODY_MAX = 32 << 20, PAGE_TEXT_MAX = 24 << 20 };

/* HTML, plain text, PDF or an XML sitemap. `url` and `content_type` may be NULL. Another type is
 * STATUS_INVALID, and a body past the reader's limits STATUS_TOO_LARGE. */
Page *page_read(const char *url, const char *content_type, const char *body, size_t size,
                GError **error);

/* The most pages of one article that a body may hold. */
enum { PAGE_PARTS_MAX = 20 };

/* Adds the next page of an article, fetched from `url`, to the HTML of those before it. page_read
 * gives one Page for them all, with the facts of the first and the LINK_NEXT_PAGE of the last. */
void page_body_append(GString *body, const char *url, const char *next, size_t size);

/* Whether page_read may take a body of this type, which may be NULL. */
bool page_type_is_readable(const char *content_type);

/* One word, such as "article" or "bot-check". */
const char *page_kind_name(PageKind kind);
