#include "webpagedbd/policy/verdicts.h"

VerdictEffect verdict_effect(const Verdict *verdict, const CrawlLink *link)
{
    if (link->purpose != FOR_DISCOVERY || link->keep_all || !link->snapshot)
        return VERDICT_IGNORED;
    if (link->stage == STAGE_STORED)
        return VERDICT_REVISES;
    if (LEN(verdict, placements) == 0)
        return link->stage == STAGE_APPROVED ? VERDICT_REJECTS : VERDICT_IGNORED;
    return link->stage == STAGE_APPROVED || link->stage == STAGE_REJECTED ? VERDICT_ACCEPTS
                                                                          : VERDICT_IGNORED;
}

FindRevision verdict_revision(const Verdict *verdict, bool touched)
{
    if (LEN(verdict, placements) == 0)
        return touched ? FIND_STAYS : FIND_WITHDRAWN;
    return touched ? FIND_RESCORED : FIND_REFILED;
}

float verdict_score(const Verdict *verdict)
{
    float best = 0;

    FOR_EACH(placement, verdict, placements)
        best = MAX(best, placement->score);
    return best;
}

bool verdict_is_unfiled(const Verdict *verdict)
{
    FOR_EACH(placement, verdict, placements)
        if (placement->cluster)
            return false;
    return true;
}
