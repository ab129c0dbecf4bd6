/* A search, from the index's candidates to one page of verified results. */
#pragma once

#include "webpagedbd/index/search/match.h"

/* The index is inverted. With a phrase, the total may be an estimate until the last page. */
bool search_run(Db *db, Id space, const Index *index, const Query *query, const SearchArgs *args,
                Ranked *ranked, GError **error);

bool search_add_snippets(Db *db, const Query *query, NodeList *list, GError **error);
