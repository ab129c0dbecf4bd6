#include "webpagedbd/index/similar/similar.h"

#include "common/base/utf8.h"
#include "common/base/vectorised.h"
#include "common/meaning/meaning.h"
#include "common/words/language.h"
#include "webpagedbd/index/core/entry-words.h"
#include "webpagedbd/index/similar/blend.h"
#include "webpagedbd/index/similar/profile.h"

enum {
    ALWAYS_EXACT_PAGES = 2000, /* so few are measured anew after any change */
    QUIET_DRIFT = 32,          /* more are once this fraction of them has changed */
    URGENT_DRIFT = 3,          /* and a query waits for that at this one */
    CANDIDATES_EACH = 16,      /* exact values worked out for each page that is wanted, at most */
    POSTINGS_ENOUGH = 1 << 15,
    PREFETCHED = 128, /* postings of a word; the processor takes up longer runs by itself */
};

/* The share of a profile's squared length that may be passed over when it is costly. */
#define NEGLIGIBLE 0.5F

/* An estimate is raised by this factor, and by the share of the space that has changed since the
 * norms were measured. */
#define LEEWAY 1.05F

/* The share of their similarity that two pages lose if no landmark is near both. */
#define BEARINGS_SHARE 0.7F

/* ---- Norms ---- */

void norms_clear(ProfileNorms *norms)
{
    g_free(norms->floors);
    g_free(norms->scales);
    *norms = (ProfileNorms){ 0 };
}

void norms_checkpoint(ProfileNorms *norms, Index *index, Checkpoint *checkpoint)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->memo_lock);

    CHECKPOINT_FIELD(checkpoint, norms->count);
    CHECKPOINT_FIELD(checkpoint, norms->renewed);
    CHECKPOINT_FIELD(checkpoint, norms->turnover);
    CHECKPOINT_FIELD(checkpoint, norms->oldest);
    CHECKPOINT_ARRAY(checkpoint, norms->floors, norms->count, norms->count);
    CHECKPOINT_ARRAY(checkpoint, norms->scales, norms->count, norms->count);
}

static void measure(ProfileNorms *norms, const Index *index, const Weighting *weighting,
                    uint32_t first, uint32_t end)
{
    Profile profile;

    if (end > norms->count) {
        norms->floors = g_renew(float, norms->floors, end);
        norms->scales = g_renew(float, norms->scales, end);
        norms->count = end;
    }
    for (uint32_t slot = first; slot < end; slot++) {
        profile_make(&profile, weighting,
                     index->slots[slot].present ? index_record(index, slot).vector : (Vector){ 0 },
                     PROFILE_WORDS);
        norms->floors[slot] = profile.floor;
        norms->scales[slot] = profile.scale;
    }
    if (first == norms->renewed)
        norms->renewed = end;
    if (norms->renewed == norms->count)
        norms->oldest = norms->turnover;
}

static void renew_if_drifted(ProfileNorms *norms, const Index *index, uint64_t since,
                             unsigned fraction)
{
    if (index->turnover - since >
        (index->live <= ALWAYS_EXACT_PAGES ? 0 : index->live / fraction)) {
        norms->turnover = index->turnover;
        norms->renewed = 0;
        norms->count = fraction == URGENT_DRIFT ? 0 : norms->count;
    }
}

bool norms_improve(ProfileNorms *norms, Index *index, uint32_t most)
{
    renew_if_drifted(norms, index, norms->turnover, QUIET_DRIFT);
    if (norms->renewed == index->count)
        return false;

    Weighting weighting = weighting_of(index);

    measure(norms, index, &weighting, norms->renewed, MIN(norms->renewed + most, index->count));
    return true;
}

static void norms_ready(ProfileNorms *norms, const Atlas *atlas)
{
    const Index *index = atlas->index;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&atlas->index->memo_lock);

    renew_if_drifted(norms, index, norms->oldest, URGENT_DRIFT);
    if (norms->count < index->count)
        measure(norms, index, &atlas->weighting, norms->count, index->count);
}

/* ---- Subjects ---- */

