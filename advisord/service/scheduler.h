/* Advising one space: when to train, what to release, and when a discovery is over. */
#pragma once

#include "common/daemon/lease.h"
#include "common/fingerprint/judge-cache.h"

/* The filter's models, by which folders are suggested and new feed items are rated. */
extern JudgeCache published_judges;

typedef struct SpaceScheduler SpaceScheduler;

SpaceScheduler *scheduler_new(Id space, Leases *leases);
void scheduler_free(SpaceScheduler *scheduler);

/* Does what is due, and lowers *pause to when more may be, even if nothing changes. */
bool scheduler_step(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause,
                    GError **error);
