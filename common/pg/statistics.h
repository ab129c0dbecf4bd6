/*
 * PostgreSQL keeps a statement's plan until one of its tables is analysed. Autovacuum looks once a
 * minute, while a first crawl or import makes a table a thousand times as large within seconds.
 * schema/010-statistics.sql mends what statistics get wrong even when fresh, and bench/plans.py
 * shows whether the plans are good.
 */
#pragma once

#include "common/pg/query.h"

/* Analyses the tables that have outgrown their statistics, which renews the plans of all sessions.
 * Call it before writing, outside a transaction. Most calls do nothing, and a failure is let pass.
 */
void statistics_refresh(Db *db);
