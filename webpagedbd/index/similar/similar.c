#include "webpagedbd/index/similar/similar.h"

#include "common/base/utf8.h"
#include "common/words/language.h"
#include "webpagedbd/index/core/entry-words.h"
#include "webpagedbd/index/similar/profile.h"

enum {
    ALWAYS_EXACT_PAGES = 2000, /* so few are measured anew after any change */
    QUIET_DRIFT = 32,          /* more are once this fraction of them has changed */
    URGENT_DRIFT = 3,          /* and a query waits for that at this one */
    NOMINEES_EACH = 16,        /* exact values worked out for each page that is wanted, at most */
    POSTINGS_ENOUGH = 1 << 18,
    PREFETCHED = 128, /* postings of a word; the processor takes up longer runs by itself */
};

/* The share of a profile's squared length that may be passed over when it is costly. */
#define NEGLIGIBLE 0.17F

typedef union {
    float value;
    uint32_t bits;
} Score;

/* ---- Gauges ---- */

void gauges_clear(Gauges *gauges)
{
    g_free(gauges->floors);
    g_free(gauges->scales);
    *gauges = (Gauges){ 0 };
}

static void measure(Gauges *gauges, Index *index, uint32_t first, uint32_t end)
{
    Weigher weigher = weigher_of(index);
    Profile profile;

    if (end > gauges->count) {
        gauges->floors = g_renew(float, gauges->floors, end);
        gauges->scales = g_renew(float, gauges->scales, end);
        gauges->count = end;
    }
    for (uint32_t slot = first; slot < end; slot++) {
        profile_make(&profile, &weigher,
                     index->slots[slot].present ? index_record(index, slot).vector : (Vector){ 0 },
                     PROFILE_WORDS);
        gauges->floors[slot] = profile.floor;
        gauges->scales[slot] = profile.scale;
    }
    if (first == gauges->renewed)
        gauges->renewed = end;
    if (gauges->renewed == gauges->count)
        gauges->oldest = gauges->turnover;
}

static void renew_if_drifted(Gauges *gauges, const Index *index, uint64_t since, unsigned fraction)
{
    if (index->turnover - since >
        (index->live <= ALWAYS_EXACT_PAGES ? 0 : index->live / fraction)) {
        gauges->turnover = index->turnover;
        gauges->renewed = 0;
        gauges->count = fraction == URGENT_DRIFT ? 0 : gauges->count;
    }
}

bool gauges_improve(Gauges *gauges, Index *index, uint32_t most)
{
    renew_if_drifted(gauges, index, gauges->turnover, QUIET_DRIFT);
    if (gauges->renewed == index->count)
        return false;
    measure(gauges, index, gauges->renewed, MIN(gauges->renewed + most, index->count));
    return true;
}

static void gauges_ready(Gauges *gauges, Index *index)
{
    renew_if_drifted(gauges, index, gauges->oldest, URGENT_DRIFT);
    measure(gauges, index, gauges->count, index->count);
}

/* ---- Subjects ---- */

bool subject_stored(Subject *subject, const Index *index, Id id, GError **error)
{
    uint32_t slot;

    if (!index_find(index, id, &slot, error))
        return false;

    const Facts *facts = &index->facts[slot];

    *subject = (Subject){ id,
                          index_record(index, slot).vector,
                          facts->has_copy,
                          facts->size,
                          facts->images,
                          g_hash_table_new(NULL, NULL) };
    if (index->slots[slot].cluster)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(index->slots[slot].cluster));
    for (const Id *cluster = index->details[slot].clusters; cluster && *cluster; cluster++)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(*cluster));
    return true;
}

void subject_described(Subject *subject, const Index *index, const Node *node, const char *text)
{
    g_autofree char *language = language_of(node->content.language, text, strlen(text));
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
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
        Entry entry =
            entry_of(vocabulary_find(index_vocabulary(index), word.id), level_of(word.weight));

        g_array_append_val(entries, entry);
    }
    *subject = (Subject){
        .has_copy = true,
        .size = node->content.size ? node->content.size : strlen(text),
        .images = node->content.images,
        .clusters = g_hash_table_new(NULL, NULL),
    };
    subject->vector.entries = subject->entries = g_array_steal(entries, &subject->vector.count);
    FOR_EACH(placement, node, placements)
        g_hash_table_add(subject->clusters, GUINT_TO_POINTER(placement->cluster));
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->clusters, g_hash_table_unref);
    g_free(subject->entries);
}

/* ---- Estimates ---- */

typedef struct {
    Profile profile;
    float *sums;  /* by slot; times its scale, each is an estimated similarity */
    float unseen; /* the share of the profile that they leave out */
} Estimate;

