/* One space's pages and their words. It speaks no SQL. Many threads may read it while none changes
 * it. */
#pragma once

#include "webpagedbd/index/core/glossary.h"
#include "webpagedbd/index/core/segment.h"
#include "webpagedbd/store/corpus.h"

/* A record of the journal. New words give a page a new slot. Most scans read these alone, so
 * they are kept small. */
typedef struct {
    Id id;
    float length;
    uint8_t stemming;
    bool present;   /* it holds an entry's current words */
    bool live;      /* present, and not in the trash */
    bool untouched; /* a find that the user has not opened, edited or moved */
} IndexSlot;

/* Of a present slot: what filters and samples look at. */
typedef struct {
    Instant added;
    Id cluster;    /* its first; 0 for none */
    uint32_t host; /* its place in the index's `hosts` */
    unsigned size, images;
    int hittage;
    uint8_t kind;
    bool has_copy, troubled, unread, put_away;
    bool in_several; /* clusters, which its SlotDetails then list */
} SlotFacts;

/* And the rest of what is known of it. */
typedef struct {
    char *label;        /* the start of the title that people see */
    char **tags;        /* as name_fold gives them; NULL for none */
    char **tag_names;   /* as the user wrote them */
    Id *clusters;       /* ends with 0; NULL unless there are several */
    double title_start; /* the label's alphabet_rank */
    Instant changed, modified;
    float score;
} SlotDetails;

typedef struct {
    Directory *directory;
    Journal *journal;
    IndexSlot *slots;
    size_t *offsets; /* of their records */
    SlotFacts *facts;
    SlotDetails *details;
    uint32_t count, room;
    GHashTable *slot_by_id; /* 1 + its present slot */
    GHashTable *unclaimed;  /* by id: 1 + the last slot that was recovered, until it is inverted */
    GPtrArray *hosts;
    GHashTable *host_by_name; /* 1 + its place */

    GPtrArray *segments;   /* in order; they cover the first `inverted` slots */
    GPtrArray *glossaries; /* one for each segment */
    uint32_t inverted;

    uint32_t live;
    uint64_t *live_set; /* bit slot % 64 of word slot / 64 */
    size_t present_bytes;
    double live_length;
    uint64_t turnover; /* pages that have entered or left the statistics */

    /* For what readers work out and keep, here or elsewhere. The first to need it after a change
     * makes it under this lock, and all then read it without. */
    GMutex memo_lock;
    float *rarities; /* profile.c's, for a space of `rarities_of` pages */
    uint32_t rarities_of;
} Index;

enum { NO_SLOT = -1 };

/* Load a checkpoint, if there is one, and then recover the rest of the journal. The pages that this
 * adds are absent until they are updated. */
Index *index_open(Directory *directory, GError **error);
void index_checkpoint(Index *index, Checkpoint *checkpoint);
bool index_recover(Index *index, GError **error);
void index_free(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

/* An entry's new state is put if it needs its snapshot's words, and else updated. */
bool index_needs_words(const Index *index, const Source *source);
void index_update(Index *index, const Source *source);
bool index_put(Index *index, const Source *source, const char *words, size_t size, GError **error);

bool index_is_wasteful(const Index *index);
/* Leaves only a journal without the absent slots. Open it anew afterwards. */
bool index_compact(const Index *index, GError **error);

/* Gives back the memory that it can do without. */
void index_rest(Index *index);

/* The present slot of an entry, or NO_SLOT. */
int64_t index_slot(const Index *index, Id id);

/* The same, where a page that is not there is STATUS_NOT_FOUND. */
bool index_find(const Index *index, Id id, uint32_t *slot, GError **error);

/* BM25's inverse document frequency of a word that so many pages hold. */
float index_rarity(const Index *index, uint32_t pages);

/* Whether it is in one of the clusters, which are the keys of a set. */
bool index_is_in(const Index *index, uint32_t slot, GHashTable *clusters);

/* NULL stands for the whole space. */
static inline bool index_is_live_in(const Index *index, uint32_t slot, GHashTable *clusters)
{
    return index->slots[slot].live && (!clusters || index_is_in(index, slot, clusters));
}

static inline JournalRecord index_record(const Index *index, uint32_t slot)
{
    return journal_read(index->journal, index->offsets[slot]);
}

/* Asks the processor for the start of a record that is soon to be read. */
static inline void index_prefetch(const Index *index, uint32_t slot)
{
    enum { LINE = 64, LINES = 24 };
    const MappedFile *file = index->journal->file;

    for (size_t at = index->offsets[slot], end = MIN(at + LINES * LINE, file->size); at < end;
         at += LINE)
        __builtin_prefetch(file->bytes + at);
}

static inline const Vocabulary *index_vocabulary(const Index *index)
{
    return &index->journal->vocabulary;
}
