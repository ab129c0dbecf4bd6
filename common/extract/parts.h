/* The pages of one article, as page_body_append has joined them in one body. */
#pragma once

#include "common/page/packed.h"

/* Adds the next page of an article, fetched from `url`, to the HTML of those before it. page_read
 * gives one Page for them all, with the facts of the first and the LINK_NEXT_PAGE of the last. */
void page_body_append(GString *body, const char *url, const char *next, size_t size);

typedef struct {
    char *url; /* NULL for the first, whose URL is the body's */
    const char *bytes;
    size_t size;
} BodyPart;

/* In order, and at least one. NULL, with STATUS_TOO_LARGE, past PAGE_PARTS_MAX. */
GArray *body_parts(const char *body, size_t size, GError **error);
