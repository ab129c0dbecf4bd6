/* From text to words, and a page's counts of them in each context. */
#pragma once

#include "common/base/error.h"

/* Stored data uses these numbers. */
typedef enum {
    CONTEXT_BODY,
    CONTEXT_ANCHOR,
    CONTEXT_LEAD, /* the description and the first paragraph */
    CONTEXT_HEADING,
    CONTEXT_TITLE,
    CONTEXT_URL,
    CONTEXT_NOTE,
    CONTEXT_TAG,
    CONTEXT_COUNT
} Context;

/* The one table by which search, similarity and learning weigh words. */
typedef struct {
    const char *name;
    float weight;
} ContextInfo;

extern const ContextInfo contexts[CONTEXT_COUNT];

/* Which stemmer Latin words get. Cyrillic words get Russian's, whatever the language. */
typedef enum { STEM_ENGLISH, STEM_GERMAN, STEM_FRENCH, STEM_COUNT } Stemming;

/* For an ISO 639-1 code; English for any other, and for NULL. */
Stemming stemming_of(const char *language);

/* Case, accents and inflection make no difference to a word's id. Scripts without spaces give
 * overlapping pairs of characters, or the one character that stands alone. */
typedef struct {
    uint64_t id;       /* a hash of the stem, the same in every process and release */
    size_t start, end; /* in the text, in bytes */
} Token;

typedef struct {
    const char *text;
    size_t length, at;
    Stemming stemming;
} Tokenizer;

/* for (Tokenizer t = { text, length, 0, stemming }; tokenizer_next(&t, &token);) */
bool tokenizer_next(Tokenizer *tokenizer, Token *token);

/* Counts each token, and also each Chinese character alone, which a query may be. */
typedef struct WordCounter WordCounter;

WordCounter *word_counter_new(Stemming stemming);
void word_counter_add(WordCounter *counter, Context context, const char *text, size_t length);
/* The counts, as a Page holds them. */
char *word_counter_pack(const WordCounter *counter, size_t *size);
/* A SimHash of the body's distinct words; 0 where they are too few to tell pages apart. */
uint64_t word_counter_sketch(const WordCounter *counter);
void word_counter_free(WordCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WordCounter, word_counter_free)

typedef struct {
    uint64_t id;
    const char *form; /* as the page writes it, to show to people; no NUL follows */
    size_t form_length;
    uint32_t counts[CONTEXT_COUNT];
    float weight; /* the counts, each by its context's weight */
} Word;

typedef struct {
    const char *bytes;
    size_t size, at;
} WordReader;

/* No packed word takes fewer bytes. */
enum { PACKED_WORD_MIN = 3 };

/* Each stem once, in no order: for (WordReader r = { bytes, size }; word_next(&r, &word);)
 * Damaged bytes end the list. */
bool word_next(WordReader *reader, Word *word);

/* A Bloom filter of the words that follow each other, which spares a phrase most of the texts. */
typedef struct {
    const char *bytes; /* may be unaligned */
    size_t size;       /* 0 holds nothing */
} PairFilter;

/* Points into the packed words. */
PairFilter words_pairs(const char *bytes, size_t size);
bool pairs_may_hold(PairFilter filter, uint64_t first, uint64_t second);
