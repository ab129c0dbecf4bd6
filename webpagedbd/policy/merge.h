/* What a draft does to the entry of its URL, folders and visits aside; and a duplicate to its heir.
 */
#pragma once

#include "common/base/error.h"
#include "webpagedbd/policy/entry.h"

/* Why the draft cannot be stored at all, or NULL. */
const char *draft_fault(const Draft *draft);

/* Whether an import must leave it alone. A find that Fossick took away by itself does not count. */
bool entry_was_removed(const Entry *entry);

/* Makes a new entry, or a mark, into what the draft describes. */
void entry_begin(Entry *entry, const Node *draft, unsigned flags, Instant now);
/* False where the draft's note found no room; all the rest is merged even so. */
bool entry_merge(Entry *entry, const Draft *draft, InsertMode mode, Instant now);

/* Gives the entry all that the user has put into a duplicate of it, but for its highlights. */
bool entry_absorb(Entry *entry, const Node *duplicate, Instant now, GError **error);

/* Sets the error for duplicates whose notes would pass NOTE_MAX together, and is false. */
bool notes_do_not_fit(Id page, GError **error);

/* A score that is a number. */
float score_or_zero(float score);
