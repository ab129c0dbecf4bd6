#include "webpagedbd/index/core/index.h"

#include "common/base/key.h"
#include "common/base/metrics.h"
#include "common/base/utf8.h"
#include "common/words/alphabet.h"
#include "common/words/stem.h"
#include "webpagedbd/index/core/entry-words.h"
#include "webpagedbd/store/nodes.h"

#include <math.h>

METRIC(pages_indexed_total, "Pages whose words have been indexed.");

enum { LABEL_BYTES = 200, WASTE_ALLOWED = 1 << 20 };

static int64_t look_up(GHashTable *slots, unsigned key)
{
    return (int64_t)GPOINTER_TO_UINT(g_hash_table_lookup(slots, GUINT_TO_POINTER(key))) - 1;
}

static void note(GHashTable *slots, Id id, uint32_t slot)
{
    g_hash_table_insert(slots, GUINT_TO_POINTER(id), GUINT_TO_POINTER(slot + 1));
}

static uint32_t add_slot(Index *index, size_t offset, const JournalRecord *record)
{
    if (index->count == index->room) {
        index->room += index->room / 4 + 16;
        index->slots = g_renew(IndexSlot, index->slots, index->room);
        index->offsets = g_renew(size_t, index->offsets, index->room);
        index->facts = g_renew(SlotFacts, index->facts, index->room);
        index->details = g_renew(SlotDetails, index->details, index->room);
    }
    if (index->count % 64 == 0) {
        index->live_set = g_renew(uint64_t, index->live_set, index->count / 64 + 2);
        index->live_set[index->count / 64 + 1] = 0;
    }
    index->slots[index->count] = (IndexSlot){ record->id, record->length };
    index->offsets[index->count] = offset;
    index->details[index->count] = (SlotDetails){ 0 };
    index->facts[index->count] = (SlotFacts){ 0 };
    return index->count++;
}

Index *index_open(Directory *directory, GError **error)
{
    Journal *journal = journal_open(directory, error);

    if (!journal)
        return NULL;

    Index *index = g_new0(Index, 1);

    index->directory = directory;
    index->live_set = g_new0(uint64_t, 1);
    index->journal = journal;
    index->slot_by_id = g_hash_table_new(NULL, NULL);
    index->unclaimed = g_hash_table_new(NULL, NULL);
    index->hosts = g_ptr_array_new_with_free_func(g_free);
    index->host_by_name = g_hash_table_new(text_hash, g_str_equal);
    index->segments = g_ptr_array_new_with_free_func((GDestroyNotify)segment_free);
    index->glossaries = g_ptr_array_new_with_free_func((GDestroyNotify)glossary_free);
    g_mutex_init(&index->memo_lock);
    return index;
}

bool index_recover(Index *index, GError **error)
{
    const MappedFile *file = index->journal->file;

    if (!journal_recover(index->journal, error))
        return false;
    for (size_t offset = file->inherited; offset < file->size;) {
        JournalRecord record = journal_read(index->journal, offset);

        note(index->unclaimed, record.id, add_slot(index, offset, &record));
        offset += record.size;
    }
    return true;
}

static void forget_names(SlotDetails *details)
{
    g_clear_pointer(&details->label, g_free);
    g_clear_pointer(&details->tags, g_strfreev);
    g_clear_pointer(&details->tag_names, g_strfreev);
    g_clear_pointer(&details->clusters, g_free);
}

void index_free(Index *index)
{
    for (uint32_t slot = 0; slot < index->count; slot++)
        forget_names(&index->details[slot]);
    g_free(index->slots);
    g_free(index->offsets);
    g_free(index->live_set);
    g_free(index->facts);
    g_free(index->details);
    g_hash_table_unref(index->host_by_name);
    g_ptr_array_unref(index->hosts);
    g_free(index->rarities);
    g_hash_table_unref(index->slot_by_id);
    g_hash_table_unref(index->unclaimed);
    g_ptr_array_unref(index->segments);
    g_ptr_array_unref(index->glossaries);
    journal_free(index->journal);
    g_mutex_clear(&index->memo_lock);
    g_free(index);
}

/* ---- Changes ---- */

static void set_live(Index *index, uint32_t slot, bool live)
{
    if (index->slots[slot].live == live)
        return;

    Vector vector = index_record(index, slot).vector;
    uint32_t *pages = index->journal->vocabulary.pages;
    int step = live ? 1 : -1;

    for (size_t i = 0; i < vector.count; i++)
        pages[term_id(vector.terms[i])] += step;
    index->slots[slot].live = live;
    index->live_set[slot / 64] ^= (uint64_t)1 << slot % 64;
    index->live += step;
    index->live_length += (double)step * index->slots[slot].length;
    index->turnover++;
}

