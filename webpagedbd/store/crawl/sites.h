/* Each site's pace and robots.txt files, and which sites have links due. */
#pragma once

#include "common/pg/database.h"
#include "proto/crawl-owned.h"

/* `names` has one column: these sites have new waiting links. */
bool sites_expect(Db *db, const DbBatch *names, GError **error);

/* The same for a statement's result, which it takes over; false for NULL. */
bool sites_expect_rows(Db *db, Rows *result, GError **error);

/* In a transaction. */
bool sites_due(Db *db, unsigned limit, SiteList *list, GError **error);

/* Fills in the pace and the robots.txt files of the sites that have just been won. `names` has one
 * column, and `works` maps each name to its SiteWork. */
bool sites_recall(Db *db, const DbBatch *names, GHashTable *works, GError **error);

/* `held` maps each lease that holds to its site; the other reports are passed over. */
bool sites_report(Db *db, const StoreArgs *args, GHashTable *held, GError **error);
