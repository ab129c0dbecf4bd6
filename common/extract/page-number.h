/* The page number in a URL, such as ?page=2, /page/2, /2/ or -2.html. */
#pragma once

#include "proto/page-owned.h"

typedef struct {
    Key stem;        /* of the URL without the number */
    unsigned number; /* 0 if it has none */
    bool named;      /* the URL calls it a page; else it may count posts or chapters */
} PageNumber;

/* It has none where the rest of the URL names no article, but a site's home or a series. */
PageNumber page_number_of(const char *url);

/* Of a link's text such as "2", "[2]" or "Page 2"; 0 for any other. */
unsigned page_number_in_label(const char *label);

/* The stem that the further pages have, if this is a first page without a number. */
Key page_stem_of(const char *url);

/* How many bytes the URL shares with those of all other pages of its article. */
size_t page_prefix_length(const char *url);
