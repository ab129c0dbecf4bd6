/* The interests of a space: one for each folder, and several for a folder that mixes subjects. */
#pragma once

#include "advisord/learn/corpus.h"

/* A page that an interest is trained on, or scores. */
typedef struct {
    uint32_t row;
    float score; /* as if the page had been left out of the training */
    float
        coefficient; /* in the dual: the model is the sum of the pages' vectors, each times this */
} InterestRow;

typedef struct {
    Id cluster;
    unsigned fingerprint; /* 0 until the store has given it one */
    bool paused;
    GArray *members; /* of uint32_t: the liked rows, the exemplar first; none if it has no words */

    /* From training. */
    GArray *samples;
    float bias, threshold;
} InterestModel;

/* An array of InterestModel, in the order of their clusters. */
GArray *interests_of(const Corpus *corpus);

static inline const CorpusRow *interest_member(const InterestModel *interest, const Corpus *corpus,
                                               guint i)
{
    return &corpus->rows[g_array_index(interest->members, uint32_t, i)];
}
