/*
 * Ridge regression, solved in the dual one page at a time, so that all work is sparse. A step sees
 * the page's score without its own coefficient. That is close to its score had it been left out,
 * and serves twice: as the score, and to give a likely find a pseudo-label in the same epoch.
 *
 * An interest trains only on its members, the pages most like them, and a sample of the rest.
 * The time thus grows with the number of interests, and not with that times the pages.
 */
#include "advisord/learn/training.h"

#include <math.h>

enum { MEMBERS_MAX = 300, NEIGHBOURS_MAX = 600, BACKGROUND = 100, CENTROID_WORDS = 300 };

static const unsigned EPOCHS = 8;
static const unsigned FIRST_EPOCHS = 2; /* in which the targets still come from plain similarity */
static const float RIDGE = 2.0F;
static const float BIAS_FEATURE = 0.05F; /* the square of a feature that every page has */

/* As a training example, beside the 1 of any other page. */
static const float DISMISSED_WEIGHT = 10;

/* Of all unjudged pages together. Many of them are on the subject, so as crawls add more, they
 * would else cancel its very words, and a folder would get ever fewer finds. */
static const float UNJUDGED_WEIGHT_MOST = 100;

/* An unjudged page's pseudo-label rises from 0 to the most as its score goes from one to the other.
 * It never runs far ahead of the score, nor of the page's similarity to the members themselves.
 * Else any clump of like pages could talk itself into a folder, and the crawl would drift after it.
 */
static const float PSEUDO_LABEL_FROM = 0.6F;
static const float PSEUDO_LABEL_TO = 1.1F;
static const float PSEUDO_LABEL_MOST = 0.6F;
static const float FIRST_PSEUDO_LABEL_MOST = 0.16F;
static const float PSEUDO_LABEL_PER_SCORE = 2;
static const float PSEUDO_LABEL_PER_SIMILARITY = 4;

/* A few bookmarks are a noisy guide to what a page on their subject scores. So their mean is drawn
 * towards the usual value, the more so the fewer they are. The usual score grows with them too. */
static const float USUAL_SIMILARITY = 0.07F;
static const float USUAL_SCORE_MOST = 0.37F;
static const float USUAL_SCORE_HALF_AT = 3;
static const float TRUST_MOST = 0.65F;
static const float TRUST_HALF_AT = 1.5F;
static const float TYPICAL_MIN = 0.03F;
static const float TYPICAL_SHARE_MIN = 0.7F; /* of the mean: a narrow subject stays narrow */

static const float BASELINE_SHARE_MOST = 0.5F;
static const float CLOSE_SIMILARITY = 0.15F;
static const float CLOSE_SHARE = 0.9F;

/* A liked find was chosen for its high score, so it says less about the subject than a bookmark.
 * With equal weight, the finds would narrow an interest to what it knew best already. */
static const float LIKED_FIND_WEIGHT = 0.4F;

/* Dismissed finds that still score well, when left out, show that their like would be taken too.
 * The threshold rises by their excess over this score, as a mean over them and the liked finds. */
static const float MISTAKE_FROM = 0.6F;
static const float MARGIN_PER_EXCESS = 1.6F;
static const float JUDGED_LEAST = 10; /* so that a first dismissal does not close a folder */
static const float MARGIN_MOST = 0.25F;

typedef enum {
    EXAMPLE_MEMBER,
    EXAMPLE_OTHER_FOLDER,
    EXAMPLE_DISMISSED,
    EXAMPLE_UNJUDGED,
    EXAMPLE_UNUSED
} ExampleRole;

typedef struct {
    InterestRow *sample;
    Terms vector;
    ExampleRole role;
    float weight, target;
    float label_limit;
    float pages;         /* how many it stands for, itself included */
    float member_weight; /* how much a member defines the subject; 0 for the rest */
    bool found;          /* a member that is a liked find */
} TrainingExample;

void interest_add_weights(const InterestModel *interest, const Corpus *corpus, float *dense)
{
    for (guint i = 0; i < interest->samples->len; i++) {
        const InterestRow *sample = &g_array_index(interest->samples, InterestRow, i);

        if (sample->coefficient != 0)
            terms_add_to(corpus->rows[sample->row].vector, sample->coefficient, dense);
    }
}

