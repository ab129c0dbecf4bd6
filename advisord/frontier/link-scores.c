/*
 * A logistic model over a few link features, each of which is worked out afresh from the space's
 * own pages in every round. Only the coefficients are fixed; docs/learning.md says how they were
 * found.
 */
#include "advisord/frontier/link-scores.h"

#include "advisord/frontier/link-features.h"
#include "advisord/state/counts.h"

#include <math.h>

static const float INTERCEPT = -5.7F;
static const float coefficients[FEATURE_COUNT] = {
    [FEATURE_NAME_SCORE] = 4.0F,      [FEATURE_NAME_RELEVANCE] = 1.6F,
    [FEATURE_NAME_TITLES] = 4.1F,     [FEATURE_NAME_COMMONNESS] = -1.8F,
    [FEATURE_CONTEXT_SCORE] = 2.0F,   [FEATURE_CONTEXT_RELEVANCE] = 2.6F,
    [FEATURE_CONTEXT_OUTCOME] = 8.7F, [FEATURE_FORM_OUTCOME] = 3.4F,
    [FEATURE_ENDING_OUTCOME] = 4.7F,  [FEATURE_BEFORE_OUTCOME] = 2.2F,
    [FEATURE_AFTER_OUTCOME] = 4.6F,   [FEATURE_SUPPORT] = 0.9F,
    [FEATURE_PARENTS] = -0.9F,        [FEATURE_BEST_PARENT] = -1.1F,
    [FEATURE_SEED_SUCCESS] = 1.2F,    [FEATURE_BASE] = -1.4F,
};

/* Log odds that are set by judgement: the pages that gave the coefficients have none of these. */
static const float ONLY_NAVIGATION = -2.5F;
static const float NO_ARTICLE_BY_URL = -3.0F;
static const float SUBSCRIBED = 2.0F;
static const float SITEMAP = 2.0F;

/* How much a link counts: in a menu beside one in the text, and on a foreign page at the least. */
static const float NAVIGATION_WEIGHT = 0.2F;
static const float LEAST_WEIGHT = 0.05F;

enum {
    PARENT_MATCHES = 2, /* a foreign page's links are still weighed for its nearest interests */
    NEIGHBOURS = 4,     /* on each side of a link */
};

/* Sums over a candidate's edges. `values` is weighted by each parent's relevance. */
typedef struct {
    Candidate *candidate;
    const PageFeatures *seed;
    float seed_weight, weight, support, success;
    float values[FEATURE_COUNT];
    bool subscribed;
} LinkEvidence;

typedef struct {
    const Corpus *corpus;
    const Budget *budget;
    LinkStats *stats;
    GArray *evidence;
} LinkScorer;

static bool is_open(const LinkScorer *scorer, const Candidate *candidate)
{
    const HostStats *host = candidate->section->host;

    return candidate->tried != scorer->corpus->state->round && host->rule == SITE_ALLOWED &&
           host->site->underway < scorer->budget->site_limit &&
           (host->bookmarked || !scorer->budget->same_site) && !candidate_is_exhausted(candidate);
}

static LinkEvidence *evidence_for(LinkScorer *scorer, Candidate *candidate)
{
    if (!candidate->slot) {
        candidate->slot = scorer->evidence->len + 1;
        g_array_set_size(scorer->evidence, candidate->slot);
        g_array_index(scorer->evidence, LinkEvidence, candidate->slot - 1).candidate = candidate;
    }
    return &g_array_index(scorer->evidence, LinkEvidence, candidate->slot - 1);
}

static void add_parent(LinkScorer *scorer, const PageFeatures *features, float relevance)
{
    EdgeRange range = corpus_edges(scorer->corpus, features);
    const Edge *edges = range.edges;
    uint32_t count = range.count;
    float success = link_stats_success(scorer->stats, edges, edges + count, relevance / 2);

    for (uint32_t e = 0; e < count; e++) {
        if (!is_open(scorer, edges[e].candidate))
            continue;

        LinkEvidence *evidence = evidence_for(scorer, edges[e].candidate);
        float prominence = edges[e].navigation ? NAVIGATION_WEIGHT : 1;
        float weight = prominence * (relevance + LEAST_WEIGHT);
        float nearby = link_stats_success(scorer->stats, edges + e - MIN(e, NEIGHBOURS),
                                          edges + MIN(e + NEIGHBOURS + 1, count), success);
        float values[FEATURE_COUNT] = { 0 };

        link_features_read(scorer->stats, features, &edges[e], values);
        for (LinkFeature s = 0; s < FEATURE_COUNT; s++)
            evidence->values[s] += weight * values[s];
        evidence->weight += weight;
        /* A range of edges stands for the whole page, as the count of parents is of whole pages. */
        evidence->support += prominence * relevance * (float)features->edge_count / (float)count;
        evidence->success = MAX(evidence->success, nearby);
        evidence->subscribed |= features->subscribed;
        if (weight > evidence->seed_weight) {
            evidence->seed_weight = weight;
            evidence->seed = features;
        }
    }
}

