/* A page's most telling words, weighted. Pages are alike in words as their profiles are. */
#pragma once

#include "webpagedbd/index/core/index.h"

/* The weaker words of a long page are mostly noise, and would be most of the work. */
enum { PROFILE_WORDS = 300 };

typedef struct {
    size_t count;
    TermId terms[PROFILE_WORDS];
    float weights[PROFILE_WORDS]; /* of unit length */
    float floor;                  /* the strength of the weakest; 0 if no word was left out */
    float scale;                  /* from a strength to a weight */
} Profile;

/* A word's strength in a page is the emphasis of its level, times the rarity of its page count. */
typedef struct {
    float emphases[LEVELS];
    const float *rarities;
    const Vocabulary *vocabulary;
} Weighting;

/* Good until the index changes. */
Weighting weighting_of(Index *index);

/* Counts of pages are rounded down to so many binary digits, which keeps their table small. */
enum { RARITY_BITS = 12 };

static inline unsigned rarity_shift(uint32_t pages)
{
    return 31 - __builtin_clz(pages >> (RARITY_BITS - 1) | 1);
}

static inline uint32_t rarity_place(uint32_t pages)
{
    return (rarity_shift(pages) << (RARITY_BITS - 1)) + (pages >> rarity_shift(pages));
}

static inline float weighting_rarity(const Weighting *weighting, TermId term)
{
    return weighting->rarities[rarity_place(weighting->vocabulary->pages[term])];
}

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

/* 0 for a strength below the floor. As a mask, since a branch here cannot be predicted. Positive
 * floats order as their bits. */
static inline float strength_from_floor(float strength, float floor)
{
    FloatBits kept = { strength };

    kept.bits &= -(uint32_t)(kept.bits >= (FloatBits){ floor }.bits);
    return kept.value;
}

/* Of the `most` strongest words. The vector may hold TermId 0 for words that the space lacks. */
void profile_make(Profile *profile, const Weighting *weighting, Vector vector, size_t most);

/* A profile, arranged to be compared with many others. */
typedef struct {
    TermId terms[2048];
    float weights[2048], rarities[2048];
    bool may_have[8192]; /* by the low bits of a TermId */
} ProfileTable;

void profile_table_make(ProfileTable *table, const Weighting *weighting, const Profile *profile);
float profile_table_cosine(const ProfileTable *table, const Profile *other);

/* The same for a page whose profile has that floor, but not yet scaled. It is several times quicker
 * than making the profile, and may take in some more words that tie with the floor. */
float profile_table_product(const ProfileTable *table, const Weighting *weighting, Vector page,
                            float floor);
