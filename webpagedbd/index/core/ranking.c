#include "webpagedbd/index/core/ranking.h"

#include "common/base/vectorised.h"

/* In a heap whose root is the hit that comes last. */
static void sift(Hit *heap, size_t size, size_t at, Hit hit)
{
    for (size_t child; (child = at * 2 + 1) < size; at = child) {
        if (child + 1 < size && hit_precedes(&heap[child], &heap[child + 1]))
            child++;
        if (!hit_precedes(&hit, &heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void replace_root(Hit *heap, size_t size, Hit *other)
{
    Hit hit = *other;

    *other = heap[0];
    sift(heap, size, 0, hit);
}

/* Makes a heap of the best `wanted`, at the front. */
static void select_best(Hit *hits, size_t count, size_t wanted)
{
    for (size_t at = wanted / 2; at-- > 0;)
        sift(hits, wanted, at, hits[at]);
    for (Hit *hit = hits + wanted; hit < hits + count; hit++)
        if (hit_precedes(hit, hits))
            replace_root(hits, wanted, hit);
}

void hits_rank(Hit *hits, size_t count, size_t wanted)
{
    wanted = MIN(wanted, count);
    if (!wanted)
        return;
    select_best(hits, count, wanted);
    while (--wanted)
        replace_root(hits, wanted, hits + wanted);
}

Shortlist shortlist_new(size_t size)
{
    return (Shortlist){ g_new(Hit, size * 2 + 1), 0, size, -G_MAXDOUBLE };
}

/* The slot parts hits that have one id too, as words do. Many equal ones would be slow. */
static uint64_t tie_break(Hit hit)
{
    return (uint64_t)hit.id << 32 | ~hit.slot;
}

/* Quickselect: brings the best `wanted` to the front, with the last of them in its place. */
static void partition_best(Hit *hits, size_t count, size_t wanted)
{
    for (size_t low = 0, high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2, better = low;
        Hit pivot = hits[middle];

        hits[middle] = hits[high - 1];
        /* Swapped always and passed sometimes, since a branch here cannot be predicted. */
        for (size_t i = low; i < high - 1; i++) {
            Hit hit = hits[i];

            hits[i] = hits[better];
            hits[better] = hit;
            better += (hit.key > pivot.key) |
                      ((hit.key == pivot.key) & (tie_break(hit) > tie_break(pivot)));
        }
        hits[high - 1] = hits[better];
        hits[better] = pivot;
        if (better == wanted - 1)
            return;
        if (better < wanted)
            low = better + 1;
        else
            high = better;
    }
}

size_t shortlist_trim(Shortlist *list)
{
    if (list->count > list->size) {
        if (list->size) {
            partition_best(list->hits, list->count, list->size);
            list->least = list->hits[list->size - 1].key;
        }
        list->count = list->size;
    }
    return list->count;
}

void shortlist_add(Shortlist *list, Hit hit)
{
    list->hits[list->count++] = hit;
    if (list->count > list->size * 2)
        shortlist_trim(list);
}

/* Most keys are too low, so it passes over some at once, in a loop that the compiler can widen. */
VECTORISED static uint32_t skip_low_keys(const float *keys, float least, uint32_t end)
{
    enum { SOME = 16 };

    for (; end >= SOME; end -= SOME) {
        const float *some = keys + end - SOME;
        unsigned any = 0;

        for (int i = 0; i < SOME; i++)
            any |= some[i] >= least;
        if (any)
            break;
    }
    return end;
}

bool keys_next_at_least(const float *keys, float least, uint32_t *slot)
{
    for (uint32_t end = skip_low_keys(keys, least, *slot); end > 0; end--) {
        if (keys[end - 1] >= least) {
            *slot = end - 1;
            return true;
        }
    }
    return false;
}

void ranked_add(Ranked *ranked, Id id, float score, ListPosition position)
{
    ranked->ids[ranked->count] = id;
    ranked->scores[ranked->count] = score;
    ranked->positions[ranked->count++] = position;
}
