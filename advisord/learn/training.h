/* Fits a linear model to each interest, and scores the pages by them. */
#pragma once

#include "advisord/learn/interests.h"

/* Fills in each interest's samples, bias and threshold, and each row's matches. */
void interests_train(GArray *interests, Corpus *corpus);

/* Adds the model's weights to `dense`, which has a place for each word; and zeroes them again. */
void interest_add_weights(const InterestModel *interest, const Corpus *corpus, float *dense);
void interest_erase_weights(const InterestModel *interest, const Corpus *corpus, float *dense);
