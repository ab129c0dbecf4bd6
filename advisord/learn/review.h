/* Judging fetched pages again, since the models have improved after the filter applied them. */
#pragma once

#include "advisord/learn/interests.h"
#include "common/fingerprint/judge.h"

/* An array of the Verdicts that change something: they re-rank, refile or withdraw finds that
 * wait, and accept rejected pages. The judge, of the same round, gives their reasons. */
GArray *review_verdicts(const GArray *interests, const Corpus *corpus, const Judge *judge);
