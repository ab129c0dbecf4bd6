#include "advisord/frontier/link-features.h"

#include "advisord/learn/training.h"

#include <math.h>

/* The scores between which a page goes from foreign to relevant. */
static const float RELEVANT_FROM = 0.2F;
static const float RELEVANT_TO = 0.9F;

/* A near miss is no find, but it often links to some. */
static const float DISMISSED_SHARE = 0.6F;

/* A sitemap has no words. It counts for the folder that it was fetched for. */
static const float SITEMAP_RELEVANCE = 0.3F;

/* The relevance assumed for an unseen word, and the pseudo-counts that smooth the outcomes. */
static const float PRIOR_RELEVANCE = 0.25F;
static const float WORD_SMOOTHING = 3;
static const float TRAIT_SMOOTHING = 6;

/* Of the links that were followed: the relevance of what they led to, and their number. */
typedef struct {
    float sum, count;
} Outcomes;

typedef struct {
    float in_pages, in_titles; /* the relevance of those that hold it, summed */
    Outcomes outcomes;         /* of links that had it in their context */
} WordStats;

struct LinkStats {
    const Corpus *corpus;
    const InterestModel *interest;
    float *weights; /* by word, as `words` is */
    WordStats *words;
    float *relevance; /* by row */
    float base;
    Outcomes traits[TRAIT_COUNT][TRAIT_VALUES], overall;
};

LinkStats *link_stats_new(const Corpus *corpus)
{
    LinkStats *stats = g_new0(LinkStats, 1);

    stats->corpus = corpus;
    stats->weights = g_new0(float, corpus->word_count);
    stats->words = g_new0(WordStats, corpus->word_count);
    stats->relevance = g_new0(float, corpus->row_count);
    return stats;
}

void link_stats_free(LinkStats *stats)
{
    g_free(stats->weights);
    g_free(stats->words);
    g_free(stats->relevance);
    g_free(stats);
}

static float sample_relevance(const InterestModel *interest, const Corpus *corpus, guint i)
{
    const InterestRow *sample = &g_array_index(interest->samples, InterestRow, i);
    const CorpusRow *row = &corpus->rows[sample->row];

    if (i < interest->members->len)
        return 1;
    if (row->features && row->features->facts.kind == PAGE_SITEMAP)
        return row->attempt && row->attempt->cluster == interest->cluster ? SITEMAP_RELEVANCE : 0;

    float relevance = CLAMP((sample->score - RELEVANT_FROM) / (RELEVANT_TO - RELEVANT_FROM), 0, 1);

    return row->opinion == OPINION_DISMISSED ? DISMISSED_SHARE * relevance : relevance;
}

static const uint32_t *context_of(const PageFeatures *features, const Edge *edge)
{
    return features->link_words + edge->words + edge->anchor_count;
}

static bool has_led_somewhere(const LinkStats *stats, const Edge *edge)
{
    return !edge->navigation && edge->candidate->tried == stats->corpus->state->round &&
           edge->candidate->row != NO_ROW;
}

static void outcomes_add(Outcomes *outcomes, Outcomes more)
{
    *outcomes = (Outcomes){ outcomes->sum + more.sum, outcomes->count + more.count };
}

/* A page with many parents would else be one outcome counted many times. */
static void count_edge(LinkStats *stats, const PageFeatures *features, const Edge *edge,
                       float relevance)
{
    float weight = relevance / sqrtf((float)edge->candidate->parents);
    Outcomes outcome = { weight * stats->relevance[edge->candidate->row], weight };

    outcomes_add(&stats->overall, outcome);
    for (Trait t = 0; t < TRAIT_COUNT; t++)
        outcomes_add(&stats->traits[t][edge->traits[t]], outcome);
    for (unsigned i = 0; i < edge->context_count; i++)
        outcomes_add(&stats->words[context_of(features, edge)[i]].outcomes, outcome);
}

static void count_row(LinkStats *stats, const CorpusRow *row, float relevance)
{
    const PageFeatures *features = row->features;
    EdgeRange range = corpus_edges(stats->corpus, features);

    for (uint32_t i = 0; i < row->vector.count; i++)
        stats->words[row->vector.items[i].id].in_pages += relevance;
    if (!features)
        return;
    for (unsigned i = 0; i < features->title_count; i++)
        stats->words[features->title[i]].in_titles += relevance;
    for (uint32_t e = 0; e < range.count; e++)
        if (has_led_somewhere(stats, &range.edges[e]))
            count_edge(stats, features, &range.edges[e], relevance);
}

/* Word by word, since clearing the whole of each array would cost interests times words. */
static void forget_row(LinkStats *stats, const CorpusRow *row)
{
    const PageFeatures *features = row->features;
    EdgeRange range = corpus_edges(stats->corpus, features);

    for (uint32_t i = 0; i < row->vector.count; i++)
        stats->words[row->vector.items[i].id] = (WordStats){ 0 };
    if (!features)
        return;
    for (unsigned i = 0; i < features->title_count; i++)
        stats->words[features->title[i]] = (WordStats){ 0 };
    for (uint32_t e = 0; e < range.count; e++)
        if (has_led_somewhere(stats, &range.edges[e]))
            for (unsigned i = 0; i < range.edges[e].context_count; i++)
                stats->words[context_of(features, &range.edges[e])[i]] = (WordStats){ 0 };
}

