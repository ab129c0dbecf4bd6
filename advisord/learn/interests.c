#include "advisord/learn/interests.h"

#include "common/base/key.h"

enum {
    EXEMPLARS_MAX = 240, /* the best-liked pages of a folder, which alone decide how it splits */
    GROUP_MIN = 3,
    GROUPS_MAX = 24
};

/* Groups stay apart if they are less alike than this share of a page and its nearest neighbour. */
static const float APART_SHARE = 0.25F;

typedef struct {
    uint32_t count;
    float *similarity; /* count by count: between groups, the mean of their pages' */
    uint32_t *group;   /* of each page: the first page in it */
    uint32_t *size;    /* of the group that each page is first in, or 0 */
} Grouping;

static float *similarity_at(const Grouping *grouping, uint32_t a, uint32_t b)
{
    return &grouping->similarity[(size_t)a * grouping->count + b];
}

static Terms vector_at(const Corpus *corpus, const GArray *rows, guint i)
{
    return corpus->rows[g_array_index(rows, uint32_t, i)].vector;
}

/* Gives the mean similarity of a page and its nearest neighbour. */
static float compare_pages(Grouping *grouping, const Corpus *corpus, const GArray *rows,
                           float *scratch)
{
    float sum = 0;

    for (uint32_t a = 0; a < grouping->count; a++) {
        float nearest = 0;

        terms_add_to(vector_at(corpus, rows, a), 1, scratch);
        for (uint32_t b = a + 1; b < grouping->count; b++)
            *similarity_at(grouping, a, b) = *similarity_at(grouping, b, a) =
                terms_dot(vector_at(corpus, rows, b), scratch);
        terms_erase_from(vector_at(corpus, rows, a), scratch);
        for (uint32_t b = 0; b < grouping->count; b++)
            nearest = MAX(nearest, *similarity_at(grouping, a, b));
        sum += nearest;
        grouping->group[a] = a;
        grouping->size[a] = 1;
    }
    return sum / (float)grouping->count;
}

static void merge(Grouping *grouping, uint32_t a, uint32_t b)
{
    float share = (float)grouping->size[a] / (float)(grouping->size[a] + grouping->size[b]);

    for (uint32_t other = 0; other < grouping->count; other++) {
        *similarity_at(grouping, a, other) = *similarity_at(grouping, other, a) =
            share * *similarity_at(grouping, a, other) +
            (1 - share) * *similarity_at(grouping, b, other);
        if (grouping->group[other] == b)
            grouping->group[other] = a;
    }
    grouping->size[a] += grouping->size[b];
    grouping->size[b] = 0;
}

/* Merges the two groups that are most alike, of those that reach `apart` or have one that is
 * smaller than `least`. */
static bool merge_closest(Grouping *grouping, float apart, uint32_t least)
{
    uint32_t first = 0, second = 0;
    float best = -1;

    for (uint32_t a = 0; a < grouping->count; a++) {
        for (uint32_t b = a + 1; grouping->size[a] && b < grouping->count; b++) {
            float similarity = *similarity_at(grouping, a, b);

            if (grouping->size[b] && similarity > best &&
                (similarity >= apart || MIN(grouping->size[a], grouping->size[b]) < least)) {
                best = similarity;
                first = a;
                second = b;
            }
        }
    }
    if (second)
        merge(grouping, first, second);
    return second;
}

static InterestModel *add_interest(GArray *interests, const Corpus *corpus, Id cluster)
{
    InterestModel interest = { .cluster = cluster,
                               .paused = folder_is_paused(corpus->state, cluster),
                               .members = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                               .samples = g_array_new(FALSE, FALSE, sizeof(InterestRow)) };

    g_array_append_val(interests, interest);
    return &g_array_index(interests, InterestModel, interests->len - 1);
}

/* Each row from `first` on joins the one of `count` interests whose members it is most like. */
static void join_nearest(InterestModel *interests, guint count, const Corpus *corpus,
                         const GArray *rows, guint first, float *scratch)
{
    g_autofree InterestScore *best = g_new0(InterestScore, rows->len);

    g_assert(interests);
    for (guint t = 0; count > 1 && first < rows->len && t < count; t++) {
        const GArray *members = interests[t].members;

        for (guint m = 0; m < members->len; m++)
            terms_add_to(vector_at(corpus, members, m), 1.0F / (float)members->len, scratch);
        for (guint i = first; i < rows->len; i++) {
            float similarity = terms_dot(vector_at(corpus, rows, i), scratch);

            if (similarity > best[i].score)
                best[i] = (InterestScore){ t, similarity };
        }
        for (guint m = 0; m < members->len; m++)
            terms_erase_from(vector_at(corpus, members, m), scratch);
    }
    for (guint i = first; i < rows->len; i++)
        g_array_append_val(interests[best[i].interest].members, g_array_index(rows, uint32_t, i));
}