void interest_erase_weights(const InterestModel *interest, const Corpus *corpus, float *dense)
{
    for (guint i = 0; i < interest->samples->len; i++) {
        const InterestRow *sample = &g_array_index(interest->samples, InterestRow, i);

        if (sample->coefficient != 0)
            terms_erase_from(corpus->rows[sample->row].vector, dense);
    }
}

static Terms centroid_of(const InterestModel *interest, const Corpus *corpus, float *dense)
{
    GArray *sum = g_array_new(FALSE, FALSE, sizeof(Term));

    for (guint m = 0; m < interest->members->len; m++)
        terms_add_to(interest_member(interest, corpus, m)->vector, 1, dense);
    for (guint m = 0; m < interest->members->len; m++) {
        Terms vector = interest_member(interest, corpus, m)->vector;

        for (uint32_t i = 0; i < vector.count; i++) {
            Term term = { vector.items[i].id, dense[vector.items[i].id] };

            if (term.weight != 0)
                g_array_append_val(sum, term);
            dense[term.id] = 0;
        }
    }

    Terms centroid = { .count = sum->len };

    centroid.items = (Term *)g_array_free(sum, FALSE);
    terms_keep_heaviest(&centroid, CENTROID_WORDS);
    terms_normalise(centroid);
    return centroid;
}

/* Makes each page a sample of the interests whose centroids it is nearest to. */
void interests_choose_samples(GArray *interests, Corpus *corpus, float *dense)
{
    g_autofree Terms *centroids = g_new0(Terms, interests->len);
    g_autofree float *similarity = g_new0(float, interests->len);

    for (guint t = 0; t < interests->len; t++)
        centroids[t] = centroid_of(&g_array_index(interests, InterestModel, t), corpus, dense);

    g_autoptr(TermMatrix) matrix = term_matrix_new(centroids, interests->len, corpus->word_count);

    for (uint32_t r = 0; r < corpus->row_count; r++) {
        CorpusRow nearest = { 0 };

        term_matrix_multiply(matrix, corpus->rows[r].vector, similarity);
        for (guint t = 0; t < interests->len; t++) {
            const InterestModel *interest = &g_array_index(interests, InterestModel, t);
            const FetchAttempt *attempt = corpus->rows[r].attempt;
            bool sent = attempt && attempt_serves(attempt, interest);

            if (centroids[t].count)
                row_offer_match(&nearest, (InterestScore){ t, similarity[t] + (sent ? 1.0F : 0) });
        }
        for (unsigned m = 0; m < nearest.match_count; m++) {
            InterestRow sample = { r, .score = similarity[nearest.matches[m].interest] };

            g_array_append_val(
                g_array_index(interests, InterestModel, nearest.matches[m].interest).samples,
                sample);
        }
    }
    for (guint t = 0; t < interests->len; t++)
        terms_clear(&centroids[t]);
}

static int nearest_first(const void *a, const void *b)
{
    const InterestRow *x = a, *y = b;

    if (x->score != y->score)
        return x->score < y->score ? 1 : -1;
    return x->row < y->row ? -1 : 1;
}

static void take_row(GArray *samples, bool *taken, uint32_t row)
{
    InterestRow sample = { row };

    if (!taken[row])
        g_array_append_val(samples, sample);
    taken[row] = true;
}

/* The members come first, then the background, then the assigned pages, nearest first. Gives the
 * number of samples up to the end of the background. */
static guint order_samples(InterestModel *interest, const Corpus *corpus)
{
    g_autoptr(GArray) assigned = g_steal_pointer(&interest->samples);
    g_autofree bool *taken = g_new0(bool, corpus->row_count);
    uint32_t stride = corpus->row_count / BACKGROUND + 1;

    interest->samples = g_array_new(FALSE, FALSE, sizeof(InterestRow));
    for (guint m = 0; m < interest->members->len; m++)
        take_row(interest->samples, taken, g_array_index(interest->members, uint32_t, m));
    for (uint32_t r = 0; r < corpus->row_count; r += stride)
        take_row(interest->samples, taken, r);

    guint fixed = interest->samples->len;

    g_array_sort(assigned, nearest_first);
    for (guint i = 0; i < assigned->len; i++)
        take_row(interest->samples, taken, g_array_index(assigned, InterestRow, i).row);
    return fixed;
}

