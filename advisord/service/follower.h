/* Following one space in webpagedbd, into a SpaceState or a BreadthFirst. */
#pragma once

#include "advisord/frontier/breadth-first.h"
#include "advisord/state/space-state.h"

typedef struct {
    Id space;
    bool with_links;
    SpaceState *state;
    char *nodes_cursor, *trail_cursor;
    uint64_t last_item;
} ChangeFollower;

/* Links cost several times what words do, and only a discovery needs them. */
ChangeFollower *follower_new(Id space, bool with_links);
void follower_free(ChangeFollower *follower);

/* Takes in all changes but the pages themselves, which cost far more to read. */
bool follower_follow(ChangeFollower *follower, GError **error);
/* Selects the next round's pages, and reads those that the state lacks. */
bool follower_read_pages(ChangeFollower *follower, GError **error);
/* Takes in the feeds' new items, as links. */
bool follower_read_items(ChangeFollower *follower, GError **error);

/* For --keep-all: shows the crawl the folders and bookmarks, and later each fetched page's links.
 */
bool follower_bookmarks(Id space, BreadthFirst *crawl, GError **error);
bool follower_links(Id space, BreadthFirst *crawl, char **cursor, GError **error);
