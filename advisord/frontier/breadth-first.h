/* The crawl of --keep-all: every new link, breadth first, with no learning. */
#pragma once

#include "common/base/error.h"
#include "proto/crawl-owned.h"

typedef struct BreadthFirst BreadthFirst;

/* At most `link_limit` links wait at a time. */
BreadthFirst *breadth_first_new(bool same_site, size_t link_limit);
void breadth_first_free(BreadthFirst *crawl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BreadthFirst, breadth_first_free)

/* The crawl starts from the bookmarks, and files what it reaches in their folders. */
void breadth_first_see_folders(BreadthFirst *crawl, const ClusterTree *tree);
void breadth_first_see_bookmark(BreadthFirst *crawl, const Node *node);

/* After the bookmarks. The step needs its page's links. */
bool breadth_first_see_step(BreadthFirst *crawl, const Step *step, GError **error);

size_t breadth_first_bookmarks(const BreadthFirst *crawl);
size_t breadth_first_waiting(const BreadthFirst *crawl);

/* Why it has passed over links that it was meant to follow; NULL if it has not. */
const char *breadth_first_omission(const BreadthFirst *crawl);

/* The first links that wait, borrowed until breadth_first_advance takes them off. */
void breadth_first_peek(BreadthFirst *crawl, unsigned count, ReleaseArgs *release);
void breadth_first_advance(BreadthFirst *crawl, unsigned count);
