/*
 * The map. A sample of landmarks is laid out by their similarities, and every other page is put
 * among the landmarks that it is most like. Pages stay put until half of the space has changed.
 */
#pragma once

#include "proto/document-owned.h"
#include "webpagedbd/index/core/index.h"
#include "webpagedbd/index/map/layout.h"

typedef struct {
    Segment *panel;
    Point *landmarks;
    Point *points; /* by slot; x is negative where it has none yet */
    uint32_t count, placed;
    uint64_t expiry; /* the index's turnover at which it is drawn anew */
} Atlas;

void atlas_clear(Atlas *atlas);

/* Once it has been shown, places up to `most` more slots; false if there is nothing to do. */
bool atlas_improve(Atlas *atlas, Index *index, uint32_t most);

bool atlas_show(Atlas *atlas, Index *index, const MapArgs *args, MapReply *reply, GError **error);
