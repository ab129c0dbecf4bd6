#include "common/fingerprint/terms.h"

#include <math.h>

struct TermMatrix {
    uint32_t vectors;
    uint32_t *starts; /* for each id, and one more: where its entries begin */
    Term *entries;    /* each with the number of a vector in place of the id */
};

void terms_clear(Terms *terms)
{
    g_free(terms->items);
    *terms = (Terms){ 0 };
}

Terms terms_copy(Terms terms)
{
    return (Terms){ g_memdup2(terms.items, terms.count * sizeof(Term)), terms.count };
}

void terms_normalise(Terms terms)
{
    float squares = 0;

    for (uint32_t i = 0; i < terms.count; i++)
        squares += terms.items[i].weight * terms.items[i].weight;

    float factor = squares > 0 ? 1 / sqrtf(squares) : 0;

    for (uint32_t i = 0; i < terms.count; i++)
        terms.items[i].weight *= factor;
}

static bool heavier(Term a, Term b)
{
    return a.weight > b.weight || (a.weight == b.weight && a.id < b.id);
}

/* In a heap with the lightest on top. */
static void sift_down(Term *heap, uint32_t count, uint32_t at)
{
    Term sinking = heap[at];

    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heavier(heap[child], heap[child + 1]);
        if (!heavier(sinking, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

void terms_keep_heaviest(Terms *terms, uint32_t count)
{
    Term *heap = terms->items;

    count = MIN(count, terms->count);
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
    for (uint32_t i = count; count > 0 && i < terms->count; i++) {
        if (heavier(heap[i], heap[0])) {
            heap[0] = heap[i];
            sift_down(heap, count, 0);
        }
    }
    for (uint32_t last = count; last-- > 1;) {
        Term lightest = heap[0];

        heap[0] = heap[last];
        heap[last] = lightest;
        sift_down(heap, last, 0);
    }
    *terms = (Terms){ g_renew(Term, heap, count), count };
}

TermMatrix *term_matrix_new(const Terms *vectors, uint32_t count, uint32_t id_limit)
{
    TermMatrix *matrix = g_new(TermMatrix, 1);
    uint32_t *starts = g_new0(uint32_t, id_limit + 1);

    for (uint32_t v = 0; v < count; v++)
        for (uint32_t i = 0; i < vectors[v].count; i++)
            starts[vectors[v].items[i].id]++;
    for (uint32_t id = 1; id <= id_limit; id++)
        starts[id] += starts[id - 1];
    *matrix = (TermMatrix){ count, starts, g_new(Term, starts[id_limit]) };
    for (uint32_t v = 0; v < count; v++) {
        for (uint32_t i = 0; i < vectors[v].count; i++) {
            Term term = vectors[v].items[i];

            matrix->entries[--starts[term.id]] = (Term){ v, term.weight };
        }
    }
    return matrix;
}

void term_matrix_free(TermMatrix *matrix)
{
    if (!matrix)
        return;
    g_free(matrix->starts);
    g_free(matrix->entries);
    g_free(matrix);
}

void term_matrix_multiply(const TermMatrix *matrix, Terms terms, float *products)
{
    for (uint32_t v = 0; v < matrix->vectors; v++)
        products[v] = 0;
    for (uint32_t i = 0; i < terms.count; i++) {
        const uint32_t *start = &matrix->starts[terms.items[i].id];

        for (uint32_t at = start[0]; at < start[1]; at++)
            products[matrix->entries[at].id] += terms.items[i].weight * matrix->entries[at].weight;
    }
}
