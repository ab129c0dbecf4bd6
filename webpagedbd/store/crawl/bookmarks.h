/* What a fetch means for the entries that point to its URL. */
#pragma once

#include "webpagedbd/store/crawl/links.h"

/* An entry's current copy. */
typedef struct {
    uint64_t link; /* that has fetched its URL again */
    Id entry;
    uint64_t snapshot;
    bool of_former_url, uploaded;
    PageKind kind;
    Key text_key, body_key;
    bool same_url, same_heading; /* as the page just fetched: its title and its description */
} Copy;

/* An array of Copy: those that the pages in `results` may replace. */
GArray *bookmarks_copies(const Scope *scope, const GPtrArray *links, GHashTable *results,
                         GError **error);

/* Before the link is settled: keeps a changed text as a new version, and sets result->changed.
 * Takes back a copy that has turned out to be a stand-in. */
bool bookmarks_compare(const Scope *scope, const GPtrArray *links, GHashTable *results,
                       GError **error);

/* After it is settled: gives the entries their first copy, their state and their problem. */
bool bookmarks_update(const Scope *scope, const GPtrArray *links, GHashTable *results,
                      GError **error);
