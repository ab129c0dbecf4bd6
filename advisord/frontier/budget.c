#include "advisord/frontier/budget.h"

#include "advisord/state/counts.h"
#include "common/base/clock.h"

#include <math.h>

/* This share of the fetches goes to whichever interest has had the fewest, so that none starves. */
static const float FAIR_SHARE = 0.25F;

/* A link's chance already reflects much of its interest's yield, so that counts only mildly. */
static const float YIELD_POWER = 0.25F;

/* A folder in use today counts this much more than a forgotten one; half as much after a month. */
static const float USE_BONUS = 1.0F;
#define USE_HALF_LIFE (30 * DAY)

typedef struct {
    const InterestModel *interest;
    GArray *links;
    guint next; /* those before it are taken */
    float priority;
    unsigned fetched;
    GHashTable *by_site; /* how many finds and picks it has from each */
    unsigned from_all_sites;
} InterestShare;

static void mark_tried(const SpaceState *state, const Key *key, uint32_t row)
{
    Candidate *candidate = candidates_find(state->candidates, key);

    if (candidate && (candidate->tried != state->round || row != NO_ROW)) {
        candidate->tried = state->round;
        candidate->row = row;
    }
}

/* Marks the candidates that need no fetch, with the rows of the pages that they led to. */
static void mark_all_tried(const Corpus *corpus)
{
    SpaceState *state = corpus->state;
    GHashTableIter each;
    const ReleasedLink *released;

    state->round++;
    for (guint i = 0; i < state->attempts->len; i++) {
        const FetchAttempt *attempt = state->attempts->pdata[i];

        if (attempt->stage != STAGE_POSTPONED)
            mark_tried(state, &attempt->key, NO_ROW);
    }
    for (guint i = 0; i < state->saved->len; i++) {
        const SavedPage *saved = state->saved->pdata[i];

        mark_tried(state, &saved->key, NO_ROW);
        if (saved->host && saved->kind == NODE_BOOKMARK && saved->opinion == OPINION_LIKED)
            saved->host->bookmarked = true;
    }
    for (g_hash_table_iter_init(&each, state->released);
         g_hash_table_iter_next(&each, (gpointer *)&released, NULL);) {
        mark_tried(state, &released->key, NO_ROW);

        const Candidate *candidate = candidates_find(state->candidates, &released->key);

        if (candidate && !released->returned)
            candidate_add_yield(candidate, (Yield){ .underway = 1 });
    }
    for (uint32_t r = 0; r < corpus->row_count; r++) {
        const CorpusRow *row = &corpus->rows[r];

        if (row->attempt)
            mark_tried(state, &row->attempt->key, r);
        if (row->features && row->features->snapshot)
            mark_tried(state, &row->features->key, r);
        if (row->features && row->features->host && row->opinion == OPINION_LIKED &&
            row->saved->kind == NODE_BOOKMARK)
            row->features->host->bookmarked = true;
    }
}

static void count_yields(const Corpus *corpus)
{
    const SpaceState *state = corpus->state;

    for (guint i = 0; i < state->attempts->len; i++) {
        const FetchAttempt *attempt = state->attempts->pdata[i];
        Candidate *candidate = candidates_find(state->candidates, &attempt->key);

        if (!candidate || attempt->purpose != FOR_DISCOVERY || attempt->stage == STAGE_POSTPONED)
            continue;

        const CorpusRow *row = candidate->row == NO_ROW ? NULL : &corpus->rows[candidate->row];
        Yield yield = { .fetched = 1 };

        if (attempt->stage != STAGE_DUPLICATE && row && row->features) {
            yield.useful =
                row->features->facts.kind == PAGE_ARTICLE || row->features->new_links > 0;
            yield.found = row->saved && row->opinion != OPINION_DISMISSED;
        } else if (attempt->stage != STAGE_DUPLICATE && attempt->stage != STAGE_FAILED) {
            continue; /* a forgotten page says nothing either way, unlike one that failed */
        }
        candidate_add_yield(candidate, yield);
    }
}

static GHashTable *fetches_by_fingerprint(const SpaceState *state)
{
    GHashTable *counts = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    const ReleasedLink *released;

    for (guint i = 0; i < state->attempts->len; i++)
        count_one(counts,
                  GUINT_TO_POINTER(((FetchAttempt *)state->attempts->pdata[i])->fingerprint));
    for (g_hash_table_iter_init(&each, state->released);
         g_hash_table_iter_next(&each, (gpointer *)&released, NULL);)
        if (!released->returned)
            count_one(counts, GUINT_TO_POINTER(released->fingerprint));
    return counts;
}