static void withdraw(Index *index, Id id)
{
    int64_t slot = index_slot(index, id);

    if (slot == NO_SLOT)
        return;
    g_hash_table_remove(index->slot_by_id, GUINT_TO_POINTER(id));
    set_live(index, slot, false);
    forget_names(&index->details[slot]);
    index->slots[slot].present = false;
    index->present_bytes -= index_record(index, slot).size;
}

static uint32_t host_number(Index *index, const char *host)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(index->host_by_name, host));

    if (known)
        return known - 1;

    char *name = g_strdup(host);

    g_ptr_array_add(index->hosts, name);
    g_hash_table_insert(index->host_by_name, name, GUINT_TO_POINTER(index->hosts->len));
    return index->hosts->len - 1;
}

static const char *title_of(const Source *source)
{
    return *source->title ? source->title : source->page_title;
}

static void set_details(SlotDetails *details, const Source *source)
{
    const char *shown = title_of(source);

    forget_names(details);
    details->label = utf8_clip(*shown ? shown : source->url, LABEL_BYTES);
    details->title_start = (double)alphabet_rank(details->label);
    if (source->tag_count) {
        details->tags = g_new0(char *, source->tag_count + 1);
        details->tag_names = g_new0(char *, source->tag_count + 1);
    }
    for (u_int i = 0; i < source->tag_count; i++) {
        details->tags[i] = name_fold(source->tags[i]);
        details->tag_names[i] = g_strdup(source->tags[i]);
    }
    if (source->cluster_count > 1)
        details->clusters = memcpy(g_new0(Id, source->cluster_count + 1), source->clusters,
                                   source->cluster_count * sizeof(Id));
    details->changed = source->change;
    details->modified = source->modified;
    details->score = source->score;
}

static void set_facts(Index *index, uint32_t slot, const Source *source)
{
    SlotFacts *facts = &index->facts[slot];

    if (!index->slots[slot].present) {
        withdraw(index, source->id);
        g_hash_table_remove(index->unclaimed, GUINT_TO_POINTER(source->id));
        note(index->slot_by_id, source->id, slot);
        index->slots[slot].present = true;
        index->slots[slot].stemming = source_stemming(source);
        index->present_bytes += index_record(index, slot).size;
    }
    set_live(index, slot, !source->deleted);
    facts->cluster = source->cluster_count ? source->clusters[0] : 0;
    facts->in_several = source->cluster_count > 1;
    set_details(&index->details[slot], source);
    facts->host = host_number(index, source->host);
    facts->added = source->added;
    facts->size = source->size;
    facts->images = source->images;
    facts->hittage = source->hittage;
    facts->kind = source->kind;
    facts->has_copy = source->snapshot != 0;
    facts->troubled = source->troubled;
    facts->unread = source->unread;
    facts->put_away = source->put_away;
    index->slots[slot].untouched = source->kind == NODE_FIND && !source->touched;
}

static int64_t slot_with_words(const Index *index, const Source *source)
{
    int64_t slots[] = { index_slot(index, source->id), look_up(index->unclaimed, source->id) };

    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
        if (slots[i] != NO_SLOT &&
            index_record(index, slots[i]).signature == source_signature(source))
            return slots[i];
    return NO_SLOT;
}

bool index_needs_words(const Index *index, const Source *source)
{
    return !source->purged && slot_with_words(index, source) == NO_SLOT;
}

void index_update(Index *index, const Source *source)
{
    int64_t slot = source->purged ? NO_SLOT : slot_with_words(index, source);

    if (slot == NO_SLOT)
        withdraw(index, source->id);
    else
        set_facts(index, slot, source);
}

/* Numbers the words, and gives the terms that the record's vector then points to. */
static WeightedTerm *fill_vector(Journal *journal, EntryWords *page, JournalRecord *record,
                                 GByteArray *counts)
{
    size_t most = page->snapshot.size / PACKED_WORD_MIN + page->own->len, count = 0, kept = 0;
    g_autofree Word *words = g_new(Word, most + 1);
    g_autofree uint64_t *ids = g_new(uint64_t, most + 1);
    WeightedTerm *terms = g_new(WeightedTerm, most + 1);

    for (; entry_words_next(page, &words[count]); count++)
        ids[count] = words[count].id;
    vocabulary_add(&journal->vocabulary, ids, count, terms);
    for (size_t i = 0, listed = 0; i < count; i++) {
        record->length += words[i].weight;
        if (!terms[i])
            continue;
        journal_spell(journal, (Spelling){ terms[i], words[i].form, words[i].form_length });
        counts_append(counts, &listed, kept, &words[i]);
        terms[kept++] = weighted_term(terms[i], level_of(words[i].weight));
    }
    record->vector = (Vector){ terms, kept };
    record->counts = (CountList){ counts->data, counts->len ? counts->data + counts->len : NULL };
    return terms;
}

