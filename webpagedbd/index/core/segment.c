#include "webpagedbd/index/core/segment.h"

enum { FIND_AT_ONCE = 32 };

static size_t offset_of_posting(const Segment *segment, size_t posting)
{
    return (segment->term_count * 2 + 1) * sizeof(uint32_t) + posting * sizeof(Posting);
}

static void lay_out(Segment *segment)
{
    segment->terms = segment->slab.bytes;
    segment->starts = segment->terms + segment->term_count;
    segment->postings = (Posting *)(segment->starts + segment->term_count + 1);
}

/* Counts each word's pages in `tally`, and gives a bit for each word that has any. */
static uint64_t *count_terms(Segment *segment, const Vector *vectors, uint32_t *tally)
{
    size_t room = 1;
    uint64_t *used = g_new0(uint64_t, room);

    for (const Vector *vector = vectors; vector < vectors + segment->slots; vector++) {
        segment->posting_count += vector->count;
        for (size_t i = 0; i < vector->count; i++) {
            TermId term = term_id(vector->terms[i]);

            if (tally[term]++)
                continue;
            for (; room <= term / 64; room *= 2) {
                used = g_renew(uint64_t, used, room * 2);
                memset(used + room, 0, room * sizeof *used);
            }
            used[term / 64] |= (uint64_t)1 << term % 64;
            segment->term_count++;
        }
    }
    return used;
}

/* Writes the dictionary, and turns each count in `tally` into where the word's postings start. */
static void list_terms(Segment *segment, const uint64_t *used, uint32_t *tally)
{
    size_t listed = 0;

    segment->starts[0] = 0;
    for (size_t word = 0; listed < segment->term_count; word++) {
        for (uint64_t bits = used[word]; bits; bits &= bits - 1, listed++) {
            TermId term = word * 64 + __builtin_ctzll(bits);

            segment->terms[listed] = term;
            segment->starts[listed + 1] = segment->starts[listed] + tally[term];
            tally[term] = segment->starts[listed];
        }
    }
}

Segment *segment_new(uint32_t first, const Vector *vectors, uint32_t slots, uint32_t term_count)
{
    Segment segment = { .first = first, .slots = slots };
    g_autofree uint32_t *tally = g_new0(uint32_t, term_count);
    g_autofree uint64_t *used = count_terms(&segment, vectors, tally);

    segment.slab = slab_new(offset_of_posting(&segment, segment.posting_count));
    lay_out(&segment);
    list_terms(&segment, used, tally);

    Posting *postings = segment.postings;

    for (uint32_t place = 0; place < slots; place++) {
        Vector vector = vectors[place];

        for (size_t i = 0; i < vector.count; i++) {
            WeightedTerm weighted = vector.terms[i];

            postings[tally[term_id(weighted)]++] = (Posting){ place, term_level(weighted) };
        }
    }
    return g_memdup2(&segment, sizeof segment);
}

void segment_free(Segment *segment)
{
    slab_clear(&segment->slab);
    g_free(segment);
}

void segment_spill(Segment *segment, Directory *directory)
{
    slab_spill(&segment->slab, directory);
    lay_out(segment);
}

void segment_checkpoint(Segment *segment, Directory *directory, Checkpoint *checkpoint)
{
    CHECKPOINT_FIELD(checkpoint, segment->first);
    CHECKPOINT_FIELD(checkpoint, segment->slots);
    CHECKPOINT_FIELD(checkpoint, segment->term_count);
    CHECKPOINT_FIELD(checkpoint, segment->posting_count);
    slab_checkpoint(&segment->slab, directory, checkpoint);
    if (checkpoint_is_loading(checkpoint) && !checkpoint_is_refused(checkpoint))
        lay_out(segment);
}

/* Binary searches in step, without branches. */
static void find_some(const Segment *segment, const TermId *terms, size_t count, Postings *postings)
{
    uint32_t at[FIND_AT_ONCE] = { 0 };

    for (size_t span = segment->term_count; span > 1; span -= span / 2)
        for (size_t i = 0; i < count; i++)
            at[i] += (segment->terms[at[i] + span / 2] <= terms[i]) * (span / 2);
    for (size_t i = 0; i < count; i++) {
        uint32_t start = segment->starts[at[i]];
        bool found = segment->term_count && segment->terms[at[i]] == terms[i];
        size_t pages = found ? segment->starts[at[i] + 1] - start : 0;

        if (!slab_is_sound(&segment->slab, offset_of_posting(segment, start),
                           pages * sizeof(Posting)))
            pages = 0;
        postings[i] = (Postings){ segment->postings + start, pages };
    }
}

void segment_find(const Segment *segment, const TermId *terms, size_t count, Postings *postings)
{
    if (!slab_is_sound(&segment->slab, 0, offset_of_posting(segment, 0))) {
        for (size_t i = 0; i < count; i++)
            postings[i] = (Postings){ segment->postings, 0 };
        return;
    }
    for (size_t done = 0; done < count; done += FIND_AT_ONCE)
        find_some(segment, terms + done, MIN(count - done, FIND_AT_ONCE), postings + done);
}
