#include "webpagedbd/index/core/replica.h"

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

void replica_close(Replica *replica)
{
    g_clear_pointer(&replica->index, index_free);
    gauges_clear(&replica->gauges);
    atlas_clear(&replica->atlas);
    replica->stamp = (SpaceStamp){ 0 };
    replica->change = -1;
}

bool replica_is_at(const Replica *replica, const SpaceStamp *stamp)
{
    return replica->index && replica->stamp.history == stamp->history &&
           replica->stamp.change == stamp->change;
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
    const Source *reworded[FEED_BATCH];
    size_t count = 0;

    for (size_t i = 0; i < sources->count; i++)
        if (!index_update(index, &sources->items[i]))
            reworded[count++] = &sources->items[i];
    for (size_t done = 0; done < count; done += WORDS_AT_ONCE)
        if (!put_some(index, db, reworded + done, MIN(count - done, WORDS_AT_ONCE), error))
            return false;
    return true;
}

bool replica_follow(Replica *replica, Db *db, const SpaceStamp *stamp, GError **error)
{
    g_auto(Sources) sources = { 0 };

    if (replica->stamp.history != stamp->history || replica->stamp.change > stamp->change) {
        replica_close(replica);
        replica->stamp = (SpaceStamp){ .change = -1, .history = stamp->history };
    }
    if (!replica->index)
        replica->index = index_open(replica->path, error);
    if (!replica->index ||
        !corpus_changes(db, replica->space, replica->change, replica->id, FEED_BATCH, &sources,
                        error) ||
        !take(replica->index, db, &sources, error))
        return false;
    if (sources.count) {
        replica->change = sources.items[sources.count - 1].change;
        replica->id = sources.items[sources.count - 1].id;
        replica->changed = replica->used = clock_now();
        replica->resting = false;
    }
    if (sources.count < FEED_BATCH || replica->change > stamp->change)
        replica->stamp = *stamp;
    return true;
}

Index *replica_inverted(Replica *replica)
{
    if (replica->index->inverted < replica->index->count) {
        index_invert(replica->index);
        while (index_merge(replica->index, QUICK_MERGE_SLOTS)) {
        }
    }
    return replica->index;
}

/* One bounded step; false if there is none left. */
static bool tidy(Replica *replica)
{
    Index *index = replica_inverted(replica);

    return index_merge(index, SEGMENT_SLOTS_MAX) ||
           gauges_improve(&replica->gauges, index, TIDY_SLOTS) ||
           atlas_improve(&replica->atlas, index, TIDY_SLOTS);
}

bool replica_upkeep(Replica *replica, int64_t now, int64_t *pause, GError **error)
{
    Index *index = replica->index;

    if (!index || replica->resting)
        return true;
    if (index->count - index->inverted >= UNINVERTED_MAX)
        index_invert(index);
    if (now < replica->changed + QUIET) {
        *pause = MIN(*pause, replica->changed + QUIET - now);
    } else if (index_is_wasteful(index)) {
        bool compacted = index_compact(index, error);

        replica_close(replica);
        *pause = 0;
        return compacted;
    } else if (tidy(replica)) {
        *pause = MIN(*pause, MILLISECOND); /* lets a waiting query in */
    } else if (now < replica->used + QUIET) {
        *pause = MIN(*pause, QUIET);
    } else {
        index_rest(index);
        malloc_trim(0);
        replica->resting = true;
    }
    return true;
}
