/* Looks for stand-ins and portals in a batch of results, before their links advance. */
#pragma once

#include "webpagedbd/store/crawl/bookmarks.h"

/* Turns the result of each stand-in into a failure; or, where the links of several sites end at
 * one portal, into a postponement. `copies` are the links' bookmarks_copies. Sets
 * scope->links_added if earlier links wait again. */
bool stand_ins_refuse(Scope *scope, const CrawlLinks *links, const GArray *copies, GError **error);