/* What lies above, below or unfiled may well share a folder's subject, so it is no counter-example.
 */
static ExampleRole role_of(const InterestModel *interest, const Corpus *corpus,
                           const CorpusRow *row)
{
    if (row->weight == 0 || row->vector.count == 0)
        return EXAMPLE_UNUSED;
    if (row->opinion == OPINION_DISMISSED)
        return EXAMPLE_DISMISSED;
    if (row->opinion != OPINION_LIKED)
        return EXAMPLE_UNJUDGED;
    for (uint32_t i = 0; i < saved_folder_count(row->saved); i++) {
        Id cluster = saved_folder(row->saved, i);

        if (cluster == 0 || folders_are_related(corpus->state, cluster, interest->cluster))
            return EXAMPLE_UNUSED;
    }
    return EXAMPLE_OTHER_FOLDER;
}

/* The background takes on the weight of the unjudged pages that are left out. Else the nearest
 * pages, which are the likeliest to be on the subject, would carry all the weight against it. */
static void weigh_left_out(GArray *examples, const InterestRow *background_end, unsigned left_out)
{
    TrainingExample *all = (TrainingExample *)examples->data;
    g_autoptr(GPtrArray) background = g_ptr_array_new();

    for (guint i = 0; i < examples->len && all[i].sample < background_end; i++)
        if (all[i].role == EXAMPLE_UNJUDGED)
            g_ptr_array_add(background, &all[i]);
    for (guint i = 0; i < background->len; i++)
        ((TrainingExample *)background->pdata[i])->pages +=
            (float)left_out / (float)background->len;
}

static GArray *examples_of(InterestModel *interest, const Corpus *corpus)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(TrainingExample));
    guint fixed = order_samples(interest, corpus), neighbours = 0, left_out = 0;
    /* The user's own come first. Where there are none, the finds stand in for them. */
    bool has_bookmarks = !saved_was_found(interest_member(interest, corpus, 0)->saved);

    for (guint i = 0; i < interest->samples->len; i++) {
        InterestRow *sample = &g_array_index(interest->samples, InterestRow, i);
        const CorpusRow *row = &corpus->rows[sample->row];
        ExampleRole role =
            i < interest->members->len ? EXAMPLE_MEMBER : role_of(interest, corpus, row);

        if (role == EXAMPLE_UNUSED || (role == EXAMPLE_MEMBER && i >= MEMBERS_MAX))
            continue;
        if (i >= fixed && role != EXAMPLE_DISMISSED && neighbours++ >= NEIGHBOURS_MAX) {
            left_out += role == EXAMPLE_UNJUDGED;
            continue;
        }

        TrainingExample example = { sample, row->vector, role,
                                    role == EXAMPLE_DISMISSED ? DISMISSED_WEIGHT : 1, .pages = 1 };

        example.weight *= role == EXAMPLE_OTHER_FOLDER ? MIN(row->weight, 1) : row->weight;
        if (role == EXAMPLE_MEMBER) {
            example.found = saved_was_found(row->saved);
            example.member_weight = example.found && has_bookmarks ? LIKED_FIND_WEIGHT : 1;
        }
        g_array_append_val(examples, example);
    }
    weigh_left_out(examples, (InterestRow *)interest->samples->data + fixed, left_out);
    return examples;
}

/* The descent is slow where like follows like. A fixed seed keeps a round repeatable. */
static void shuffle(GArray *examples)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(1);
    TrainingExample *all = (TrainingExample *)examples->data;

    for (guint i = examples->len; i > 1; i--) {
        TrainingExample *other = &all[g_rand_int_range(generator, 0, (gint32)i)], last = all[i - 1];

        all[i - 1] = *other;
        *other = last;
    }
}

