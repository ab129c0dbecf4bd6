/* Hands waiting links to the ferrets that hold their sites, after asking the lookup cache. */
#pragma once

#include "webpagedbd/crawl/advance.h"

bool errands_take(const TakeArgs *args, TakeReply *reply, Settled *settled, GError **error);
