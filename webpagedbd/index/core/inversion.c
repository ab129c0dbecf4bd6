#include "webpagedbd/index/core/inversion.h"

struct SegmentDraft {
    guint place, end; /* of the segments that it is to replace */
    uint32_t first, slots, term_count;
    Vector *vectors;
    WeightedTerm *terms; /* of all the vectors; the journal's own move when it grows */
    Segment *segment;
};

static SegmentDraft *draft_new(const Index *index, guint place, guint end, uint32_t first,
                               uint32_t slots)
{
    SegmentDraft draft = {
        place, end, first, slots, index_vocabulary(index)->count, g_new0(Vector, slots)
    };
    size_t count = 0;

    for (uint32_t i = 0; i < slots; i++) {
        if (index->slots[first + i].present)
            draft.vectors[i] = index_record(index, first + i).vector;
        count += draft.vectors[i].count;
    }

    WeightedTerm *next = draft.terms = g_new(WeightedTerm, count + 1);

    for (Vector *vector = draft.vectors; vector < draft.vectors + slots; vector++) {
        if (vector->count)
            vector->terms = memcpy(next, vector->terms, vector->count * sizeof *next);
        next += vector->count;
    }
    return g_memdup2(&draft, sizeof draft);
}

void segment_draft_free(SegmentDraft *draft)
{
    g_clear_pointer(&draft->segment, segment_free);
    g_free(draft->terms);
    g_free(draft->vectors);
    g_free(draft);
}

void segment_draft_build(SegmentDraft *draft)
{
    draft->segment = segment_new(draft->first, draft->vectors, draft->slots, draft->term_count);
}

static Glossary *make_glossary(const Index *index, uint32_t first, uint32_t slots)
{
    g_autofree GlossaryPage *pages = g_new0(GlossaryPage, slots);

    /* An absent slot may hold the one record of a spelling that later pages use. */
    for (uint32_t i = 0; i < slots; i++) {
        JournalRecord record = index_record(index, first + i);

        pages[i] =
            (GlossaryPage){ index->details[first + i].label, record.address, record.spellings };
    }

    Glossary *glossary = glossary_new(first, pages, slots);

    slab_spill(&glossary->slab, index->directory);
    return glossary;
}

void segment_draft_put(SegmentDraft *draft, Index *index)
{
    segment_spill(draft->segment, index->directory);
    g_ptr_array_insert(index->segments, (int)draft->end, g_steal_pointer(&draft->segment));
    g_ptr_array_insert(index->glossaries, (int)draft->end,
                       make_glossary(index, draft->first, draft->slots));
    g_ptr_array_remove_range(index->segments, draft->place, draft->end - draft->place);
    g_ptr_array_remove_range(index->glossaries, draft->place, draft->end - draft->place);
}

/* Takes the draft, which may be NULL; false if it is. */
static bool build_and_put(Index *index, SegmentDraft *draft)
{
    if (!draft)
        return false;
    segment_draft_build(draft);
    segment_draft_put(draft, index);
    segment_draft_free(draft);
    return true;
}

void index_invert(Index *index)
{
    g_hash_table_remove_all(index->unclaimed);
    while (index->inverted < index->count) {
        uint32_t slots = MIN(index->count - index->inverted, SEGMENT_SLOTS_MAX);
        guint end = index->segments->len;

        build_and_put(index, draft_new(index, end, end, index->inverted, slots));
        index->inverted += slots;
    }
}

SegmentDraft *segment_draft_of_merge(const Index *index, uint32_t limit)
{
    Segment **segments = (Segment **)index->segments->pdata;

    for (guint place = 0; place < index->segments->len; place++) {
        uint32_t slots = segments[place]->slots;
        guint end = place + 1;

        while (end < index->segments->len && slots + segments[end]->slots <= limit)
            slots += segments[end++]->slots;
        /* Only when it grows by half, so that a page is inverted a bounded number of times. */
        if (slots * 2 >= segments[place]->slots * 3)
            return draft_new(index, place, end, segments[place]->first, slots);
    }
    return NULL;
}

bool index_merge(Index *index, uint32_t limit)
{
    return build_and_put(index, segment_draft_of_merge(index, limit));
}

bool index_scrub(Index *index)
{
    for (guint place = 0; place < index->glossaries->len; place++) {
        const Glossary *glossary = index->glossaries->pdata[place];
        uint32_t present = 0;

        for (uint32_t i = 0; i < glossary->slots; i++)
            present += index->slots[glossary->first + i].present;
        if (present < glossary->pages)
            return build_and_put(
                index, draft_new(index, place, place + 1, glossary->first, glossary->slots));
    }
    return false;
}
