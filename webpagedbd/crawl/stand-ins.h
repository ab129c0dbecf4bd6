/* Applies common/page/stand-in.h to a batch of results, before their links are settled. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* Turns the result of each stand-in into a failure; or, where the links of several sites end at
 * one portal, into a postponement. Sets scope->links_added if earlier links wait again. */
bool stand_ins_refuse(Scope *scope, const GPtrArray *links, GHashTable *results, GError **error);
