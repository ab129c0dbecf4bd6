/* Keeping the versions of bookmarks that have been fetched again. */
#pragma once

#include "webpagedbd/store/spaces.h"

/* Before the links advance: keeps a changed text as a new version, and sets result->changed.
 * Takes back a copy that has turned out to be a stand-in. */
bool bookmarks_compare(const Scope *scope, const GArray *copies, GError **error);