/* A page keeps only the shortest spelling of each word, but people type the one in its title. */
static void spell_title(Journal *journal, const char *title, Stemming stemming)
{
    Token token;

    for (Tokenizer t = { title, strlen(title), 0, stemming }; tokenizer_next(&t, &token);) {
        const char *form = title + token.start;

        journal_spell(journal, (Spelling){ vocabulary_find(&journal->vocabulary, token.id), form,
                                           spelling_length(form, token.end - token.start) });
    }
}

bool index_put(Index *index, const Source *source, const char *words, size_t size, GError **error)
{
    g_auto(EntryWords) all = entry_words(source, words, size);
    g_autofree char *address = address_fold(source->url);
    JournalRecord record = {
        .id = source->id,
        .address = address,
        /* A snapshot that has gone since the entry was read leaves a record that fits nothing. */
        .signature = source_signature(source) + (source->snapshot && !size),
        .pairs = { [FROM_SNAPSHOT] = all.snapshot_pairs, [FROM_ENTRY] = all.own_pairs },
    };
    g_autoptr(GByteArray) counts = g_byte_array_new();
    g_autofree WeightedTerm *terms = fill_vector(index->journal, &all, &record, counts);
    size_t offset = index->journal->file->size;

    spell_title(index->journal, title_of(source), source_stemming(source));
    if (!journal_append(index->journal, &record, error))
        return false;
    set_facts(index, add_slot(index, offset, &record), source);
    pages_indexed_total.value++;
    return true;
}

/* ---- Upkeep ---- */

bool index_is_wasteful(const Index *index)
{
    return index->journal->file->size > 2 * index->present_bytes + WASTE_ALLOWED;
}

/* For each TermId, its number in the other vocabulary; 0 where no present slot holds it. */
static TermId *renumber(const Index *index, Vocabulary *to)
{
    const Vocabulary *from = index_vocabulary(index);
    TermId *numbers = g_new0(TermId, from->count);

    for (uint32_t slot = 0; slot < index->count; slot++) {
        Vector vector = index_record(index, slot).vector;

        for (size_t i = 0; index->slots[slot].present && i < vector.count; i++) {
            TermId term = term_id(vector.terms[i]);

            if (!numbers[term])
                vocabulary_add(to, &from->ids[term], 1, &numbers[term]);
        }
    }
    return numbers;
}

static bool copy_record(JournalRecord record, const TermId *numbers, Journal *to, GError **error)
{
    Vector old = record.vector;
    g_autofree WeightedTerm *terms = g_new(WeightedTerm, old.count + 1);

    for (size_t i = 0; i < old.count; i++)
        terms[i] = weighted_term(numbers[term_id(old.terms[i])], term_level(old.terms[i]));
    record.vector.terms = terms;
    return journal_append(to, &record, error);
}

bool index_compact(const Index *index, GError **error)
{
    directory_empty(index->directory, false);
    if (!directory_is_owned(index->directory))
        return true;

    g_autoptr(Journal) journal = journal_open(index->directory, error);
    g_autofree TermId *numbers = journal ? renumber(index, &journal->vocabulary) : NULL;

    for (uint32_t slot = 0; journal && !index->directory->damaged && slot < index->count; slot++) {
        JournalRecord record = index_record(index, slot);

        for (Spelling spelling; spelling_next(&record.spellings, &spelling);) {
            spelling.term = numbers[spelling.term];
            journal_spell(journal, spelling);
        }
        if (index->slots[slot].present && !copy_record(record, numbers, journal, error))
            return false;
    }
    return journal != NULL;
}

void index_rest(Index *index)
{
    mapped_file_rest(index->journal->file);
    for (guint i = 0; i < index->segments->len; i++) {
        slab_rest(&((Segment *)index->segments->pdata[i])->slab);
        slab_rest(&((Glossary *)index->glossaries->pdata[i])->slab);
    }
}

/* ---- The checkpoint ---- */