bool subject_stored(Subject *subject, const Atlas *atlas, Id id, GError **error)
{
    const Index *index = atlas->index;
    uint32_t slot;

    if (!index_find(index, id, &slot, error))
        return false;
    *subject = (Subject){ id, slot, index_record(index, slot).vector, .facts = index->facts[slot],
                          .clusters = g_hash_table_new(NULL, NULL) };
    subject->has_meaning = meanings_of_page(atlas->meanings, slot, &subject->meaning);
    if (index->facts[slot].cluster)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(index->facts[slot].cluster));
    for (const Id *cluster = index->details[slot].clusters; cluster && *cluster; cluster++)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(*cluster));
    return true;
}

void subject_described(Subject *subject, const Atlas *atlas, const Node *node, const char *text)
{
    g_autofree char *language = language_of(node->content.language, text, strlen(text));
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(WeightedTerm));
    Source source = {
        .url = node->url,
        .title = *node->title ? node->title : node->content.title,
        .note = node->note,
        .tags = VAL(node, tags),
        .tag_count = LEN(node, tags),
        .page_title = "",
        .language = language,
    };
    g_autoptr(WordCounter) counter = word_counter_new(source_stemming(&source));
    size_t size;

    word_counter_add(counter, CONTEXT_BODY, text, strlen(text));

    g_autofree char *packed = word_counter_pack(counter, &size);
    g_auto(EntryWords) words = entry_words(&source, packed, size);

    for (Word word; entry_words_next(&words, &word);) {
        WeightedTerm weighted = weighted_term(
            vocabulary_find(index_vocabulary(atlas->index), word.id), level_of(word.weight));

        g_array_append_val(terms, weighted);
    }
    *subject = (Subject){
        .facts = { .size = node->content.size ? node->content.size : strlen(text),
                   .images = node->content.images,
                   .has_copy = true },
        .clusters = g_hash_table_new(NULL, NULL),
    };
    subject->vector.terms = subject->terms = g_array_steal(terms, &subject->vector.count);

    g_autofree char *titled = g_strjoin("\n", source.title, text, NULL);

    subject->has_meaning =
        subject->vector.count && meanings_exist(atlas->meanings) &&
        meaning_knows_language(language) &&
        meaning_of_texts((const char *[]){ titled }, 1, PASSAGE_TOKENS, &subject->meaning, NULL);
    FOR_EACH(placement, node, placements)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(placement->cluster));
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->clusters, g_hash_table_unref);
    g_free(subject->terms);
}

/* ---- Estimates ---- */

/* The subject's words that are looked up in the segments. */
typedef struct {
    size_t count;
    TermId terms[PROFILE_WORDS];
    float worths[PROFILE_WORDS];
    float *strengths; /* LEVELS for each */
    float unseen;     /* the share of the profile's squared length that they leave out */
} Probe;

static void probe_clear(Probe *probe)
{
    g_free(probe->strengths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* Takes the words that tell the most for each posting first. */
static void probe_choose(Probe *probe, const Weighting *weighting, const Profile *profile,
                         size_t postings_enough)
{
    const uint32_t *pages = weighting->vocabulary->pages;
    Hit order[PROFILE_WORDS];
    size_t count = 0, postings = 0;

    for (size_t i = 0; i < profile->count; i++) {
        float weight = profile->weights[i];

        order[i] = (Hit){ weight * weight / (pages[profile->terms[i]] + 1), .slot = i };
    }
    hits_rank(order, profile->count, profile->count);
    probe->unseen = profile->count > 0;
    for (; count < profile->count && (postings < postings_enough || probe->unseen > NEGLIGIBLE);
         count++) {
        probe->terms[count] = profile->terms[order[count].slot];
        probe->worths[count] = profile->weights[order[count].slot];
        postings += pages[probe->terms[count]];
        probe->unseen -= probe->worths[count] * probe->worths[count];
    }
    probe->count = count;
    probe->strengths = g_new(float, (count * LEVELS) + 1);
    for (size_t i = 0; i < count; i++) {
        float rarity = weighting_rarity(weighting, probe->terms[i]);

        for (unsigned level = 0; level < LEVELS; level++)
            probe->strengths[i * LEVELS + level] = weighting->emphases[level] * rarity;
    }
}

/* Side by side, so that a posting touches one cache line. */
typedef struct {
    float floor, sum;
} Accumulator;

static void add_postings(Postings postings, const float *strengths, float worth,
                         Accumulator *accumulators)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < postings.count; i++) {
        Accumulator *accumulator = &accumulators[postings.items[i].place];

        accumulator->sum +=
            strength_from_floor(strengths[postings.items[i].level], accumulator->floor) * worth;
    }
}

