/* Has a ferret read bodies. A call may take long, so its caller holds no database connection. */
#pragma once

#include "proto/ferret-owned.h"

/* Fills a zeroed *read with a result for each body, in order. */
bool reader_read(BodyToRead *bodies, size_t count, ReadReply *read, GError **error);
