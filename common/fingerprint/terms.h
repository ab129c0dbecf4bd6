/* Sparse vectors, and an inverted index that multiplies one with many. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* On the wire `id` is a feature's; in memory it is a small number that stands for one. */
typedef struct {
    uint32_t id;
    float weight;
} Term;

typedef struct {
    Term *items;
    uint32_t count;
} Terms;

void terms_clear(Terms *terms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Terms, terms_clear)

Terms terms_copy(Terms terms);

/* To a length of 1, unless it is 0. */
void terms_normalise(Terms terms);

/* Keeps the `count` heaviest, heaviest first. */
void terms_keep_heaviest(Terms *terms, uint32_t count);

/* `dense` has a place for every id. */
static inline float terms_dot(Terms terms, const float *dense)
{
    float even = 0, odd = 0;
    uint32_t i = 0;

    for (; i + 1 < terms.count; i += 2) {
        even += terms.items[i].weight * dense[terms.items[i].id];
        odd += terms.items[i + 1].weight * dense[terms.items[i + 1].id];
    }
    return even + odd + (i < terms.count ? terms.items[i].weight * dense[terms.items[i].id] : 0);
}

static inline void terms_add_to(Terms terms, float factor, float *dense)
{
    for (uint32_t i = 0; i < terms.count; i++)
        dense[terms.items[i].id] += factor * terms.items[i].weight;
}

static inline void terms_erase_from(Terms terms, float *dense)
{
    for (uint32_t i = 0; i < terms.count; i++)
        dense[terms.items[i].id] = 0;
}

typedef struct TermMatrix TermMatrix;

/* Of `count` vectors, whose ids are all below `id_limit`. */
TermMatrix *term_matrix_new(const Terms *vectors, uint32_t count, uint32_t id_limit);
void term_matrix_free(TermMatrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermMatrix, term_matrix_free)

/* Sets products[i] to the dot product of `terms` with the i-th vector. */
void term_matrix_multiply(const TermMatrix *matrix, Terms terms, float *products);