/* Times its scale, a page's sum is then an estimate of the cosine of its words. */
static void add_up(const Probe *probe, const Segment *segment, const ProfileNorms *norms,
                   Accumulator *accumulators)
{
    const float *floors = norms->floors + segment->first;
    Postings postings[PROFILE_WORDS + 2];

    segment_find(segment, probe->terms, probe->count, postings);
    postings[probe->count] = postings[probe->count + 1] = (Postings){ 0 };
    for (size_t place = 0, slots = segment->slots; place < slots; place++)
        accumulators[place] = (Accumulator){ floors[place] };
    for (size_t i = 0; i < probe->count; i++) {
        for (size_t ahead = 0; ahead < MIN(postings[i + 2].count, PREFETCHED); ahead += 16)
            __builtin_prefetch(postings[i + 2].items + ahead);
        add_postings(postings[i], probe->strengths + i * LEVELS, probe->worths[i], accumulators);
    }
}

/* ---- Lists ---- */

static float ratio(unsigned a, unsigned b)
{
    return (float)((MIN(a, b) + 1.0) / (MAX(a, b) + 1.0));
}

static float likeness(const SlotFacts *a, const SlotFacts *b, Likeness by)
{
    if (!a->has_copy || !b->has_copy)
        return 0;
    return by == BY_SIZE ? ratio(a->size, b->size) : ratio(a->images, b->images);
}

/* A subject, arranged to be compared with many pages. */
typedef struct {
    const Atlas *atlas;
    const Subject *subject;
    Profile profile;
    ProfileTable table;
    Bearings bearings;
} Comparison;

static void comparison_start(Comparison *comparison, const Atlas *atlas, const Subject *subject)
{
    *comparison = (Comparison){ atlas, subject };
    profile_make(&comparison->profile, &atlas->weighting, subject->vector, PROFILE_WORDS);
    profile_table_make(&comparison->table, &atlas->weighting, &comparison->profile);
    if (!subject->has_meaning)
        return;
    g_mutex_lock(&atlas->index->memo_lock);
    if (landmarks_are_stale(atlas))
        landmarks_choose(atlas);
    g_mutex_unlock(&atlas->index->memo_lock);
    comparison->bearings = subject->id ? bearings_of_slot(atlas, subject->slot)
                                       : bearings_of(atlas, subject->vector, &subject->meaning);
}

/* `words_at_most` bounds the cosine of their words. Where the similarity is below `least`, so is
 * the result, but it may be too high. */
static float compare_content(const Comparison *comparison, uint32_t slot, float words_at_most,
                             double least)
{
    const Atlas *atlas = comparison->atlas;
    const Subject *subject = comparison->subject;
    Profile profile;
    Meaning meaning;
    bool both = subject->has_meaning && meanings_of_page(atlas->meanings, slot, &meaning);
    float meanings = both ? meaning_cosine(&subject->meaning, &meaning) : NAN, share = 1;
    float at_most = similarity_blend(words_at_most, meanings);

    if (both && at_most >= least) {
        Bearings bearings = bearings_of_slot(atlas, slot);

        share -= BEARINGS_SHARE * (1 - bearings_agreement(&comparison->bearings, &bearings));
    }
    if (at_most * share < least)
        return at_most * share;
    profile_make(&profile, &atlas->weighting, index_record(atlas->index, slot).vector,
                 PROFILE_WORDS);

    float similarity =
        similarity_blend(profile_table_cosine(&comparison->table, &profile), meanings);

    /* Rounding must not keep a page's exact copy below a threshold of 1. */
    return (similarity > 0.999999F ? 1 : similarity) * share;
}

