/* What it means to put a page into other folders. */
#pragma once

#include "webpagedbd/store/entries.h"

typedef struct {
    bool leaves_all;
    const Id *left;
    size_t left_count;
    const Id *entered; /* it stays in these, even if they are left too; 0 is no cluster */
    size_t entered_count;
} Refiling;

/* Takes a Refiling. */
EntryEdit entry_refile;

/* Fills `clusters` with those that the FolderNames mean, and creates what is missing. */
bool clusters_named(const Scope *scope, char *const *names, size_t count, Id *clusters,
                    GError **error);
