/* The pages of one article, as page_body_append has joined them in one body. */
#pragma once

#include "common/extract/page.h"

typedef struct {
    char *url; /* NULL for the first, whose URL is the body's */
    const char *bytes;
    size_t size;
} BodyPart;

/* In order, and at least one. NULL, with STATUS_TOO_LARGE, past PAGE_PARTS_MAX. */
GArray *body_parts(const char *body, size_t size, GError **error);
