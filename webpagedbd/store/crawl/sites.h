/* Each site's pace and robots.txt files, and which sites have links due. */
#pragma once

#include "common/pg/database.h"
#include "proto/crawl-owned.h"

/*
 * A statement that writes links stands between these two. Their sites are then due for those that
 * wait, and the result has a row for each link. A site's row is locked even where nothing changes,
 * which is what sites_due relies on.
 */
#define WRITE_LINKS "WITH written AS ("
#define AND_MAKE_SITES_DUE                                                                         \
    " RETURNING l.site, l.stage), due AS (INSERT INTO sites (name, due)"                           \
    "   SELECT DISTINCT site, now() FROM written WHERE stage = " SQL_STAGE_WAITING " ORDER BY 1"   \
    "   ON CONFLICT (name) DO UPDATE SET due = greatest(now(), sites.next_allowed)"                \
    "   WHERE sites.due IS NULL OR sites.due > greatest(now(), sites.next_allowed))"               \
    " SELECT FROM written"

/* In a transaction. */
bool sites_due(Db *db, unsigned limit, SiteList *list, GError **error);

/* Fills in the pace and the robots.txt files of the sites that have just been won. `names` has one
 * column, and `works` maps each name to its SiteWork. */
bool sites_recall(Db *db, const DbBatch *names, GHashTable *works, GError **error);

/* `held` maps each lease that holds to its site; the other reports are passed over. */
bool sites_report(Db *db, const StoreArgs *args, GHashTable *held, GError **error);
