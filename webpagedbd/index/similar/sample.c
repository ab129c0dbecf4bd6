#include "webpagedbd/index/similar/sample.h"

#include <math.h>

enum { SAMPLE_WORDS = 128 };

double stable_random(Id id, unsigned draw)
{
    uint64_t bits = ((uint64_t)draw << 32 | id) * 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    return (double)((bits ^ bits >> 29) >> 32) / 0x1p32;
}

double page_priority(const Index *index, uint32_t slot)
{
    const SlotFacts *facts = &index->facts[slot];

    return 2.0 * facts->hittage + (facts->kind == NODE_BOOKMARK) +
           stable_random(index->slots[slot].id, 0);
}

GArray *sample_choose(const Index *index, GHashTable *clusters, size_t size, size_t *population)
{
    g_autofree Hit *hits = g_new(Hit, index->count + 1);
    GArray *slots = g_array_new(false, false, sizeof(uint32_t));
    size_t count = 0, liked = size / 3;

    for (uint32_t slot = 0; slot < index->count; slot++)
        if (index_is_live_in(index, slot, clusters))
            hits[count++] = (Hit){ page_priority(index, slot), index->slots[slot].id, slot };
    *population = count;
    if (count > size) {
        hits_rank(hits, count, liked);
        for (size_t i = liked; i < count; i++)
            hits[i].key = stable_random(hits[i].id, 0);
        hits_rank(hits + liked, count - liked, size - liked);
        count = size;
    }
    for (size_t i = 0; i < count; i++)
        hits[i].key = -(double)hits[i].id;
    hits_rank(hits, count, count);
    for (size_t i = 0; i < count; i++)
        g_array_append_val(slots, hits[i].slot);
    return slots;
}

/* A level holds the square root of the weight, which keeps the small ones apart. */
Segment *sample_invert(const Index *index, const Weighting *weighting, const GArray *slots)
{
    g_autofree WeightedTerm *terms = g_new(WeightedTerm, slots->len * SAMPLE_WORDS + 1);
    g_autofree Vector *vectors = g_new(Vector, slots->len + 1);
    Profile profile;

    for (guint member = 0; member < slots->len; member++) {
        WeightedTerm *own = terms + member * SAMPLE_WORDS;

        profile_make(&profile, weighting,
                     index_record(index, g_array_index(slots, uint32_t, member)).vector,
                     SAMPLE_WORDS);
        for (size_t i = 0; i < profile.count; i++)
            own[i] =
                weighted_term(profile.terms[i], lroundf(sqrtf(profile.weights[i]) * (LEVELS - 1)));
        vectors[member] = (Vector){ own, profile.count };
    }
    return segment_new(0, vectors, slots->len, index_vocabulary(index)->count);
}

void sample_compare(const Segment *sample, const Weighting *weighting, Vector page,
                    float *similarities)
{
    Postings postings[SAMPLE_WORDS];
    Profile profile;

    profile_make(&profile, weighting, page, SAMPLE_WORDS);
    segment_find(sample, profile.terms, profile.count, postings);
    memset(similarities, 0, sample->slots * sizeof *similarities);
    for (size_t i = 0; i < profile.count; i++) {
        float worth = profile.weights[i] / ((LEVELS - 1) * (LEVELS - 1));

        for (size_t at = 0; at < postings[i].count; at++)
            similarities[postings[i].items[at].place] +=
                worth * (float)(postings[i].items[at].level * postings[i].items[at].level);
    }
}

GArray *profiles_weigh(Index *index, const GArray *slots)
{
    g_autofree uint32_t *places = g_new0(uint32_t, index_vocabulary(index)->count);
    GArray *hits = g_array_new(false, false, sizeof(Hit));
    Weighting weighting = weighting_of(index);
    Profile profile;

    for (guint page = 0; page < slots->len; page++) {
        uint32_t slot = g_array_index(slots, uint32_t, page);

        profile_make(&profile, &weighting, index_record(index, slot).vector, PROFILE_WORDS);
        for (size_t i = 0; i < profile.count; i++) {
            Hit hit = { 0, index->slots[slot].id, profile.terms[i] };

            if (!places[hit.slot])
                places[hit.slot] = g_array_append_val(hits, hit)->len;
            g_array_index(hits, Hit, places[hit.slot] - 1).key += profile.weights[i] / slots->len;
        }
    }
    return hits;
}
