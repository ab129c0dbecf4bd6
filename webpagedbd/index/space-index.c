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

void space_index_close(SpaceIndex *held)
{
    g_clear_pointer(&held->index, index_free);
    norms_clear(&held->norms);
    page_map_clear(&held->map);
    held->stamp = (SpaceStamp){ 0 };
    held->change = -1;
}

bool space_index_is_at(const SpaceIndex *held, const SpaceStamp *stamp)
{
    return held->index && held->stamp.history == stamp->history &&
           held->stamp.change == stamp->change;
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

bool space_index_follow(SpaceIndex *held, Db *db, const SpaceStamp *stamp, GError **error)
{
    g_auto(Sources) sources = { 0 };

    if (held->stamp.history != stamp->history || held->stamp.change > stamp->change) {
        space_index_close(held);
        held->stamp = (SpaceStamp){ .change = -1, .history = stamp->history };
    }
    if (!held->index)
        held->index = index_open(held->path, error);
    if (!held->index ||
        !corpus_changes(db, held->space, held->change, held->id, FEED_BATCH, &sources, error) ||
        !take(held->index, db, &sources, error))
        return false;
    if (sources.count) {
        held->change = sources.items[sources.count - 1].change;
        held->id = sources.items[sources.count - 1].id;
        held->changed = held->used = clock_now();
        held->resting = false;
    }
    if (sources.count < FEED_BATCH || held->change > stamp->change)
        held->stamp = *stamp;
    return true;
}

Index *space_index_inverted(SpaceIndex *held)
{
    if (held->index->inverted < held->index->count) {
        index_invert(held->index);
        while (index_merge(held->index, QUICK_MERGE_SLOTS)) {
        }
    }
    return held->index;
}

/* One bounded step; false if there is none left. */
static bool tidy(SpaceIndex *held)
{
    Index *index = space_index_inverted(held);

    return index_merge(index, SEGMENT_SLOTS_MAX) ||
           norms_improve(&held->norms, index, TIDY_SLOTS) ||
           page_map_improve(&held->map, index, TIDY_SLOTS);
}

bool space_index_upkeep(SpaceIndex *held, int64_t now, int64_t *pause, GError **error)
{
    Index *index = held->index;

    if (!index || held->resting)
        return true;
    if (index->count - index->inverted >= UNINVERTED_MAX)
        index_invert(index);
    if (now < held->changed + QUIET) {
        *pause = MIN(*pause, held->changed + QUIET - now);
    } else if (index_is_wasteful(index)) {
        bool compacted = index_compact(index, error);

        space_index_close(held);
        *pause = 0;
        return compacted;
    } else if (tidy(held)) {
        *pause = MIN(*pause, MILLISECOND); /* lets a waiting query in */
    } else if (now < held->used + QUIET) {
        *pause = MIN(*pause, QUIET);
    } else {
        index_rest(index);
        malloc_trim(0);
        held->resting = true;
    }
    return true;
}
