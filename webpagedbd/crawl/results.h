/* Stores what a ferret brings back, in one transaction under its leases. */
#pragma once

#include "webpagedbd/crawl/advance.h"

bool results_store(const StoreArgs *args, StoreReply *reply, CrawlNews *news, GError **error);
