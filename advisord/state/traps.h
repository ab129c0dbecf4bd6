/*
 * Endless spaces of URLs, such as calendars, counters and session ids. They are told by what
 * their pages turn out to hold, since a manual's numbered chapters have URLs of the same look.
 */
#pragma once

#include "proto/page-owned.h"

typedef struct Traps Traps;

Traps *traps_new(void);
void traps_free(Traps *traps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traps, traps_free)

/* Takes in a fetched page, after the one whose link led to it. A repeat changes nothing. */
void traps_see(Traps *traps, const PageFacts *page, const Key *seed);

/* Whether enough pages with URLs like this one have brought nothing new. */
bool traps_hold(const Traps *traps, const char *url);

/* The user has bookmarked this URL, so its pattern gets a fresh start. */
void traps_trust(Traps *traps, const char *url);
