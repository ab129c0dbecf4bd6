#include "webpagedbd/index/similar/profile.h"

#include <math.h>

/* The weight at which a word has half the emphasis that it can reach. */
#define SATURATION 3.0F

/* Strengths fall into buckets by the leading bits of their floats: 32 for each power of two. */
enum { BUCKET_SHIFT = 18, BUCKETS = 512, LOWEST_BUCKET = (127 - 11) << 5 };

/* Inverse document frequency, softened, and damped for the rarest words. Those are mostly names
 * and slips, which say little about a subject, and yet would outweigh all the rest. */
static float rarity(uint32_t pages, uint32_t all)
{
    return powf(logf((all + 1.0F) / pages), 0.75F) * pages / (pages + sqrtf(all));
}

Weighting weighting_of(Index *index)
{
    uint32_t all = MAX(index->live, 1);
    Weighting weighting = { .vocabulary = index_vocabulary(index) };
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->memo_lock);

    if (index->rarities_of != all) {
        index->rarities = g_renew(float, index->rarities, rarity_place(all) + 1);
        index->rarities_of = all;
        for (uint32_t pages = 0; pages <= all; pages += 1U << rarity_shift(pages))
            index->rarities[rarity_place(pages)] = rarity(MAX(pages, 1), all);
    }
    weighting.rarities = index->rarities;
    for (unsigned level = 0; level < LEVELS; level++)
        weighting.emphases[level] = level_weights[level] / (level_weights[level] + SATURATION);
    return weighting;
}

static unsigned bucket_of(float strength)
{
    int32_t bits;

    memcpy(&bits, &strength, sizeof bits);
    return CLAMP((bits >> BUCKET_SHIFT) - LOWEST_BUCKET, 0, BUCKETS - 1);
}

typedef struct {
    float strength;
    TermId term;
    uint64_t id;
} Contender;

/* Ties go by the word's id, so that equal pages keep the same words in every process. */
static int by_strength(const void *a, const void *b)
{
    const Contender *first = a, *second = b;

    if (first->strength != second->strength)
        return first->strength < second->strength ? 1 : -1;
    return (first->id > second->id) - (first->id < second->id);
}

static void add_word(Profile *profile, TermId term, float strength)
{
    profile->terms[profile->count] = term;
    profile->weights[profile->count++] = strength;
}

/* Takes the buckets above the one in which the profile fills up, and the best of that one. */
static void take_strongest(Profile *profile, const Weighting *weighting, Vector vector,
                           const float *strengths, size_t most)
{
    uint32_t sizes[BUCKETS] = { 0 };
    unsigned last = BUCKETS - 1;
    size_t above = 0, tied = 0;

    for (size_t i = 0; i < vector.count; i++)
        sizes[bucket_of(strengths[i])]++;
    while (above + sizes[last] < most)
        above += sizes[last--];

    g_autofree Contender *contenders = g_new(Contender, sizes[last]);
    size_t count = 0;

    for (size_t i = 0; i < vector.count; i++) {
        unsigned bucket = bucket_of(strengths[i]);
        TermId term = term_id(vector.terms[i]);

        /* Written always and kept sometimes, since a branch here cannot be predicted. */
        profile->terms[count] = term;
        profile->weights[count] = strengths[i];
        count += bucket > last;
        if (bucket == last)
            contenders[tied++] =
                (Contender){ strengths[i], term, weighting->vocabulary->ids[term] };
    }
    profile->count = count;
    qsort(contenders, tied, sizeof *contenders, by_strength);
    for (size_t i = 0; i < tied && profile->count < most; i++)
        add_word(profile, contenders[i].term, profile->floor = contenders[i].strength);
}

void profile_make(Profile *profile, const Weighting *weighting, Vector vector, size_t most)
{
    g_autofree float *strengths = g_new0(float, vector.count + 1);
    double squares = 0;

    for (size_t i = 0; i < vector.count; i++)
        strengths[i] = weighting->emphases[term_level(vector.terms[i])] *
                       weighting_rarity(weighting, term_id(vector.terms[i]));
    profile->count = 0;
    profile->floor = 0;
    if (vector.count > most)
        take_strongest(profile, weighting, vector, strengths, most);
    else
        for (size_t i = 0; i < vector.count; i++)
            add_word(profile, term_id(vector.terms[i]), strengths[i]);

    for (size_t i = 0; i < profile->count; i++)
        squares += (double)profile->weights[i] * profile->weights[i];
    profile->scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < profile->count; i++)
        profile->weights[i] *= profile->scale;
}

static size_t cell_of(const ProfileTable *table, TermId term)
{
    size_t at = (term * 0x9e3779b1U >> 16) % G_N_ELEMENTS(table->terms);

    while (table->terms[at] && table->terms[at] != term)
        at = (at + 1) % G_N_ELEMENTS(table->terms);
    return at;
}

void profile_table_make(ProfileTable *table, const Weighting *weighting, const Profile *profile)
{
    memset(table, 0, sizeof *table);
    for (size_t i = 0; i < profile->count; i++) {
        size_t at = cell_of(table, profile->terms[i]);

        table->terms[at] = profile->terms[i];
        table->may_have[profile->terms[i] % G_N_ELEMENTS(table->may_have)] = true;
        table->weights[at] = profile->terms[i] ? profile->weights[i] : 0;
        table->rarities[at] = weighting_rarity(weighting, profile->terms[i]);
    }
}

float profile_table_cosine(const ProfileTable *table, const Profile *other)
{
    double sum = 0;

    for (size_t i = 0; i < other->count; i++)
        sum += (double)table->weights[cell_of(table, other->terms[i])] * other->weights[i];
    return (float)sum;
}

float profile_table_product(const ProfileTable *table, const Weighting *weighting, Vector page,
                            float floor)
{
    enum { AT_ONCE = 512 };
    WeightedTerm shared[AT_ONCE] = { 0 };
    float sum = 0;

    for (size_t first = 0; first < page.count; first += AT_ONCE) {
        size_t count = 0;

        for (size_t i = first; i < MIN(first + AT_ONCE, page.count); i++) {
            shared[count] = page.terms[i];
            count += table->may_have[term_id(page.terms[i]) % G_N_ELEMENTS(table->may_have)];
        }
        for (size_t i = 0; i < count; i++) {
            size_t at = cell_of(table, term_id(shared[i]));
            float strength = weighting->emphases[term_level(shared[i])] * table->rarities[at];

            sum += table->weights[at] * strength_from_floor(strength, floor);
        }
    }
    return sum;
}
