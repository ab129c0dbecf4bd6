/* The reader of each format, for page.c. */
#pragma once

#include "common/page/packed.h"

/* An HTML document, in valid UTF-8. `url` may be NULL for the first of several. */
typedef struct {
    const char *url;
    char *html;
    size_t length;
} HtmlPart;

/* Each fills a new page from valid UTF-8. */
bool page_read_html(Page *page, const HtmlPart *parts, size_t count, GError **error);
void page_read_plain(Page *page, const char *text, size_t length);

bool page_read_pdf(Page *page, const char *body, size_t size, GError **error);
