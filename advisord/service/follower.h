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

/* All but the pages themselves, which cost far more. */
bool follower_follow(ChangeFollower *follower, GError **error);
/* Selects the next round's sources, and reads the pages that it lacks. */
bool follower_read_pages(ChangeFollower *follower, GError **error);
/* The feeds' new items, as links. */
bool follower_read_items(ChangeFollower *follower, GError **error);

bool follower_bookmarks(Id space, BreadthFirst *crawl, GError **error);
/* *cursor starts as NULL. */
bool follower_links(Id space, BreadthFirst *crawl, char **cursor, GError **error);
