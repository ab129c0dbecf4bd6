#include "webpagedbd/index/space-index.h"

#include "common/meaning/meaning.h"
#include "webpagedbd/index/core/inversion.h"

enum { QUICK_MERGE_SLOTS = 256 }; /* few enough to merge while a query waits */

SpaceIndex *space_index_new(Id space, const char *path)
{
    SpaceIndex *space_index = g_new0(SpaceIndex, 1);
    pthread_rwlockattr_t writers_first;

    space_index->space = space;
    space_index->path = g_strdup(path);
    g_mutex_init(&space_index->following);
    g_mutex_init(&space_index->map_lock);
    pthread_rwlockattr_init(&writers_first);
    pthread_rwlockattr_setkind_np(&writers_first, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&space_index->access, &writers_first);
    pthread_rwlockattr_destroy(&writers_first);
    return space_index;
}

void space_index_close(SpaceIndex *space_index)
{
    g_clear_pointer(&space_index->index, index_free);
    g_clear_pointer(&space_index->meanings, meaning_index_free);
    g_clear_pointer(&space_index->directory, directory_free);
    norms_clear(&space_index->norms);
    landmarks_clear(&space_index->landmarks);
    page_map_clear(&space_index->map);
    space_index->closings++;
}

void space_index_free(SpaceIndex *space_index)
{
    space_index_close(space_index);
    pthread_rwlock_destroy(&space_index->access);
    g_mutex_clear(&space_index->map_lock);
    g_mutex_clear(&space_index->following);
    g_free(space_index->path);
    g_free(space_index);
}

bool space_index_can_follow(const SpaceIndex *space_index, const SpaceStamp *stamp)
{
    return space_index->meanings && !space_index->directory->damaged &&
           meanings_model(space_index->meanings) == meaning_model(NULL) &&
           space_index->stamp.history == stamp->history &&
           space_index->stamp.change <= stamp->change;
}

bool space_index_is_at(const SpaceIndex *space_index, const SpaceStamp *stamp)
{
    return space_index_can_follow(space_index, stamp) && !space_index->midway &&
           space_index->stamp.change == stamp->change &&
           space_index->stamp.vectors_change == stamp->vectors_change;
}

bool space_index_is_inverted(const SpaceIndex *space_index)
{
    return space_index->index->inverted == space_index->index->count;
}

Atlas space_index_atlas(SpaceIndex *space_index)
{
    return atlas_of(space_index->index, space_index->meanings, &space_index->landmarks);
}

static bool fail_for_now(GError **error)
{
    return fail(error, STATUS_UNAVAILABLE, _("the search index is being renewed; try again"));
}

bool space_index_vouch(const SpaceIndex *space_index, GError **error)
{
    return !space_index->directory->damaged || fail_for_now(error);
}

unsigned space_index_pause(SpaceIndex *space_index)
{
    unsigned closings = space_index->closings;

    pthread_rwlock_unlock(&space_index->access);
    return closings;
}

bool space_index_resume(SpaceIndex *space_index, unsigned paused, GError **error)
{
    pthread_rwlock_rdlock(&space_index->access);
    return space_index->closings == paused || fail_for_now(error);
}

IndexChange *space_index_change(SpaceIndex *space_index)
{
    pthread_rwlock_wrlock(&space_index->access);
    return &space_index->access;
}

void space_index_invert(SpaceIndex *space_index)
{
    if (space_index_is_inverted(space_index))
        return;

    g_autoptr(IndexChange) change = space_index_change(space_index);

    index_invert(space_index->index);
    while (!space_index->merging && index_merge(space_index->index, QUICK_MERGE_SLOTS)) {
    }
}

bool space_index_merge(SpaceIndex *space_index)
{
    g_autoptr(SegmentDraft) draft = segment_draft_of_merge(space_index->index, SEGMENT_SLOTS_MAX);
    unsigned closings = space_index->closings;

    if (!draft)
        return false;
    space_index->merging = true;
    g_mutex_unlock(&space_index->following);
    segment_draft_build(draft);
    g_mutex_lock(&space_index->following);
    space_index->merging = false;
    if (space_index->closings == closings) {
        g_autoptr(IndexChange) change = space_index_change(space_index);

        segment_draft_put(draft, space_index->index);
    }
    return true;
}