/* Chooses the words to look up, those that tell the most for each posting first. */
static size_t choose_terms(const Weigher *weigher, Estimate *estimate, size_t postings_enough,
                           Term *terms, float *weights)
{
    const Profile *profile = &estimate->profile;
    const uint32_t *pages = weigher->vocabulary->pages;
    Hit order[PROFILE_WORDS];
    size_t count = 0, postings = 0;

    for (size_t i = 0; i < profile->count; i++) {
        float weight = profile->weights[i];

        order[i] = (Hit){ weight * weight / (pages[profile->terms[i]] + 1), .slot = i };
    }
    hits_rank(order, profile->count, profile->count);
    estimate->unseen = profile->count > 0;
    for (; count < profile->count && (postings < postings_enough || estimate->unseen > NEGLIGIBLE);
         count++) {
        terms[count] = profile->terms[order[count].slot];
        weights[count] = profile->weights[order[count].slot];
        postings += pages[terms[count]];
        estimate->unseen -= weights[count] * weights[count];
    }
    return count;
}

/* Side by side, so that a posting touches one cache line. */
typedef struct {
    float floor, sum;
} Account;

static void add_postings(Postings postings, const float *strengths, float worth, Account *accounts)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < postings.count; i++) {
        Account *account = &accounts[postings.items[i].place];
        Score gain = { strengths[postings.items[i].level] };

        /* As a mask, since a branch here cannot be predicted. Positive floats order as their bits.
         */
        gain.bits &= -(uint32_t)(gain.bits >= (Score){ account->floor }.bits);
        account->sum += gain.value * worth;
    }
}

static void add_up(Index *index, const Gauges *gauges, size_t postings_enough, Estimate *estimate)
{
    Weigher weigher = weigher_of(index);
    Term terms[PROFILE_WORDS];
    float worths[PROFILE_WORDS];
    size_t count = choose_terms(&weigher, estimate, postings_enough, terms, worths);
    g_autofree float *strengths = g_new(float, count *LEVELS + 1);
    g_autofree Account *accounts = g_new(Account, SEGMENT_SLOTS_MAX);
    Postings postings[PROFILE_WORDS + 2] = { 0 };

    for (size_t i = 0; i < count; i++)
        for (unsigned level = 0; level < LEVELS; level++)
            strengths[i * LEVELS + level] =
                weigher.emphases[level] * weigher_rarity(&weigher, terms[i]);
    for (guint at = 0; at < index->segments->len; at++) {
        const Segment *segment = index->segments->pdata[at];

        segment_find(segment, terms, count, postings);
        for (uint32_t place = 0; place < segment->slots; place++)
            accounts[place] = (Account){ gauges->floors[segment->first + place] };
        for (size_t i = 0; i < count; i++) {
            for (size_t ahead = 0; ahead < MIN(postings[i + 2].count, PREFETCHED); ahead += 16)
                __builtin_prefetch(postings[i + 2].items + ahead);
            add_postings(postings[i], strengths + i * LEVELS, worths[i], accounts);
        }
        for (uint32_t place = 0; place < segment->slots; place++)
            estimate->sums[segment->first + place] = accounts[place].sum;
    }
}

/* ---- Lists ---- */

static float ratio(unsigned a, unsigned b)
{
    return (float)((MIN(a, b) + 1.0) / (MAX(a, b) + 1.0));
}

static float likeness(const Subject *subject, const Facts *facts, Likeness by)
{
    if (!subject->has_copy || !facts->has_copy)
        return 0;
    return by == BY_SIZE ? ratio(subject->size, facts->size)
                         : ratio(subject->images, facts->images);
}

static float cosine_with(const Index *index, const Weigher *weigher, const Probe *probe,
                         uint32_t slot)
{
    Profile profile;

    profile_make(&profile, weigher, index_record(index, slot).vector, PROFILE_WORDS);
    return probe_cosine(probe, &profile);
}

typedef struct {
    Index *index;
    const Subject *subject;
    const Nearness *nearness;
    Hit last;      /* of the page before */
    size_t wanted; /* after it */
    Shortlist best;
} List;

static bool belongs(const List *list, const Hit *hit)
{
    return hit->key > 0 && hit->key >= list->nearness->threshold && hit_precedes(&list->last, hit);
}

static void offer(List *list, const Hit *hit)
{
    if (hit->id != list->subject->id &&
        index_is_live_in(list->index, hit->slot,
                         list->nearness->within_clusters ? list->subject->clusters : NULL))
        shortlist_add(&list->best, *hit);
}

