/*
 * The map. A sample of landmarks is laid out by their similarities, and every other page is put
 * among the landmarks that it is most like. Pages stay put until half of the space has changed.
 */
#pragma once

#include "proto/document-owned.h"
#include "webpagedbd/index/core/index.h"
#include "webpagedbd/index/map/layout.h"

typedef struct {
    Segment *sample;
    Point *landmarks;
    Point *points; /* by slot; x is negative where it has none yet */
    uint32_t count, placed;
    uint64_t expiry; /* the index's turnover at which it is drawn anew */
} PageMap;

void page_map_clear(PageMap *map);

/* Once it has been shown, places up to `most` more slots; false if there is nothing to do. */
bool page_map_improve(PageMap *map, Index *index, uint32_t most);

bool page_map_show(PageMap *map, Index *index, const MapArgs *args, MapReply *reply,
                   GError **error);
