/* The procedures of advisor.x. */
#pragma once

#include "common/fingerprint/judge-cache.h"

/* The filter's models, by which folders are suggested and new feed items are rated. */
extern JudgeCache published_judges;
