/* Dates that come from users and their files. */
#pragma once

#include "common/base/clock.h"

/* `date`, unless it is absent, older than the web, or further ahead than a time zone explains. */
static inline Instant date_or(Instant date, Instant otherwise, Instant now)
{
    const Instant year_1990 = 631152000 * SECOND;

    return date >= year_1990 && date <= now + DAY ? date : otherwise;
}
