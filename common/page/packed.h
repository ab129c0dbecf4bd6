/* A page as it is stored, and as it travels between the daemons. */
#pragma once

#include "common/base/error.h"
#include "proto/page-owned.h"

/* Raise it when a body would be read differently: stored pages are then read again. */
enum { READER_VERSION = 2 };

/* A larger body is refused, and a longer text is cut. */
enum { PAGE_BODY_MAX = 32 << 20, PAGE_TEXT_MAX = 24 << 20 };

/* The most pages of one article that a body may hold. */
enum { PAGE_PARTS_MAX = 20 };

/* Sketches that differ in at most this many bits belong to near-duplicates. 0 matches none. */
enum { SKETCH_NEAR_BITS = 3 };

/* Fills a zeroed *packed. */
void page_pack(const Page *page, PackedPage *packed);
/* Replaces its links. */
void page_pack_links(const Links *links, PackedPage *packed);

/* With those of the PART_ flags' parts that `packed` holds; its text is never NULL. */
Page *page_unpack(const PackedPage *packed, unsigned parts, GError **error);
