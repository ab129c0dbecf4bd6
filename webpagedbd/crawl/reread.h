#pragma once

#include "common/base/error.h"

/* Under a lease: has a ferret read again, from its body, each entry's copy that an older reader has
 * read. Where the new reading shows a stand-in, the bookmark gets its last good copy back. */
bool reread(uint64_t token, GError **error);
