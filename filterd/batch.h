/* The strict test, which also rejects near-duplicates. */
#pragma once

#include "common/fingerprint/judge.h"
#include "filterd/sketches.h"

/* Fills a zeroed *verdict. If the page fails only because it nearly repeats one of the space's,
 * gives that one's id, and else 0. */
Id strict_test(const Judge *judge, const Sketches *sketches, const Page *page, Verdict *verdict);

/* Appends a verdict for each page, and counts those that pass. Of pages that nearly repeat each
 * other, only one can. */
unsigned batch_judge(const Judge *judge, const Sketches *sketches, const ApprovedList *batch,
                     JudgeArgs *verdicts);
