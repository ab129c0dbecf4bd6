/* Bringing the private database to the newest major version of PostgreSQL. */
#pragma once

#include "common/base/error.h"

/*
 * Creates the cluster where there is none. Else migrates a copy of it to the newest version that is
 * installed, and keeps the former one as postgres/old-VERSION. If that fails, the former one stays
 * in use, and it is an error only that its version is gone. Only the holder of the home's lock may
 * call it, with no server running.
 */
bool upgrade_or_create(GError **error);
