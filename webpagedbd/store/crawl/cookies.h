/* The cookies of the links that are between two redirects. links_save drops them at the end. */
#pragma once

#include "common/pg/database.h"
#include "proto/crawl-owned.h"

bool cookies_get(Db *db, const CookieArgs *args, CookieReply *reply, GError **error);

/* Passes over those whose lease is stale, or whose link no longer waits at its site. */
bool cookies_keep(Db *db, const CookieJars *jars, GError **error);