static void checkpoint_details(SlotDetails *details, Checkpoint *checkpoint)
{
    uint32_t clusters = 0;

    while (details->clusters && details->clusters[clusters++]) {
    }
    checkpoint_text(checkpoint, &details->label);
    checkpoint_texts(checkpoint, &details->tags);
    checkpoint_texts(checkpoint, &details->tag_names);
    CHECKPOINT_FIELD(checkpoint, clusters);
    if (clusters)
        CHECKPOINT_ARRAY(checkpoint, details->clusters, clusters, clusters);
    CHECKPOINT_FIELD(checkpoint, details->title_start);
    CHECKPOINT_FIELD(checkpoint, details->changed);
    CHECKPOINT_FIELD(checkpoint, details->modified);
    CHECKPOINT_FIELD(checkpoint, details->score);
}

static void checkpoint_slots(Index *index, Checkpoint *checkpoint)
{
    bool loading = checkpoint_is_loading(checkpoint);

    /* Another version of ICU may rank titles by other numbers. */
    checkpoint_expect(checkpoint, alphabet_rank("aя語"));
    CHECKPOINT_FIELD(checkpoint, index->room);
    CHECKPOINT_FIELD(checkpoint, index->count);
    CHECKPOINT_ARRAY(checkpoint, index->slots, index->count, index->room);
    CHECKPOINT_ARRAY(checkpoint, index->offsets, index->count, index->room);
    CHECKPOINT_ARRAY(checkpoint, index->facts, index->count, index->room);
    if (loading) {
        index->details = g_new0(SlotDetails, index->room);
        g_free(index->live_set);
        index->live_set = g_new0(uint64_t, index->count / 64 + 2);
    }
    for (uint32_t slot = 0; slot < index->count; slot++) {
        if (!index->slots[slot].present)
            continue;
        checkpoint_details(&index->details[slot], checkpoint);
        if (loading) {
            note(index->slot_by_id, index->slots[slot].id, slot);
            index->live_set[slot / 64] |= (uint64_t)index->slots[slot].live << slot % 64;
        }
    }
}

static void checkpoint_hosts(Index *index, Checkpoint *checkpoint)
{
    guint count = index->hosts->len;

    CHECKPOINT_FIELD(checkpoint, count);
    for (guint i = 0; i < count; i++) {
        g_autofree char *host = i < index->hosts->len ? g_strdup(index->hosts->pdata[i]) : NULL;

        checkpoint_text(checkpoint, &host);
        if (host)
            host_number(index, host);
    }
}

static void checkpoint_segments(Index *index, Checkpoint *checkpoint)
{
    guint count = index->segments->len;

    CHECKPOINT_FIELD(checkpoint, count);
    CHECKPOINT_FIELD(checkpoint, index->inverted);
    for (guint i = 0; i < count; i++) {
        if (checkpoint_is_loading(checkpoint)) {
            g_ptr_array_add(index->segments, g_new0(Segment, 1));
            g_ptr_array_add(index->glossaries, g_new0(Glossary, 1));
        }
        segment_checkpoint(index->segments->pdata[i], index->directory, checkpoint);
        glossary_checkpoint(index->glossaries->pdata[i], index->directory, checkpoint);
    }
}

void index_checkpoint(Index *index, Checkpoint *checkpoint)
{
    journal_checkpoint(index->journal, checkpoint);
    checkpoint_slots(index, checkpoint);
    checkpoint_hosts(index, checkpoint);
    checkpoint_segments(index, checkpoint);
    CHECKPOINT_FIELD(checkpoint, index->live);
    CHECKPOINT_FIELD(checkpoint, index->present_bytes);
    CHECKPOINT_FIELD(checkpoint, index->live_length);
    CHECKPOINT_FIELD(checkpoint, index->turnover);
}

/* ---- Look-ups ---- */

int64_t index_slot(const Index *index, Id id)
{
    return look_up(index->slot_by_id, id);
}

bool index_find(const Index *index, Id id, uint32_t *slot, GError **error)
{
    int64_t found = index_slot(index, id);

    *slot = found;
    return found != NO_SLOT || node_missing(id, error);
}

float index_rarity(const Index *index, uint32_t pages)
{
    return log1p((index->live - pages + 0.5) / (pages + 0.5));
}

bool index_is_in(const Index *index, uint32_t slot, GHashTable *clusters)
{
    if (!index->facts[slot].in_several)
        return g_hash_table_contains(clusters, GUINT_TO_POINTER(index->facts[slot].cluster));
    for (const Id *cluster = index->details[slot].clusters; cluster && *cluster; cluster++)
        if (g_hash_table_contains(clusters, GUINT_TO_POINTER(*cluster)))
            return true;
    return false;
}
