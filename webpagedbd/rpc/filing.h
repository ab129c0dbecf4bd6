/* The procedures that put pages into other folders. */
#pragma once

#include "webpagedbd/store/entries.h"

/* Fills `clusters` with those that the FolderNames mean, and creates what is missing. */
bool clusters_named(const Scope *scope, char *const *names, size_t count, Id *clusters,
                    GError **error);