static bool is_among_nearest(const CorpusRow *row, float score)
{
    return row->opinion != OPINION_DISMISSED &&
           score >= row->matches[MIN(row->match_count, PARENT_MATCHES) - 1].score;
}

/* A part of the web that has given no articles, or no finds, probably has no more. */
static float odds_from_yield(const Candidate *candidate)
{
    const Yield *section = &candidate->section->yield, *site = candidate->section->host->site;

    return 2 * logf((section->useful + 2) / (section->fetched + 2)) +
           logf((site->found + 12) / (0.4F * site->fetched + 12));
}

static float chance_of(LinkEvidence *evidence, float base)
{
    const Candidate *candidate = evidence->candidate;
    float *values = evidence->values;
    float odds = INTERCEPT + odds_from_yield(candidate);

    for (LinkFeature s = 0; s < FEATURE_COUNT; s++)
        values[s] /= evidence->weight;
    values[FEATURE_SUPPORT] = logf(MIN(evidence->support, (float)candidate->parents) + 0.1F);
    values[FEATURE_PARENTS] = logf((float)candidate->parents);
    values[FEATURE_BEST_PARENT] = evidence->seed_weight;
    values[FEATURE_SEED_SUCCESS] = evidence->success;
    values[FEATURE_BASE] = logf(base + 0.01F);
    for (LinkFeature s = 0; s < FEATURE_COUNT; s++)
        odds += coefficients[s] * values[s];
    odds += (candidate->in_text ? 0 : ONLY_NAVIGATION) + (evidence->subscribed ? SUBSCRIBED : 0) +
            (candidate->sitemap ? SITEMAP : 0) +
            (candidate->url_kind == URL_PLAIN ? 0 : NO_ARTICLE_BY_URL);
    return 1 / (1 + expf(-odds));
}

/* No site gets more places than it could use, so that others are there to choose from. */
static void shortlist(const LinkScorer *scorer, Terms chances, GArray *best)
{
    unsigned count = scorer->budget->count;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    for (uint32_t i = 0; i < chances.count && best->len < 4 * count; i++) {
        const LinkEvidence *evidence =
            &g_array_index(scorer->evidence, LinkEvidence, chances.items[i].id);
        ScoredLink link = { evidence->candidate, evidence->seed, chances.items[i].weight };
        Yield *site = link.candidate->section->host->site;

        if (count_at(places, site) < count &&
            !traps_hold(scorer->corpus->state->traps, link.candidate->url)) {
            count_one(places, site);
            g_array_append_val(best, link);
        }
    }
}

static void score_for(LinkScorer *scorer, const InterestModel *interest, GArray *best)
{
    link_stats_gather(scorer->stats, interest);
    g_array_set_size(scorer->evidence, 0);
    for (guint i = 0; i < interest->samples->len; i++) {
        const InterestRow *sample = &g_array_index(interest->samples, InterestRow, i);
        const CorpusRow *row = &scorer->corpus->rows[sample->row];
        float relevance = link_stats_relevance(scorer->stats, sample->row);

        if (row->features && row->features->edge_count &&
            (!row->paused || i < interest->members->len) &&
            (relevance > 0 || is_among_nearest(row, sample->score)))
            add_parent(scorer, row->features, relevance);
    }

    g_auto(Terms) chances = { g_new(Term, scorer->evidence->len), scorer->evidence->len };

    for (uint32_t i = 0; i < chances.count; i++) {
        LinkEvidence *evidence = &g_array_index(scorer->evidence, LinkEvidence, i);

        chances.items[i] = (Term){ i, chance_of(evidence, link_stats_base(scorer->stats)) };
        evidence->candidate->slot = 0;
    }
    terms_keep_heaviest(&chances, chances.count);
    shortlist(scorer, chances, best);
}

GPtrArray *links_score(const Corpus *corpus, const GArray *interests, const Budget *budget)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) evidence = g_array_new(FALSE, TRUE, sizeof(LinkEvidence));
    LinkScorer scorer = { corpus, budget, link_stats_new(corpus), evidence };

    for (guint i = 0; i < interests->len; i++) {
        const InterestModel *interest = &g_array_index(interests, InterestModel, i);

        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(ScoredLink)));
        if (!interest->paused && interest->members->len)
            score_for(&scorer, interest, lists->pdata[i]);
    }
    link_stats_free(scorer.stats);
    return lists;
}
