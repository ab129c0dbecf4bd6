/*
 * bench-indexing: builds a second index of the first space from the database, for the CPU time
 * that takes; then holds DOC_SIMILAR's top ten against a comparison with every page.
 */
#include "bench/first-space.h"
#include "webpagedbd/index/similar/blend.h"

#include <time.h>

enum { SUBJECTS = 100, TOP = 10 };

typedef struct {
    Id id;
    ProfileTable table;
    bool has_meaning;
    Meaning meaning;
    Hit best[TOP + 1];
} Trial;

/* Two pages are at most as similar as the blend of their words and their meanings. */
static void compare(Trial *trial, const Atlas *atlas, Id id, const Profile *profile,
                    const Meaning *meaning)
{
    float similarity = similarity_blend(
        profile_table_cosine(&trial->table, profile),
        meaning && trial->has_meaning ? meaning_cosine(meaning, &trial->meaning) : NAN);

    if (id == trial->id || similarity < trial->best[TOP - 1].key)
        return;
    must(similarity_of(atlas, &(PairArgs){ trial->id, id }, &similarity, &error));
    trial->best[TOP] = (Hit){ similarity, id };
    hits_rank(trial->best, TOP + 1, TOP);
}

static void compare_with_all(const Atlas *atlas, Trial *trials)
{
    const Index *index = atlas->index;
    Profile profile;
    Meaning meaning;

    for (uint32_t i = 0; i < SUBJECTS; i++) {
        uint32_t slot = (uint64_t)index->count * i / SUBJECTS;

        while (!index->slots[slot].live)
            slot = (slot + 1) % index->count;
        trials[i].id = index->slots[slot].id;
        trials[i].has_meaning = meanings_of_page(atlas->meanings, slot, &trials[i].meaning);
        profile_make(&profile, &atlas->weighting, index_record(index, slot).vector, PROFILE_WORDS);
        profile_table_make(&trials[i].table, &atlas->weighting, &profile);
    }
    for (uint32_t slot = 0; slot < index->count; slot++) {
        bool has_meaning = meanings_of_page(atlas->meanings, slot, &meaning);

        profile_make(&profile, &atlas->weighting, index_record(index, slot).vector, PROFILE_WORDS);
        for (Trial *trial = trials; index->slots[slot].live && trial < trials + SUBJECTS; trial++)
            compare(trial, atlas, index->slots[slot].id, &profile, has_meaning ? &meaning : NULL);
    }
}

static double recall(SpaceIndex *held)
{
    g_autofree Trial *trials = g_new0(Trial, SUBJECTS);
    Atlas atlas = space_index_atlas(held);
    unsigned found = 0;

    compare_with_all(&atlas, trials);
    for (const Trial *trial = trials; trial < trials + SUBJECTS; trial++) {
        SimilarArgs args = { trial->id, { .paging.limit = TOP } };
        g_auto(NodeList) list = { 0 };

        must(rpc_call(peer_documents(), doc_similar_1, &args, &list, &error));
        FOR_EACH(node, &list, nodes)
            for (int i = 0; i < TOP; i++)
                found += node->id == trial->best[i].id;
    }
    return (double)found / (SUBJECTS * TOP);
}

static void report(SpaceIndex *held)
{
    size_t words = 0;
    Index *index = held->index;
    double seconds = (double)clock() / CLOCKS_PER_SEC;

    must(index->count > TOP);
    for (uint32_t slot = 0; slot < index->count; slot++)
        words += index_record(index, slot).vector.count;
    printf("{\"index_us\": %.1f, \"distinct_words\": %zu, \"vocabulary\": %u, "
           "\"journal_bytes\": %zu, \"recall\": %.3f}\n",
           seconds * 1e6 / index->count, words / index->count, index_vocabulary(index)->count,
           index->journal->file->size / index->count, recall(held));
}

int main(void)
{
    join_home();
    with_first_space(report);
    return 0;
}
