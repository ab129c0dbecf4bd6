/*
 * Dates as feeds, browsers, services and spreadsheets write them. One without a zone is in UTC.
 */
#pragma once

#include "proto/status-owned.h"

/* How to read 01/02/2020. */
typedef enum { DATES_UNKNOWN, DAY_FIRST, MONTH_FIRST } DateOrder;

/* A written date, perhaps with a time, to the second; 0 where it is none, or is ambiguous. */
Instant date_parse(const char *text);

/* For a bookmark made by `now`: also reads fractions and counts of time. 0 for an absurd date. */
Instant date_read(const char *text, DateOrder order, Instant now);

/* The only order in which it makes sense, if there is one. */
DateOrder date_order(const char *text);
