/* RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed. */
#pragma once

#include "common/base/error.h"
#include "proto/page-owned.h"

enum { FEED_SIZE_MAX = 32 << 20 };

/* Told from the start of the body, since servers give feeds any type. */
bool body_is_feed(const char *body, size_t size);

/* The first FEED_ITEMS_MAX items, in the feed's order. An item is known by its link, never by its
 * GUID. `url` and `content_type` may be NULL. What is no feed is STATUS_INVALID. */
FeedDocument *feed_read(const char *url, const char *content_type, const char *body, size_t size,
                        GError **error);
