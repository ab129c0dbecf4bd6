#include "webpagedbd/index/space-index.h"

#include "common/base/clock.h"

#include <malloc.h>

enum {
    FEED_BATCH = 256,
    WORDS_AT_ONCE = 64,
    TIDY_SLOTS = 2048,
    QUICK_MERGE_SLOTS = 256, /* few enough to merge while a query waits */
    UNINVERTED_MAX = 2048,   /* and to invert */
};

#define QUIET SECOND

void space_index_close(SpaceIndex *space_index)
{
    g_clear_pointer(&space_index->index, index_free);
    norms_clear(&space_index->norms);
    page_map_clear(&space_index->map);
    space_index->stamp = (SpaceStamp){ 0 };
    space_index->change = -1;
}

bool space_index_is_at(const SpaceIndex *space_index, const SpaceStamp *stamp)
{
    return space_index->index && space_index->stamp.history == stamp->history &&
           space_index->stamp.change == stamp->change;
}

static bool put_some(Index *index, Db *db, const Source *const *sources, size_t count,
                     GError **error)
{
    uint64_t snapshots[WORDS_AT_ONCE];

    for (size_t i = 0; i < count; i++)
        snapshots[i] = sources[i]->snapshot;

    g_autoptr(Rows) parts = corpus_parts(db, snapshots, count, PART_WORDS, error);

    for (size_t i = 0; parts && i < count; i++) {
        size_t size;
        const char *words = corpus_next_words(parts, &size);

        if (!index_put(index, sources[i], words, size, error))
            return false;
    }
    return parts != NULL;
}

static bool take(Index *index, Db *db, const Sources *sources, GError **error)
{
    const Source *changed_words[FEED_BATCH];
    size_t count = 0;

    for (size_t i = 0; i < sources->count; i++)
        if (!index_update(index, &sources->items[i]))
            changed_words[count++] = &sources->items[i];
    for (size_t done = 0; done < count; done += WORDS_AT_ONCE)
        if (!put_some(index, db, changed_words + done, MIN(count - done, WORDS_AT_ONCE), error))
            return false;
    return true;
}

bool space_index_follow(SpaceIndex *space_index, Db *db, const SpaceStamp *stamp, GError **error)
{
    g_auto(Sources) sources = { 0 };

    if (space_index->stamp.history != stamp->history || space_index->stamp.change > stamp->change) {
        space_index_close(space_index);
        space_index->stamp = (SpaceStamp){ .change = -1, .history = stamp->history };
    }
    if (!space_index->index)
        space_index->index = index_open(space_index->path, error);
    if (!space_index->index ||
        !corpus_changes(db, space_index->space, space_index->change, space_index->id, FEED_BATCH,
                        &sources, error) ||
        !take(space_index->index, db, &sources, error))
        return false;
    if (sources.count) {
        space_index->change = sources.items[sources.count - 1].change;
        space_index->id = sources.items[sources.count - 1].id;
        space_index->changed = space_index->used = clock_now();
        space_index->resting = false;
    }
    if (sources.count < FEED_BATCH || space_index->change > stamp->change)
        space_index->stamp = *stamp;
    return true;
}

Index *space_index_inverted(SpaceIndex *space_index)
{
    if (space_index->index->inverted < space_index->index->count) {
        index_invert(space_index->index);
        while (index_merge(space_index->index, QUICK_MERGE_SLOTS)) {
        }
    }
    return space_index->index;
}

/* One bounded step; false if there is none left. */
static bool tidy(SpaceIndex *space_index)
{
    Index *index = space_index_inverted(space_index);

    return index_merge(index, SEGMENT_SLOTS_MAX) ||
           norms_improve(&space_index->norms, index, TIDY_SLOTS) ||
           page_map_improve(&space_index->map, index, TIDY_SLOTS);
}

bool space_index_upkeep(SpaceIndex *space_index, int64_t now, int64_t *pause, GError **error)
{
    Index *index = space_index->index;

    if (!index || space_index->resting)
        return true;
    if (index->count - index->inverted >= UNINVERTED_MAX)
        index_invert(index);
    if (now < space_index->changed + QUIET) {
        *pause = MIN(*pause, space_index->changed + QUIET - now);
    } else if (index_is_wasteful(index)) {
        bool compacted = index_compact(index, error);

        space_index_close(space_index);
        *pause = 0;
        return compacted;
    } else if (tidy(space_index)) {
        *pause = MIN(*pause, MILLISECOND); /* lets a waiting query in */
    } else if (now < space_index->used + QUIET) {
        *pause = MIN(*pause, QUIET);
    } else {
        index_rest(index);
        malloc_trim(0);
        space_index->resting = true;
    }
    return true;
}