static void forget_interest(LinkStats *stats)
{
    const GArray *samples = stats->interest->samples;

    for (guint i = 0; i < samples->len; i++) {
        uint32_t r = g_array_index(samples, InterestRow, i).row;

        if (stats->relevance[r] > 0)
            forget_row(stats, &stats->corpus->rows[r]);
        stats->relevance[r] = 0;
    }
    interest_erase_weights(stats->interest, stats->corpus, stats->weights);
    memset(stats->traits, 0, sizeof stats->traits);
}

void link_stats_gather(LinkStats *stats, const InterestModel *interest)
{
    const Corpus *corpus = stats->corpus;
    float sum = 0;

    if (stats->interest)
        forget_interest(stats);
    stats->interest = interest;
    stats->overall = (Outcomes){ PRIOR_RELEVANCE, 1 };
    interest_add_weights(interest, corpus, stats->weights);
    for (guint i = 0; i < interest->samples->len; i++)
        stats->relevance[g_array_index(interest->samples, InterestRow, i).row] =
            sample_relevance(interest, corpus, i);
    for (guint i = 0; i < interest->samples->len; i++) {
        uint32_t r = g_array_index(interest->samples, InterestRow, i).row;

        if (stats->relevance[r] > 0 && corpus->rows[r].weight > 0) {
            count_row(stats, &corpus->rows[r], stats->relevance[r]);
            sum += stats->relevance[r];
        }
    }
    stats->base = sum / (float)corpus->row_count;
}

float link_stats_relevance(const LinkStats *stats, uint32_t row)
{
    return stats->relevance[row];
}

float link_stats_base(const LinkStats *stats)
{
    return stats->base;
}

float link_stats_success(const LinkStats *stats, const Edge *from, const Edge *to, float prior)
{
    Outcomes outcomes = { prior, 1 };

    for (const Edge *edge = from; edge < to; edge++)
        if (has_led_somewhere(stats, edge))
            outcomes_add(&outcomes, (Outcomes){ stats->relevance[edge->candidate->row], 1 });
    return outcomes.sum / outcomes.count;
}

/* How much better than the average link these have done. */
static float advantage(const LinkStats *stats, Outcomes outcomes, float smoothing)
{
    return (outcomes.sum - outcomes.count * stats->overall.sum / stats->overall.count) /
           (outcomes.count + smoothing);
}

/* Sums over some words. */
typedef struct {
    float score, squares, relevance, titles, pages, outcomes, count;
} WordSums;

static void add_words(WordSums *sums, const LinkStats *stats, const uint32_t *numbers,
                      unsigned count)
{
    const Corpus *corpus = stats->corpus;

    for (unsigned i = 0; i < count; i++) {
        const WordStats *word = &stats->words[numbers[i]];
        float rarity = corpus->rarities[numbers[i]];
        float pages = (float)corpus->pages[numbers[i]], titles = (float)corpus->titles[numbers[i]];

        sums->score += stats->weights[numbers[i]] * rarity;
        sums->squares += rarity * rarity;
        sums->relevance += (word->in_pages + PRIOR_RELEVANCE) / (pages + 1);
        sums->titles += (word->in_titles - PRIOR_RELEVANCE * titles) / (titles + 1);
        sums->pages += pages;
        sums->outcomes += advantage(stats, word->outcomes, WORD_SMOOTHING);
        sums->count++;
    }
}

static float squash(float value)
{
    return value / (1 + fabsf(value));
}

void link_features_read(const LinkStats *stats, const PageFeatures *features, const Edge *edge,
                        float *values)
{
    WordSums name = { 0 }, context = { 0 };

    if (edge->anchor_count)
        add_words(&name, stats, features->link_words + edge->words, edge->anchor_count);
    if (edge->context_count)
        add_words(&context, stats, context_of(features, edge), edge->context_count);
    add_words(&name, stats, edge->candidate->words, edge->candidate->word_count);
    if (name.count == 0)
        name = (WordSums){ .squares = 1, .relevance = PRIOR_RELEVANCE, .count = 1 };
    values[FEATURE_NAME_SCORE] = squash(name.score / sqrtf(name.squares));
    values[FEATURE_NAME_RELEVANCE] = name.relevance / name.count;
    values[FEATURE_NAME_TITLES] = name.titles / name.count;
    values[FEATURE_NAME_COMMONNESS] =
        sqrtf(name.pages / name.count / (float)stats->corpus->row_count);
    values[FEATURE_CONTEXT_SCORE] = squash(context.score / sqrtf(context.squares + 1));
    values[FEATURE_CONTEXT_RELEVANCE] = (context.relevance + PRIOR_RELEVANCE) / (context.count + 1);
    values[FEATURE_CONTEXT_OUTCOME] = context.outcomes / (context.count + 1);
    for (Trait t = 0; t < TRAIT_COUNT; t++)
        values[FEATURE_FORM_OUTCOME + t] =
            edge->navigation ? 0
                             : advantage(stats, stats->traits[t][edge->traits[t]], TRAIT_SMOOTHING);
}
