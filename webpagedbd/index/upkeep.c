#include "webpagedbd/index/upkeep.h"

#include "common/base/clock.h"
#include "common/daemon/peers.h"
#include "webpagedbd/index/core/inversion.h"
#include "webpagedbd/index/fresh-words.h"
#include "webpagedbd/index/persist.h"

#include <malloc.h>

enum {
    TIDY_SLOTS = 2048,
    PLACED_AT_ONCE = 256,
    UNINVERTED_MAX = 2048, /* few enough to invert while a query waits */
    SMALL_SEGMENTS_MAX = 32,
};

/* A start follows the feeds from the last checkpoint, and a checkpoint costs a little for each page
 * of the space. So one is due after this many rows, or this fraction of a smaller space. */
enum { UNSAVED_WHEN_BUSY = 32768, UNSAVED_WHEN_QUIET = 8192, UNSAVED_FRACTION = 16 };
enum { ROWS_WORTH_A_STEP = 16 };

#define QUIET SECOND

/* What cannot wait for the end of a crawl; false if there is none. */
static bool keep_up(SpaceIndex *space_index)
{
    const Index *index = space_index->index;

    if (index->count - index->inverted >= UNINVERTED_MAX) {
        space_index_invert(space_index);
        return true;
    }
    return index->segments->len > SMALL_SEGMENTS_MAX + 2 * index->count / SEGMENT_SLOTS_MAX &&
           space_index_merge(space_index);
}

static bool compact(SpaceIndex *space_index, GError **error)
{
    bool compacted = index_compact(space_index->index, error);
    g_autoptr(IndexChange) change = space_index_change(space_index);

    space_index_close(space_index);
    return compacted;
}

/* One bounded step; false if there is none left. */
static bool tidy(SpaceIndex *space_index)
{
    space_index_invert(space_index);
    if (space_index_merge(space_index)) {
        space_index->unsaved += ROWS_WORTH_A_STEP;
        return true;
    }

    g_autoptr(IndexChange) change = space_index_change(space_index);
    Index *index = space_index->index;

    if ((space_index->has_purged && index_scrub(index)) ||
        norms_improve(&space_index->norms, index, TIDY_SLOTS)) {
        space_index->unsaved += ROWS_WORTH_A_STEP;
        return true;
    }
    return page_map_improve(&space_index->map, index, space_index->meanings, PLACED_AT_ONCE);
}

static bool is_saving_due(const SpaceIndex *space_index, bool is_quiet)
{
    size_t when_quiet = MIN(space_index->index->count / UNSAVED_FRACTION, UNSAVED_WHEN_QUIET);

    return directory_is_owned(space_index->directory) && !space_index->cannot_save &&
           space_index->unsaved > (is_quiet ? when_quiet : UNSAVED_WHEN_BUSY);
}

static bool scrub_vectors(SpaceIndex *space_index, GError **error)
{
    g_autoptr(IndexChange) change = space_index_change(space_index);

    return meanings_scrub(space_index->meanings, error);
}

/* The last checkpoint has the titles of the purged pages, and keeps files that have them too. So it
 * goes, whether or not the next can be written. */
static bool finish_scrubbing(SpaceIndex *space_index, Db *db, GError **error)
{
    space_index->has_purged = false;
    if (!directory_is_owned(space_index->directory))
        return true;
    space_index->unsaved += UNSAVED_WHEN_QUIET + 1;
    if (scrub_vectors(space_index, error) && space_index_save(space_index, db, error))
        return true;
    directory_drop_checkpoint(space_index->directory);
    return false;
}

static void rest(SpaceIndex *space_index)
{
    g_autoptr(IndexChange) change = space_index_change(space_index);

    fresh_words_forget();
    index_rest(space_index->index);
    landmarks_rest(&space_index->landmarks);
    meanings_rest(space_index->meanings);
    space_index->resting = true;
}

bool space_index_upkeep(SpaceIndex *space_index, Db *db, int64_t now, int64_t *pause,
                        GError **error)
{
    Index *index = space_index->index;
    int64_t next = 0;
    bool done = true;

    if (space_index->resting)
        return true;
    if (keep_up(space_index)) {
        *pause = 0;
        return true;
    }
    if (is_saving_due(space_index, false)) {
        *pause = 0;
        return space_index_save(space_index, db, error);
    }
    if (now < space_index->entry_taken + QUIET) {
        next = space_index->entry_taken + QUIET - now;
    } else if (!space_index->announced) {
        peers_wake(FILTERD); /* to make the vectors */
        space_index->announced = true;
    } else if (index_is_wasteful(index) || meanings_are_wasteful(space_index->meanings)) {
        done = compact(space_index, error);
    } else if (tidy(space_index)) {
        next = MILLISECOND; /* lets a waiting query in */
    } else if (space_index->has_purged) {
        done = finish_scrubbing(space_index, db, error);
    } else if (is_saving_due(space_index, now >= space_index->row_taken + QUIET)) {
        done = space_index_save(space_index, db, error);
    } else if (now < MAX(space_index->used, space_index->row_taken) + QUIET) {
        next = QUIET;
    } else {
        rest(space_index);
        malloc_trim(0);
        return true;
    }
    *pause = MIN(*pause, next);
    return done;
}
