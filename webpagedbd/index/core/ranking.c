#include "webpagedbd/index/core/ranking.h"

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

void shortlist_add(Shortlist *list, Hit hit)
{
    list->hits[list->count++] = hit;
    if (list->count > list->size * 2) {
        select_best(list->hits, list->count, list->size);
        list->count = list->size;
        list->least = list->hits[0].key;
    }
}

void ranked_add(Ranked *ranked, Id id, float score, ListPosition position)
{
    ranked->ids[ranked->count] = id;
    ranked->scores[ranked->count] = score;
    ranked->positions[ranked->count++] = position;
}
