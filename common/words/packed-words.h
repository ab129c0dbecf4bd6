/* Writes the bytes that word_next and words_pairs read. */
#pragma once

#include "common/words/words.h"

enum { COPY_SIZE = 16 };

typedef struct {
    uint64_t id;
    uint32_t form; /* where the counter keeps it */
    uint8_t form_length;
    uint8_t contexts; /* a bit for each count that is not 0 */
    uint32_t counts[CONTEXT_COUNT];
} Tally;

/* Where both sides have the room, a copy of fixed size spares a call and a branch on the length. */
static inline void copy_form(char *to, const char *form, size_t length, size_t readable)
{
    if (G_LIKELY(length <= COPY_SIZE && readable >= COPY_SIZE))
        memcpy(to, form, COPY_SIZE);
    else
        memcpy(to, form, length);
}

static inline uint64_t pair_hash(uint64_t first, uint64_t second)
{
    return (first * 0x9e3779b97f4a7c15 ^ second) * 0xd6e8feb86659fd93;
}

/* Enough for so many pairs and words, whose forms take `forms_size` bytes together. */
size_t packed_words_room(size_t pairs, size_t words, size_t forms_size);

/* The pairs' hashes come first, then each word. Both give the end of what they wrote. */
guchar *pack_pairs(guchar *out, const uint64_t *pairs, size_t count);
/* COPY_SIZE bytes must be readable at `form`. */
guchar *pack_word(guchar *out, const Tally *tally, const char *form);