typedef struct {
    Index *index;
    const Subject *subject;
    const Nearness *nearness;
    Hit last;      /* of the page before */
    size_t wanted; /* after it */
    Shortlist best;
} SimilarList;

static bool belongs(const SimilarList *list, const Hit *hit)
{
    return hit->key > 0 && hit->key >= list->nearness->threshold && hit_precedes(&list->last, hit);
}

static void offer(SimilarList *list, const Hit *hit)
{
    if (hit->id != list->subject->id &&
        index_is_live_in(list->index, hit->slot,
                         list->nearness->within_clusters ? list->subject->clusters : NULL))
        shortlist_add(&list->best, *hit);
}

static void list_by_counts(SimilarList *list)
{
    const Index *index = list->index;

    list->best = shortlist_new(list->wanted);
    for (uint32_t slot = index->count; slot-- > 0;) {
        float key = likeness(&list->subject->facts, &index->facts[slot], list->nearness->by);

        if (key >= list->best.least) {
            Hit hit = { key, index->slots[slot].id, slot };

            if (belongs(list, &hit))
                offer(list, &hit);
        }
    }
}

/* Replaces generous estimates by exact values, best first, until the rest can hardly make the list.
 * `words` has the estimates of their words alone, by slot, or is NULL. */
static void refine(SimilarList *list, const Comparison *comparison, const float *words)
{
    size_t count = list->best.count, done = 0, kept = 0, step = list->wanted + 8;
    Hit *hits = list->best.hits;
    double least = list->nearness->threshold;

    for (; done < count && kept < list->wanted * CANDIDATES_EACH; step += step / 2) {
        size_t end = MIN(done + step, count);

        hits_rank(hits + done, count - done, step);

        double most = hits[end - 1].key;

        for (; done < end; done++) {
            hits[kept] = hits[done];
            hits[kept].key = compare_content(comparison, hits[kept].slot,
                                             words ? words[hits[kept].slot] : 1, least);
            kept += belongs(list, &hits[kept]);
        }
        hits_rank(hits, kept, list->wanted);
        if (kept >= list->wanted)
            least = hits[list->wanted - 1].key;
        if (most < least)
            break;
    }
    list->best.count = kept;
}

/* `bounds` may be NULL. */
VECTORISED static void blend_sums(const Accumulator *accumulators, const float *scales,
                                  const float *bounds, size_t count, float leeway,
                                  float *restrict keys)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = accumulators[i].sum * scales[i] * leeway;
    for (size_t i = 0; bounds && i < count; i++)
        keys[i] = similarity_blend(keys[i], bounds[i]);
}

/* The first estimate, of every page, by the words of the probe. It sets `keys` for all slots. */
static void estimate_roughly(SimilarList *list, const Probe *probe, const ProfileNorms *norms,
                             float leeway, const float *bounds, float *keys)
{
    const Index *index = list->index;
    g_autofree Accumulator *accumulators = g_new(Accumulator, SEGMENT_SLOTS_MAX);
    float least = G_MINFLOAT;

    for (guint at = index->segments->len; at-- > 0;) {
        const Segment *segment = index->segments->pdata[at];
        uint32_t first = segment->first;

        add_up(probe, segment, norms, accumulators);
        blend_sums(accumulators, norms->scales + first, bounds ? bounds + first : NULL,
                   segment->slots, leeway, keys + first);
        for (uint32_t place = segment->slots; keys_next_at_least(keys + first, least, &place);) {
            uint32_t slot = first + place;

            offer(list, &(Hit){ keys[slot], index->slots[slot].id, slot });
            least = (float)MAX(list->best.least, least);
        }
    }
}

