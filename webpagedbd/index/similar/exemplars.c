#include "webpagedbd/index/similar/exemplars.h"

#include "webpagedbd/index/similar/sample.h"

#include <math.h>

enum { SAMPLE = 600, LANES = 8 };

typedef struct {
    size_t count;
    float *similarities;    /* SAMPLE for each page, and 0 past `count` */
    float cover[SAMPLE];    /* how like its area's centre each page is */
    size_t area_of[SAMPLE]; /* AREAS_MAX for a page that is like no centre */
    float gains[SAMPLE];    /* at most this much cover would be won with it as a centre */
} Areas;

/* In lanes, so that the compiler may add several at once. */
static float gain_of(const Areas *areas, size_t page)
{
    const float *row = areas->similarities + page * SAMPLE;
    float lanes[LANES] = { 0 }, gain = 0;

    G_STATIC_ASSERT(SAMPLE % LANES == 0);
    for (size_t first = 0; first < areas->count; first += LANES)
        for (size_t i = 0; i < LANES; i++)
            lanes[i] += MAX(row[first + i], areas->cover[first + i]) - areas->cover[first + i];
    for (size_t i = 0; i < LANES; i++)
        gain += lanes[i];
    return gain;
}

/* Gains only shrink, so one that is still the greatest once it is worked out anew has won. */
static size_t next_centre(Areas *areas)
{
    for (size_t checked = SAMPLE;;) {
        size_t best = 0;
        float most = areas->gains[0];

        for (size_t page = 1; page < areas->count; page++)
            if (G_UNLIKELY(areas->gains[page] > most))
                most = areas->gains[best = page];
        if (best == checked)
            return best;
        areas->gains[checked = best] = gain_of(areas, best);
    }
}

/* Greedy facility location. */
static void divide(Areas *areas, size_t most)
{
    for (size_t page = 0; page < areas->count; page++) {
        areas->gains[page] = gain_of(areas, page);
        areas->area_of[page] = AREAS_MAX;
    }
    for (size_t area = 0; area < most; area++) {
        size_t centre = next_centre(areas);
        const float *row = areas->similarities + centre * SAMPLE;

        for (size_t page = 0; page < areas->count; page++) {
            if (row[page] > areas->cover[page]) {
                areas->cover[page] = row[page];
                areas->area_of[page] = area;
            }
        }
    }
}

static float *compare_all(Index *index, const GArray *slots)
{
    Weighting weighting = weighting_of(index);
    Segment *sample = sample_invert(index, &weighting, slots);
    float *similarities = g_new0(float, (size_t)slots->len *SAMPLE + 1);

    for (guint page = 0; page < slots->len; page++) {
        float *row = similarities + (size_t)page * SAMPLE;

        sample_compare(sample, &weighting,
                       index_record(index, g_array_index(slots, uint32_t, page)).vector, row);
        row[page] = 1;
    }
    segment_free(sample);
    return similarities;
}

size_t exemplars_find(Index *index, GHashTable *clusters, Hit exemplars[AREAS_MAX])
{
    size_t population, count = 0, sizes[AREAS_MAX + 1] = { 0 };
    g_autoptr(GArray) slots = sample_choose(index, clusters, SAMPLE, &population);
    g_autofree float *similarities = compare_all(index, slots);
    Areas areas = { slots->len, similarities };
    size_t most = ceil(sqrt(2.0 * population));
    Hit best[AREAS_MAX + 1] = { 0 };

    divide(&areas, MIN(MIN(most, population), AREAS_MAX));
    /* Among pages that are liked alike, the one nearest to the centre. */
    for (size_t page = 0; page < areas.count; page++) {
        uint32_t slot = g_array_index(slots, uint32_t, page);
        Hit hit = { floor(page_priority(index, slot)) + areas.cover[page] / 2,
                    index->slots[slot].id, slot };
        size_t area = areas.area_of[page];

        if (!sizes[area]++ || hit_precedes(&hit, &best[area]))
            best[area] = hit;
    }
    for (size_t area = 0; area < AREAS_MAX; area++) {
        if (sizes[area]) {
            exemplars[count] = best[area];
            exemplars[count++].key = floor(best[area].key) + sizes[area] / (areas.count * 2.0);
        }
    }
    hits_rank(exemplars, count, count);
    for (size_t i = 0; i < count; i++)
        exemplars[i].key = (exemplars[i].key - floor(exemplars[i].key)) * 2;
    return count;
}
