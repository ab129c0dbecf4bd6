/* Fetching what the reader shows of a page. */
#pragma once

#include "common/rpc/client.h"
#include "proto/document-owned.h"

/* Appends those of some pages, or for none those of all, the oldest first. */
bool highlights_fetch(RpcClient *documents, const Id *pages, size_t count, HighlightList *list,
                      GError **error);

/* Stores one as the user means it now, and fills a zeroed *reply with it. Without an id, its note
 * is added to any that the passage has already. */
bool highlight_save(RpcClient *documents, const Highlight *highlight, HighlightList *reply,
                    GError **error);

/* Appends the members that a highlight has in exports. */
void highlight_json_members(GString *out, const Highlight *highlight);

/* Appends a list of them, unless it is empty. `key` is as for put_open. */
void highlights_json(GString *out, const char *key, const HighlightList *list);

/* A data: URL. */
char *body_as_url(const Body *body);

/* All that it takes to show an article away from the server. */
typedef struct {
    Article article;
    HighlightList highlights;
    GHashTable *images; /* from each image's URL, as an ImageLinker gets it, to its Body */
} Offprint;

/* Fills a zeroed *offprint. */
bool offprint_fetch(RpcClient *documents, VersionRef *copy, Offprint *offprint, GError **error);
void offprint_clear(Offprint *offprint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Offprint, offprint_clear)