static InterestShare share_of(const InterestModel *interest, const Corpus *corpus, Instant today)
{
    InterestShare share = { interest, .by_site = g_hash_table_new(NULL, NULL) };
    Yield yield = { .fetched = 10, .found = 4 };
    Instant used = 0;

    for (guint m = 0; m < interest->members->len; m++)
        used = MAX(used, interest_member(interest, corpus, m)->saved->used);
    share.priority = 1 + USE_BONUS * exp2f(-(float)MAX(today - used, 0) / (float)USE_HALF_LIFE);
    for (guint i = interest->members->len; i < interest->samples->len; i++) {
        const CorpusRow *row = &corpus->rows[g_array_index(interest->samples, InterestRow, i).row];

        if (row->attempt && row->attempt->fingerprint == interest->fingerprint) {
            yield.fetched++;
            yield.found += row->opinion != OPINION_DISMISSED && row_is_in(row, interest->cluster);
        }
        if (row->opinion == OPINION_NONE && row_is_in(row, interest->cluster) && row->saved->host) {
            count_one(share.by_site, row->saved->host->site);
            share.from_all_sites++;
        }
    }
    share.priority *= powf(yield.found / yield.fetched, YIELD_POWER);
    return share;
}

static void share_clear(void *share)
{
    g_array_unref(((InterestShare *)share)->links);
    g_hash_table_unref(((InterestShare *)share)->by_site);
}

typedef struct {
    InterestShare *share;
    const ScoredLink *link;
    float worth;
} Pick;

static Pick best_pick(InterestShare *share, const Budget *budget, uint32_t round)
{
    Pick pick = { share, NULL, -1 };

    for (guint i = share->next; i < share->links->len; i++) {
        const ScoredLink *link = &g_array_index(share->links, ScoredLink, i);
        Yield *site = link->candidate->section->host->site;
        float worth = link->chance * share->priority;

        if (worth <= pick.worth)
            break;
        if (link->candidate->tried == round || site->underway >= budget->site_limit ||
            candidate_is_exhausted(link->candidate)) {
            share->next += share->next == i;
            continue;
        }
        worth *= variety_factor(count_at(share->by_site, site), share->from_all_sites);
        if (worth > pick.worth)
            pick = (Pick){ share, link, worth };
    }
    return pick;
}

static Pick next_pick(GArray *shares, const Budget *budget, uint32_t round, bool fair)
{
    Pick best = { 0 };

    for (guint i = 0; i < shares->len; i++) {
        Pick pick = best_pick(&g_array_index(shares, InterestShare, i), budget, round);

        if (!pick.link)
            continue;
        if (!best.link || (fair && pick.share->fetched != best.share->fetched
                               ? pick.share->fetched < best.share->fetched
                               : pick.worth > best.worth))
            best = pick;
    }
    return best;
}

static void take(Pick pick, SpaceState *state, int64_t now, ReleaseArgs *release)
{
    Candidate *candidate = pick.link->candidate;
    const InterestModel *interest = pick.share->interest;
    ReleasedLink released = { candidate->key, interest->fingerprint, now };

    *APPEND(release, links) =
        (Release){ g_strdup(candidate->url), candidate->sitemap ? FOR_SITEMAP : FOR_DISCOVERY,
                   g_strdup(pick.link->seed->facts.url), interest->cluster, interest->fingerprint };
    g_hash_table_add(state->released, g_memdup2(&released, sizeof released));
    mark_tried(state, &candidate->key, NO_ROW);
    candidate_add_yield(candidate, (Yield){ .underway = 1 });
    count_one(pick.share->by_site, candidate->section->host->site);
    pick.share->from_all_sites++;
    pick.share->fetched++;
}

static GArray *shares_of(const Budget *budget, const Corpus *corpus, const GArray *interests)
{
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(InterestShare));
    g_autoptr(GPtrArray) links = links_score(corpus, interests, budget);
    g_autoptr(GHashTable) fetches = fetches_by_fingerprint(corpus->state);

    g_array_set_clear_func(shares, share_clear);
    for (guint t = 0; t < interests->len; t++) {
        const InterestModel *interest = &g_array_index(interests, InterestModel, t);

        if (((GArray *)links->pdata[t])->len == 0)
            continue;

        InterestShare share = share_of(interest, corpus, budget->today);

        share.links = g_array_ref(links->pdata[t]);
        share.fetched = count_at(fetches, GUINT_TO_POINTER(interest->fingerprint));
        g_array_append_val(shares, share);
    }
    return shares;
}

static void spend(const Budget *budget, const Corpus *corpus, const GArray *interests,
                  ReleaseArgs *release)
{
    SpaceState *state = corpus->state;

    candidates_reset_counts(state->candidates);
    mark_all_tried(corpus);
    count_yields(corpus);

    g_autoptr(GArray) shares = shares_of(budget, corpus, interests);

    for (unsigned i = 0; i < budget->count; i++) {
        float turn = FAIR_SHARE * (float)g_hash_table_size(state->released);
        bool fair = floorf(turn + FAIR_SHARE) > floorf(turn);
        Pick pick = next_pick(shares, budget, state->round, fair);

        if (!pick.link)
            break;
        take(pick, state, budget->now, release);
    }
}

void budget_spend(const Budget *budget, const Corpus *corpus, const GArray *interests,
                  ReleaseArgs *release)
{
    u_int before = LEN(release, links);
    Corpus whole = *corpus;

    spend(budget, corpus, interests, release);
    /* Finding no link ends a discovery, which a look at only some of them must not. */
    whole.edge_limit = UINT32_MAX;
    if (LEN(release, links) == before && corpus->edge_limit != whole.edge_limit)
        spend(budget, &whole, interests, release);
}
