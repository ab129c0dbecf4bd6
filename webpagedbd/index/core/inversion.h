/* Making an index's segments and their glossaries: for new slots, by merging, or anew. */
#pragma once

#include "webpagedbd/index/core/index.h"

/* Gives the newest slots their postings. Slots that are absent by then stay so. */
void index_invert(Index *index);

/* Makes one segment anew that has the title of an absent slot; false if there is none. */
bool index_scrub(Index *index);

/* Joins some segments, into one of at most `limit` slots; false if none are worth it. */
bool index_merge(Index *index, uint32_t limit);

/*
 * The same in three steps. Building takes most of the time, and works on a copy of the pages'
 * words. So the index may be read, changed and inverted meanwhile, but not merged.
 */
typedef struct SegmentDraft SegmentDraft;

/* NULL if no segments are worth it. */
SegmentDraft *segment_draft_of_merge(const Index *index, uint32_t limit);
void segment_draft_build(SegmentDraft *draft);
void segment_draft_put(SegmentDraft *draft, Index *index);

void segment_draft_free(SegmentDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SegmentDraft, segment_draft_free)