/* The second, of the best of those, by all their words. It sets `words` for their slots. */
static void estimate_closely(SimilarList *list, const Comparison *comparison,
                             const ProfileNorms *norms, float leeway, const float *bounds,
                             float *words)
{
    enum { AHEAD = 4 };
    const Index *index = list->index;
    Hit *hits = list->best.hits;

    for (size_t i = 0, count = shortlist_trim(&list->best); i < count; i++) {
        uint32_t slot = hits[i].slot;

        index_prefetch(index, hits[MIN(i + AHEAD, count - 1)].slot);
        words[slot] =
            leeway * norms->scales[slot] *
            profile_table_product(&comparison->table, &comparison->atlas->weighting,
                                  index_record(index, slot).vector, norms->floors[slot] / leeway);
        hits[i].key = similarity_blend(words[slot], bounds ? bounds[slot] : NAN);
    }
}

static void list_by_content(SimilarList *list, const Atlas *atlas, ProfileNorms *norms)
{
    Index *index = list->index;
    /* Whoever sets a threshold or turns pages wants all of them, not just the best quickly. */
    bool thorough = list->last.id || list->nearness->threshold > 0;
    g_autofree float *estimates = g_new(float, index->count + 1);
    g_autofree float *bounds = list->subject->has_meaning
                                   ? meanings_bound(atlas->meanings, index, &list->subject->meaning)
                                   : NULL;
    g_auto(Probe) probe = { 0 };
    Comparison comparison;

    norms_ready(norms, atlas);
    comparison_start(&comparison, atlas, list->subject);
    probe_choose(&probe, &atlas->weighting, &comparison.profile,
                 thorough ? SIZE_MAX : POSTINGS_ENOUGH);

    float leeway = LEEWAY + (float)(index->turnover - norms->oldest) / MAX(index->live, 1);

    list->best = shortlist_new(list->last.id ? index->count : list->wanted * CANDIDATES_EACH + 64);
    estimate_roughly(list, &probe, norms, leeway + probe.unseen / (1 - NEGLIGIBLE), bounds,
                     estimates);
    if (!thorough)
        estimate_closely(list, &comparison, norms, leeway, bounds, estimates);
    refine(list, &comparison, thorough ? NULL : estimates);
}

static bool check_likeness(Likeness by, GError **error)
{
    return (unsigned)by <= BY_IMAGES ||
           fail(error, STATUS_INVALID, _("pages are similar by content, size or images"));
}

/* A ListPosition is the last page's similarity, as the bits of a float, and its id. */
bool similar_pages(const Atlas *atlas, ProfileNorms *norms, const Subject *subject,
                   const Nearness *nearness, Ranked *ranked, GError **error)
{
    if (!check_likeness(nearness->by, error))
        return false;
    if (!(nearness->threshold >= 0 && nearness->threshold <= 1))
        return fail(error, STATUS_INVALID, _("the threshold must be from 0 to 1"));

    ListPosition from = ranked->window.from;
    Hit last = { from.second ? (FloatBits){ .bits = from.first }.value : 2, from.second };
    SimilarList list = { atlas->index, subject, nearness, last, ranked->window.limit + 1 };

    if (nearness->by == BY_CONTENT)
        list_by_content(&list, atlas, norms);
    else
        list_by_counts(&list);

    g_autofree Hit *hits = list.best.hits;

    hits_rank(hits, list.best.count, list.wanted);
    for (size_t i = 0; i < MIN(list.best.count, ranked->window.limit); i++)
        ranked_add(ranked, hits[i].id, hits[i].key,
                   (ListPosition){ (FloatBits){ hits[i].key }.bits, hits[i].id });
    ranked->more = list.best.count > ranked->window.limit;
    return true;
}

bool similarity_of(const Atlas *atlas, const PairArgs *pair, float *similarity, GError **error)
{
    g_auto(Subject) first = { 0 };
    Comparison comparison;
    uint32_t second;

    if (!check_likeness(pair->by, error) || !subject_stored(&first, atlas, pair->first, error) ||
        !index_find(atlas->index, pair->second, &second, error))
        return false;
    comparison_start(&comparison, atlas, &first);
    *similarity = pair->by == BY_CONTENT
                      ? compare_content(&comparison, second, 1, 0)
                      : likeness(&first.facts, &atlas->index->facts[second], pair->by);
    return true;
}
