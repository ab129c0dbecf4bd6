/* The purger's limits, which the database remembers across a backup and its restore. */
#pragma once

#include "common/base/error.h"

/* Loosens the settings to those of a restored library, unless they have been changed since, and
 * records what is then in force. Call it before any thread reads them. */
bool retention_start(GError **error);
