/* One HTML document on its way into a Page, which an article on several pages has several of. */
#pragma once

#include "common/extract/main-text.h"
#include "proto/page-owned.h"

typedef struct {
    const char *url; /* may be NULL, as may `base` */
    char *base;
    Outline *outline;
    MainText main_text;
    uint32_t *offsets; /* of each kept block, in the Page's text */
} HtmlReading;

/* The link to the next page of the same article, or NULL. `continues` says that the document is
 * known to be a further page. */
Link *reading_next_page(const HtmlReading *reading, bool continues, Links *links);

/* Leaves out the pagers, and what each page repeats above and below its text. */
void readings_drop_repeats(HtmlReading *readings, size_t count);
