#include "webpagedbd/index/search/order.h"

#include "common/words/alphabet.h"

static double key_in(const Index *index, uint32_t slot, Order order)
{
    const SlotDetails *details = &index->details[slot];

    switch (order) {
    case ORDER_ADDED:
        return (double)index->facts[slot].added;
    case ORDER_CHANGED:
        return (double)details->changed;
    case ORDER_MODIFIED:
        return (double)details->modified;
    case ORDER_TITLE:
        return details->title_start;
    case ORDER_SCORE:
        return details->score;
    default:
        return index->facts[slot].hittage;
    }
}

void order_hits(const HitOrder *order, Hit *hits, size_t count)
{
    for (size_t i = 0; order->by != ORDER_ID && i < count; i++)
        hits[i].key = key_in(order->index, hits[i].slot, order->by) * (order->descending ? 1 : -1);
}

static int by_title(const void *a, const void *b, void *data)
{
    const HitOrder *order = data;
    const SlotDetails *details = order->index->details;
    const Hit *first = order->descending ? b : a, *second = order->descending ? a : b;
    int sign = alphabet_compare(details[first->slot].label, details[second->slot].label);

    return sign ? sign : (int)first->id - (int)second->id;
}

size_t order_first(const HitOrder *order, Hit *hits, size_t count, size_t wanted)
{
    size_t taken = MIN(wanted, count);

    hits_rank(hits, count, taken);
    if (order->by != ORDER_TITLE || !taken)
        return taken;

    /* A key holds only the start of a title, so all that tie with the last take part. */
    double last = hits[taken - 1].key;

    for (size_t i = taken; i < count; i++) {
        if (hits[i].key == last) {
            Hit hit = hits[i];

            hits[i] = hits[taken];
            hits[taken++] = hit;
        }
    }
    qsort_r(hits, taken, sizeof *hits, by_title, (void *)order);
    return taken;
}