static float usual_score(const InterestModel *interest)
{
    float count = (float)MIN(interest->members->len, MEMBERS_MAX);

    return USUAL_SCORE_MOST * count / (count + USUAL_SCORE_HALF_AT);
}

static float typical_score(const GArray *examples, float usual)
{
    float sum = 0, count = 0;

    for (guint i = 0; i < examples->len; i++) {
        const TrainingExample *example = &g_array_index(examples, TrainingExample, i);

        sum += example->member_weight * MAX(example->sample->score, 0);
        count += example->member_weight;
    }

    float others = MAX(count - 1, 0);
    float trust = TRUST_MOST * others / (others + TRUST_HALF_AT);
    float mean = MAX(sum / count, TYPICAL_MIN);

    return MAX(usual * powf(mean / usual, trust), TYPICAL_SHARE_MIN * mean);
}

static float confidence_of(const TrainingExample *example, float typical)
{
    float confidence = (example->sample->score / typical - PSEUDO_LABEL_FROM) /
                       (PSEUDO_LABEL_TO - PSEUDO_LABEL_FROM);

    return CLAMP(confidence, 0, 1);
}

/* The similarity that foreign pages have too: that of the lower quartile,
 * unless even those pages are on the subject. Where the members are very close, more is asked,
 * since a page may share a site's or a language's habits with them, and nothing else. */
static float baseline_similarity(const GArray *examples, float members)
{
    g_auto(Terms) all = { g_new(Term, examples->len), examples->len };
    float own = 0, nearest = 0;

    for (guint i = 0; i < examples->len; i++) {
        const TrainingExample *example = &g_array_index(examples, TrainingExample, i);

        all.items[i] = (Term){ i, -example->sample->score };
        nearest = MAX(nearest, example->sample->score);
        own += example->target * example->sample->score / members;
    }
    terms_keep_heaviest(&all, examples->len / 4 + 1);

    float baseline =
        MIN(-all.items[all.count - 1].weight, BASELINE_SHARE_MOST * (members > 1 ? own : nearest));

    return baseline +
           CLOSE_SHARE * (members - 1) / members * MAX(own - baseline - CLOSE_SIMILARITY, 0);
}

/* The first pseudo-labels come from a page's mean similarity to the members. Were all unjudged
 * pages taken for foreign at first, a hundred on the subject would drown out three bookmarks for
 * good.
 *
 * The members' targets go by their weights, with a mean of 1. The mean weight falls as the user
 * confirms finds: unjudged pages are then needed less as counter-examples, and may get higher
 * pseudo-labels. */
static void set_first_targets(GArray *examples, InterestModel *interest, const Corpus *corpus,
                              float *dense)
{
    TrainingExample *all = (TrainingExample *)examples->data;
    float members = 0, unjudged = 0, mean_weight = 0;

    for (guint i = 0; i < examples->len; i++) {
        members += all[i].role == EXAMPLE_MEMBER;
        unjudged += all[i].role == EXAMPLE_UNJUDGED ? all[i].pages : 0;
        mean_weight += all[i].member_weight;
    }
    mean_weight /= members;
    for (guint i = 0; i < examples->len; i++) {
        all[i].target = all[i].member_weight / mean_weight;
        if (all[i].role == EXAMPLE_MEMBER)
            terms_add_to(all[i].vector, all[i].target, dense);
        if (all[i].role == EXAMPLE_UNJUDGED)
            all[i].weight *= all[i].pages * mean_weight * MIN(UNJUDGED_WEIGHT_MOST / unjudged, 1);
    }
    for (guint i = 0; i < interest->samples->len; i++) {
        InterestRow *sample = interest_sample(interest, i);

        sample->score = terms_dot(corpus->rows[sample->row].vector, dense) / members;
    }
    for (guint i = 0; i < examples->len; i++)
        all[i].sample->score =
            (members * all[i].sample->score - all[i].target) / MAX(members - all[i].target, 1);

    float baseline = baseline_similarity(examples, members);

    for (guint i = 0; i < interest->samples->len; i++)
        interest_sample(interest, i)->score -= baseline;

    float typical = typical_score(examples, USUAL_SIMILARITY);

    for (guint i = 0; i < interest->samples->len; i++)
        interest_sample(interest, i)->similarity =
            (interest_sample(interest, i)->score + baseline / 2) / (typical + baseline / 2);
    for (guint i = 0; i < examples->len; i++) {
        all[i].label_limit =
            PSEUDO_LABEL_PER_SIMILARITY / mean_weight * MAX(all[i].sample->score, 0);
        if (all[i].role == EXAMPLE_UNJUDGED)
            all[i].target =
                MIN(FIRST_PSEUDO_LABEL_MOST * confidence_of(&all[i], typical), all[i].label_limit);
        if (all[i].role == EXAMPLE_MEMBER)
            terms_erase_from(all[i].vector, dense);
    }
}

