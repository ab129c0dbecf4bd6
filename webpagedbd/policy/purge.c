#include "webpagedbd/policy/purge.h"

#include "common/base/clock.h"
#include "common/base/settings.h"

static Instant days_before(Instant now, int64_t days)
{
    return days ? now - days * DAY : 0;
}

PurgeLimits purge_limits(PurgeRound round, const Excess *excess, Instant now)
{
    if (round != PURGE_EXPIRED)
        return (PurgeLimits){ round == PURGE_OLDEST_FINDS ? excess->until : 0, .rejected = 300 };
    return (PurgeLimits){ days_before(now, settings.finds_days),
                          days_before(now, settings.trash_days), settings.cache_s,
                          .rejected = 3000 };
}

PurgeRound purge_next_round(PurgeRound round, const Excess *excess)
{
    if (round == PURGE_EXPIRED && excess->over)
        return PURGE_CACHE;
    return round == PURGE_CACHE && excess->until ? PURGE_OLDEST_FINDS : PURGE_DONE;
}
