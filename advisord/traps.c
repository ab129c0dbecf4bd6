#include "advisord/traps.h"

#include "advisord/signposts.h"
#include "common/base/key.h"
#include "common/url/url.h"

enum {
    DULL_PAGES = 20, /* that a pattern may bring for nothing */
    DULL_PER_GAIN = 4,
    CHAIN_MAX = 1000, /* pages in a row, each known only from the last, whatever they hold */
    ALIKE_BITS = 10,
    ALIKE_BYTES = 4
};

typedef struct {
    uint64_t id;
    unsigned dull, gains;
    unsigned chain;  /* the longest since it last led elsewhere */
    uint64_t sketch; /* these two are of its latest page */
    unsigned size;
} Pattern;

typedef struct {
    Key key;
    Pattern *pattern;
    unsigned chain;
} Sighting;

struct Traps {
    GHashTable *patterns, *sightings;
};

Traps *traps_new(void)
{
    Traps *traps = g_new(Traps, 1);

    traps->patterns = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    traps->sightings = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    return traps;
}

void traps_free(Traps *traps)
{
    if (!traps)
        return;
    g_hash_table_unref(traps->patterns);
    g_hash_table_unref(traps->sightings);
    g_free(traps);
}

static Pattern *pattern_for(Traps *traps, uint64_t id)
{
    Pattern *pattern = g_hash_table_lookup(traps->patterns, &id);

    if (!pattern) {
        pattern = g_new0(Pattern, 1);
        pattern->id = id;
        g_hash_table_add(traps->patterns, pattern);
    }
    return pattern;
}

/* A template that is filled in with another number keeps its size, and most of its sketch. */
static bool repeats_latest(const Pattern *pattern, const PageFacts *page)
{
    if (page->sketch && pattern->sketch)
        return __builtin_popcountll(page->sketch ^ pattern->sketch) <= ALIKE_BITS;
    return llabs((long long)page->size - pattern->size) <= ALIKE_BYTES;
}

void traps_see(Traps *traps, const PageFacts *page, const Key *seed)
{
    uint64_t id = url_pattern(page->url);
    const Sighting *parent = g_hash_table_lookup(traps->sightings, seed);
    bool gain = page->kind == PAGE_ARTICLE;

    if (id) {
        Sighting sighting = { url_key(page->url), pattern_for(traps, id) };
        Pattern *pattern = sighting.pattern;

        if (g_hash_table_contains(traps->sightings, &sighting.key))
            return;
        gain = gain && !repeats_latest(pattern, page);
        pattern->gains += gain;
        pattern->dull += !gain;
        pattern->sketch = page->sketch;
        pattern->size = page->size;
        sighting.chain =
            parent && parent->pattern == pattern ? MIN(parent->chain, pattern->chain) + 1 : 0;
        pattern->chain = MAX(pattern->chain, sighting.chain);
        g_hash_table_add(traps->sightings, g_memdup2(&sighting, sizeof sighting));
    }
    /* Pagination is dull to read, but it earns its keep by the articles that it leads to. */
    if (gain && parent && parent->pattern->id != id) {
        parent->pattern->gains++;
        parent->pattern->chain = 0;
    }
}

void traps_trust(Traps *traps, const char *url)
{
    uint64_t id = url_pattern(url);
    Pattern *pattern = g_hash_table_lookup(traps->patterns, &id);

    if (pattern)
        pattern->dull = pattern->chain = 0;
}

bool traps_hold(const Traps *traps, const char *url)
{
    uint64_t id = url_pattern(url);
    const Pattern *pattern = id ? g_hash_table_lookup(traps->patterns, &id) : NULL;

    return pattern && (pattern->dull >= DULL_PAGES + DULL_PER_GAIN * pattern->gains ||
                       pattern->chain >= CHAIN_MAX);
}
