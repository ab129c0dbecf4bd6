#pragma once

#include "proto/status-owned.h"

/* From RFC 822's or RFC 3339's form, as feeds really write them; 0 for anything else. */
Instant feed_date_read(const char *text);
