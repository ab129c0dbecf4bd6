/* The strict test, applied to a batch of approved pages. */
#pragma once

#include "common/fingerprint/judge.h"

/* Appends a verdict for each page. Of pages that nearly repeat each other only the first can pass,
 * and none that repeats a page of the space. Gives the number that passed. */
unsigned batch_judge(const Judge *judge, const ApprovedList *batch, JudgeArgs *verdicts);
