/* What a filter's verdict on a page does. */
#pragma once

#include "webpagedbd/policy/link.h"

typedef enum {
    VERDICT_IGNORED,
    VERDICT_REJECTS,
    VERDICT_ACCEPTS, /* the page is to become a find */
    VERDICT_REVISES, /* it is one already */
} VerdictEffect;

VerdictEffect verdict_effect(const Verdict *verdict, const CrawlLink *link);

typedef enum {
    FIND_STAYS,
    FIND_RESCORED,
    FIND_REFILED, /* and rescored */
    FIND_WITHDRAWN,
} FindRevision;

/* A find that the user has touched stays where it is, and only has its scores renewed. */
FindRevision verdict_revision(const Verdict *verdict, bool touched);

/* That of its best placement. */
float verdict_score(const Verdict *verdict);
/* Whether it names no folder. */
bool verdict_is_unfiled(const Verdict *verdict);
