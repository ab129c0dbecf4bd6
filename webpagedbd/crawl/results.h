/* Stores what a ferret brings back, in one transaction under its leases. */
#pragma once

#include "webpagedbd/crawl/advance.h"

bool harvest_store(const StoreArgs *args, StoreReply *reply, Settled *settled, GError **error);