static float score_without_self(const InterestRow *sample, Terms vector, const float *dense,
                                float bias)
{
    return terms_dot(vector, dense) + bias - OWN_SHARE * sample->coefficient;
}

static float pseudo_label_of(const TrainingExample *example, float typical)
{
    float limit = CLAMP(PSEUDO_LABEL_PER_SCORE * example->sample->score, 0, example->label_limit);

    return MIN(PSEUDO_LABEL_MOST * confidence_of(example, typical), limit);
}

/* Leaves the weights in `dense`, and gives the bias. */
static float coordinate_descent(GArray *examples, float usual, float *dense)
{
    float bias = 0;

    for (unsigned epoch = 0; epoch < EPOCHS; epoch++) {
        float typical = typical_score(examples, usual);

        for (guint i = 0; i < examples->len; i++) {
            TrainingExample *example = &g_array_index(examples, TrainingExample, i);
            InterestRow *sample = example->sample;
            float penalty = RIDGE / example->weight;

            sample->score = score_without_self(sample, example->vector, dense, bias);
            if (epoch >= FIRST_EPOCHS && example->role == EXAMPLE_UNJUDGED)
                example->target = pseudo_label_of(example, typical);

            float step =
                (example->target - sample->score - (OWN_SHARE + penalty) * sample->coefficient) /
                (1 + BIAS_FEATURE + penalty);

            terms_add_to(example->vector, step, dense);
            bias += step * BIAS_FEATURE;
            sample->coefficient += step;
        }
    }
    return bias;
}

static float margin_for_mistakes(const GArray *examples)
{
    float excess = 0, judged = 0;

    for (guint i = 0; i < examples->len; i++) {
        const TrainingExample *example = &g_array_index(examples, TrainingExample, i);
        bool mistake = example->role == EXAMPLE_DISMISSED && example->sample->score > MISTAKE_FROM;

        excess += mistake ? example->sample->score - MISTAKE_FROM : 0;
        judged += mistake || example->found;
    }
    return MIN(MARGIN_PER_EXCESS * excess / MAX(judged, JUDGED_LEAST), MARGIN_MOST);
}

void interest_train(InterestModel *interest, const Corpus *corpus, float *dense)
{
    g_autoptr(GArray) examples = examples_of(interest, corpus);
    InterestRow *samples = (InterestRow *)interest->samples->data;

    shuffle(examples);
    set_first_targets(examples, interest, corpus, dense);

    float usual = usual_score(interest);
    float bias = coordinate_descent(examples, usual, dense);

    for (guint i = 0; i < interest->samples->len; i++)
        samples[i].score =
            score_without_self(&samples[i], corpus->rows[samples[i].row].vector, dense, bias);
    for (guint i = 0; i < examples->len; i++)
        terms_erase_from(g_array_index(examples, TrainingExample, i).vector, dense);

    float typical = typical_score(examples, usual);

    for (guint i = 0; i < interest->samples->len; i++) {
        samples[i].by_words = samples[i].score /= typical;
        samples[i].coefficient /= typical;
    }
    interest->bias = bias / typical;
    interest->margin = margin_for_mistakes(examples);
}
