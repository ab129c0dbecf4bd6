/* Hands waiting links to the ferrets that hold their sites, after asking the lookup cache. */
#pragma once

#include "webpagedbd/crawl/advance.h"

bool handout_links(const TakeArgs *args, TakeReply *reply, CrawlNews *news, GError **error);
