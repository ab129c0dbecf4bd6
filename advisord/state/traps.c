#include "advisord/state/traps.h"

#include "advisord/state/url-features.h"
#include "common/base/key.h"
#include "common/url/url.h"

enum {
    USELESS_PAGES = 20, /* that a pattern may bring for nothing */
    USELESS_PER_GAIN = 4,
    CHAIN_MAX = 1000, /* pages in a row, each known only from the last, whatever they hold */
    ALIKE_BITS = 10,
    ALIKE_BYTES = 4
};

typedef struct {
    uint64_t id;
    unsigned useless, gains;
    unsigned chain;  /* the longest since it last led elsewhere */
    uint64_t sketch; /* these two are of its latest page */
    unsigned size;
} UrlPattern;

typedef struct {
    Key key;
    UrlPattern *pattern;
    unsigned chain;
} PatternPage;

struct Traps {
    GHashTable *patterns, *pages;
};

Traps *traps_new(void)
{
    Traps *traps = g_new(Traps, 1);

    traps->patterns = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    traps->pages = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    return traps;
}

void traps_free(Traps *traps)
{
    g_hash_table_unref(traps->patterns);
    g_hash_table_unref(traps->pages);
    g_free(traps);
}

static UrlPattern *pattern_for(Traps *traps, uint64_t id)
{
    UrlPattern *pattern = g_hash_table_lookup(traps->patterns, &id);

    if (!pattern) {
        pattern = g_new0(UrlPattern, 1);
        pattern->id = id;
        g_hash_table_add(traps->patterns, pattern);
    }
    return pattern;
}

/* A template that is filled in with another number keeps its size, and most of its sketch. */
static bool repeats_latest(const UrlPattern *pattern, const PageFacts *page)
{
    if (page->sketch && pattern->sketch)
        return __builtin_popcountll(page->sketch ^ pattern->sketch) <= ALIKE_BITS;
    return llabs((long long)page->size - pattern->size) <= ALIKE_BYTES;
}

void traps_see(Traps *traps, const PageFacts *page, const Key *seed)
{
    uint64_t id = url_pattern(page->url);
    const PatternPage *parent = g_hash_table_lookup(traps->pages, seed);
    bool gain = page->kind == PAGE_ARTICLE;

    if (id) {
        PatternPage seen = { url_key(page->url), pattern_for(traps, id) };
        UrlPattern *pattern = seen.pattern;

        if (g_hash_table_contains(traps->pages, &seen.key))
            return;
        gain = gain && !repeats_latest(pattern, page);
        pattern->gains += gain;
        pattern->useless += !gain;
        pattern->sketch = page->sketch;
        pattern->size = page->size;
        seen.chain =
            parent && parent->pattern == pattern ? MIN(parent->chain, pattern->chain) + 1 : 0;
        pattern->chain = MAX(pattern->chain, seen.chain);
        g_hash_table_add(traps->pages, g_memdup2(&seen, sizeof seen));
    }
    /* A pattern of pagination holds no articles, but is credited with those that it leads to. */
    if (gain && parent && parent->pattern->id != id) {
        parent->pattern->gains++;
        parent->pattern->chain = 0;
    }
}

void traps_trust(Traps *traps, const char *url)
{
    uint64_t id = url_pattern(url);
    UrlPattern *pattern = g_hash_table_lookup(traps->patterns, &id);

    if (pattern)
        pattern->useless = pattern->chain = 0;
}

bool traps_hold(const Traps *traps, const char *url)
{
    uint64_t id = url_pattern(url);
    const UrlPattern *pattern = id ? g_hash_table_lookup(traps->patterns, &id) : NULL;

    return pattern && (pattern->useless >= USELESS_PAGES + USELESS_PER_GAIN * pattern->gains ||
                       pattern->chain >= CHAIN_MAX);
}