/* Moves the user's own bookmarks to the front, and counts them. Liked finds are left out of the
 * splitting: they huddle in the middle of a subject, and would make its edges seem another. */
static guint own_first(const Corpus *corpus, GArray *rows)
{
    g_autoptr(GArray) finds = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t *all = (uint32_t *)rows->data;
    guint own = 0;

    for (guint i = 0; i < rows->len; i++) {
        if (saved_was_found(corpus->rows[all[i]].saved))
            g_array_append_val(finds, all[i]);
        else
            all[own++] = all[i];
    }
    g_array_append_vals(g_array_set_size(rows, own), finds->data, finds->len);
    return own ? own : rows->len;
}

/* By average-link clustering. The rows come best liked first, so each group's exemplar does. */
static void split_folder(GArray *interests, const Corpus *corpus, Id cluster, GArray *rows,
                         float *scratch)
{
    uint32_t own = own_first(corpus, rows), count = MIN(own, EXEMPLARS_MAX), groups = count;
    g_autofree float *similarity = g_new0(float, (size_t)count *count);
    g_autofree uint32_t *group = g_new0(uint32_t, count), *size = g_new0(uint32_t, count);
    Grouping grouping = { count, similarity, group, size };
    float apart = APART_SHARE * compare_pages(&grouping, corpus, rows, scratch);
    guint first = interests->len;

    while (merge_closest(&grouping, apart, 0) || merge_closest(&grouping, apart, GROUP_MIN) ||
           (groups > GROUPS_MAX && merge_closest(&grouping, 0, 0)))
        groups--;
    for (uint32_t a = 0; a < count; a++) {
        InterestModel *interest = size[a] ? add_interest(interests, corpus, cluster) : NULL;

        for (uint32_t b = a; interest && b < count; b++)
            if (group[b] == a)
                g_array_append_val(interest->members, g_array_index(rows, uint32_t, b));
    }
    join_nearest(&g_array_index(interests, InterestModel, first), groups, corpus, rows, count,
                 scratch);
}

static void interest_clear(void *interest)
{
    g_array_unref(((InterestModel *)interest)->members);
    g_array_unref(((InterestModel *)interest)->samples);
}

static int by_id(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return (a > b) - (a < b);
}

/* Two bookmarks of one text would vouch for each other, and make the subject seem a narrow one. */
static bool repeats_last(GHashTable *last_folders, const CorpusRow *row, Id cluster)
{
    if (!row->features || row->features->facts.kind != PAGE_ARTICLE)
        return false;

    gpointer mark = GUINT_TO_POINTER(cluster + 1);
    bool repeats = g_hash_table_lookup(last_folders, &row->features->facts.text_key) == mark;

    g_hash_table_insert(last_folders, &row->features->facts.text_key, mark);
    return repeats;
}

/* A cluster's id -> its liked rows that have words. */
static GTree *liked_by_folder(const Corpus *corpus)
{
    GTree *folders = g_tree_new_full(by_id, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) last_folders = g_hash_table_new(key_hash, key_equal);

    for (uint32_t r = 0; r < corpus->row_count; r++) {
        const CorpusRow *row = &corpus->rows[r];

        for (uint32_t i = 0; row->opinion == OPINION_LIKED && i < saved_folder_count(row->saved);
             i++) {
            gpointer cluster = GUINT_TO_POINTER(saved_folder(row->saved, i));
            GArray *rows = g_tree_lookup(folders, cluster);

            if (!rows) {
                rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
                g_tree_insert(folders, cluster, rows);
            }
            if (row->vector.count && !repeats_last(last_folders, row, saved_folder(row->saved, i)))
                g_array_append_val(rows, r);
        }
    }
    return folders;
}

GArray *interests_of(const Corpus *corpus)
{
    GArray *interests = g_array_new(FALSE, FALSE, sizeof(InterestModel));
    g_autoptr(GTree) folders = liked_by_folder(corpus);
    g_autofree float *scratch = g_new0(float, corpus->word_count);

    g_array_set_clear_func(interests, interest_clear);
    for (GTreeNode *node = g_tree_node_first(folders); node; node = g_tree_node_next(node)) {
        Id cluster = GPOINTER_TO_UINT(g_tree_node_key(node));
        GArray *rows = g_tree_node_value(node);

        if (rows->len)
            split_folder(interests, corpus, cluster, rows, scratch);
        else
            add_interest(interests, corpus, cluster);
    }
    return interests;
}
