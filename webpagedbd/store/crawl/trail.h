/* Reading fetched links with their pages: the approved-pages cache, and the trail after it. Also
 * the sketches that approved pages are compared with. */
#pragma once

#include "common/pg/database.h"
#include "proto/crawl-owned.h"

bool approved_shares(Db *db, ShareList *list, GError **error);
bool approved_pages(Db *db, const ApprovedArgs *args, ApprovedList *list, GError **error);
bool sketches_read(Db *db, const SketchArgs *args, SketchList *list, GError **error);
bool trail_read(Db *db, const TrailArgs *args, TrailReply *reply, GError **error);