static void list_by_counts(List *list)
{
    const Index *index = list->index;

    list->best = shortlist_new(list->wanted);
    for (uint32_t slot = index->count; slot-- > 0;) {
        float key = likeness(list->subject, &index->facts[slot], list->nearness->by);

        if (key >= list->best.least) {
            Hit hit = { key, index->slots[slot].id, slot };

            if (belongs(list, &hit))
                offer(list, &hit);
        }
    }
}

/* Replaces estimates by exact values, best first, until the rest can hardly make the list. */
static void refine(List *list, const Profile *profile, double leeway)
{
    size_t count = list->best.count, done = 0, kept = 0, step = list->wanted + 8;
    Weigher weigher = weigher_of(list->index);
    Hit *hits = list->best.hits;
    Probe probe;

    probe_make(&probe, profile);
    for (; done < count && kept < list->wanted * NOMINEES_EACH; step += step / 2) {
        size_t end = MIN(done + step, count);

        hits_rank(hits + done, count - done, step);

        double most = hits[end - 1].key * leeway;

        for (; done < end; done++) {
            hits[kept] = hits[done];
            hits[kept].key = cosine_with(list->index, &weigher, &probe, hits[kept].slot);
            kept += belongs(list, &hits[kept]);
        }
        hits_rank(hits, kept, list->wanted);
        if (most < (kept >= list->wanted ? hits[list->wanted - 1].key : list->nearness->threshold))
            break;
    }
    list->best.count = kept;
}

static void list_by_content(List *list, Gauges *gauges)
{
    Index *index = list->index;
    /* Whoever sets a threshold or turns pages wants all of them, not just the best quickly. */
    bool thorough = list->last.id || list->nearness->threshold > 0;
    g_autofree float *sums = g_new0(float, index->count + 1);
    Estimate estimate = { .sums = sums };
    Weigher weigher = weigher_of(index);

    gauges_ready(gauges, index);
    profile_make(&estimate.profile, &weigher, list->subject->vector, PROFILE_WORDS);
    add_up(index, gauges, thorough ? SIZE_MAX : POSTINGS_ENOUGH, &estimate);
    list->best = shortlist_new(list->last.id ? index->count : list->wanted * NOMINEES_EACH + 64);
    for (uint32_t slot = index->count; slot-- > 0;) {
        float key = sums[slot] * gauges->scales[slot];

        if (key >= list->best.least && key > 0)
            offer(list, &(Hit){ key, index->slots[slot].id, slot });
    }

    double drift = (double)(index->turnover - gauges->oldest) / MAX(index->live, 1);

    refine(list, &estimate.profile, 1.05 + drift + estimate.unseen);
}

static bool check_likeness(Likeness by, GError **error)
{
    return (unsigned)by <= BY_IMAGES ||
           fail(error, STATUS_INVALID, _("pages are similar by content, size or images"));
}

/* A Mark is the last page's similarity, as the bits of a float, and its id. */
bool similar_pages(Index *index, Gauges *gauges, const Subject *subject, const Nearness *nearness,
                   Ranked *ranked, GError **error)
{
    Window window;

    if (!check_likeness(nearness->by, error) || !window_read(&nearness->paging, &window, error))
        return false;
    if (!(nearness->threshold >= 0 && nearness->threshold <= 1))
        return fail(error, STATUS_INVALID, _("the threshold must be from 0 to 1"));

    Mark from = window.from;
    Hit last = { from.second ? (Score){ .bits = from.first }.value : 2, from.second };
    List list = { index, subject, nearness, last, window.limit + 1 };

    if (nearness->by == BY_CONTENT)
        list_by_content(&list, gauges);
    else
        list_by_counts(&list);

    g_autofree Hit *hits = list.best.hits;

    hits_rank(hits, list.best.count, list.wanted);
    for (size_t i = 0; i < MIN(list.best.count, window.limit); i++)
        ranked_add(ranked, hits[i].id, hits[i].key,
                   (Mark){ (Score){ hits[i].key }.bits, hits[i].id });
    ranked->more = list.best.count > window.limit;
    return true;
}

bool similarity_of(Index *index, const PairArgs *pair, float *similarity, GError **error)
{
    g_auto(Subject) first = { 0 };
    g_auto(Subject) second = { 0 };

    if (!check_likeness(pair->by, error) || !subject_stored(&first, index, pair->first, error) ||
        !subject_stored(&second, index, pair->second, error))
        return false;

    uint32_t slot = index_slot(index, pair->second);
    Weigher weigher = weigher_of(index);
    Profile profile;
    Probe probe;

    profile_make(&profile, &weigher, first.vector, PROFILE_WORDS);
    probe_make(&probe, &profile);
    *similarity = pair->by == BY_CONTENT ? cosine_with(index, &weigher, &probe, slot)
                                         : likeness(&first, &index->facts[slot], pair->by);
    return true;
}
