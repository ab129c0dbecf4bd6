/* From text to words, and a page's counts of them in each context. */
#pragma once

#include "common/words/packed.h"
#include "common/words/tokenizer.h"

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
