#include "webpagedbd/index/map/page-map.h"

#include "webpagedbd/index/similar/exemplars.h"
#include "webpagedbd/index/similar/sample.h"

#include <math.h>

enum { LANDMARKS = 1000, NEIGHBOURS = 8, POINTS_PRESET = 1000 };

/* Landmarks that are further apart than this are not averaged: nothing alike lies between. */
#define REACH 0.08F

void page_map_clear(PageMap *map)
{
    g_clear_pointer(&map->sample, segment_free);
    g_free(map->landmarks);
    g_free(map->points);
    *map = (PageMap){ 0 };
}

/* The landmarks that a slot is most like, best first; their hits' slots number them. */
static size_t find_nearest(const PageMap *map, const Index *index, const Weighting *weighting,
                           uint32_t slot, Hit *nearest)
{
    float similarities[LANDMARKS];
    size_t count = 0;

    sample_compare(map->sample, weighting, index_record(index, slot).vector, similarities);
    for (uint32_t landmark = 0; landmark < map->sample->slots; landmark++) {
        float similarity = similarities[landmark];

        if (similarity <= (count > NEIGHBOURS ? nearest[NEIGHBOURS].key : 0))
            continue;

        size_t at = count > NEIGHBOURS ? NEIGHBOURS : count++;

        for (; at && nearest[at - 1].key < similarity; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = (Hit){ similarity, .slot = landmark };
    }
    return count;
}

static void make_room(PageMap *map, uint32_t count)
{
    map->points = g_renew(Point, map->points, count + 1);
    while (map->count < count)
        map->points[map->count++] = (Point){ -1, -1 };
}

static void draw(PageMap *map, Index *index)
{
    Weighting weighting = weighting_of(index);
    g_autoptr(GArray) chosen = sample_choose(index, NULL, LANDMARKS, &(size_t){ 0 });
    const uint32_t *slots = (uint32_t *)chosen->data;
    g_autofree LayoutEdge *edges = g_new(LayoutEdge, chosen->len * (NEIGHBOURS + 1) + 1);
    size_t edge_count = 0;

    page_map_clear(map);
    map->expiry = index->turnover + index->live / 2 + 1;
    map->sample = sample_invert(index, &weighting, chosen);
    map->landmarks = g_new(Point, chosen->len + 1);
    for (uint32_t from = 0; from < chosen->len; from++) {
        Hit nearest[NEIGHBOURS + 1];
        size_t count = find_nearest(map, index, &weighting, slots[from], nearest);
        Id id = index->slots[slots[from]].id;
        double best = 0;

        map->landmarks[from] = (Point){ stable_random(id, 1), stable_random(id, 2) };
        for (const Hit *to = nearest; to < nearest + count; to++) {
            if (to->slot != from) {
                best = MAX(best, to->key);
                edges[edge_count++] = (LayoutEdge){ from, to->slot, pow(to->key / best, 2) };
            }
        }
    }
    layout_graph(map->landmarks, chosen->len, edges, edge_count);
    make_room(map, index->count);
    for (uint32_t landmark = 0; landmark < chosen->len; landmark++)
        map->points[slots[landmark]] = map->landmarks[landmark];
}

/* The weighted mean of the nearest landmarks around `anchor`; gives the weight that they have. */
static double gather(const PageMap *map, const Hit *nearest, size_t count, Point anchor,
                     Point *mean)
{
    double x = 0, y = 0, total = 0;

    for (const Hit *hit = nearest; hit < nearest + count; hit++) {
        Point point = map->landmarks[hit->slot];
        float dx = point.x - anchor.x, dy = point.y - anchor.y;
        double weight = dx * dx + dy * dy < REACH * REACH ? hit->key * hit->key * hit->key : 0;

        x += weight * point.x;
        y += weight * point.y;
        total += weight;
    }
    *mean = (Point){ x / total, y / total };
    return total;
}

static Point place(const PageMap *map, const Index *index, const Weighting *weighting,
                   uint32_t slot)
{
    Hit nearest[NEIGHBOURS + 1];
    size_t count = find_nearest(map, index, weighting, slot, nearest);
    Id id = index->slots[slot].id;
    Point best = { stable_random(id, 1), stable_random(id, 2) }, mean;
    double most = 0;

    for (size_t i = 0; i < count; i++) {
        double weight = gather(map, nearest, count, map->landmarks[nearest[i].slot], &mean);

        if (weight > most) {
            most = weight;
            best = mean;
        }
    }

    /* Pages with the same landmarks must not hide each other. */
    double radius = sqrt(stable_random(id, 3)) * 0.3 / sqrt(map->sample->slots + 100.0);
    double angle = stable_random(id, 4) * 2 * G_PI;

    best = (Point){ best.x + radius * cos(angle), best.y + radius * sin(angle) };
    return (Point){ CLAMP(best.x, 0, 1), CLAMP(best.y, 0, 1) };
}

static void draw_if_due(PageMap *map, Index *index)
{
    if (!map->sample || index->turnover >= map->expiry)
        draw(map, index);
    make_room(map, index->count);
}

static Point point_of(PageMap *map, Index *index, uint32_t slot)
{
    if (map->points[slot].x < 0) {
        Weighting weighting = weighting_of(index);

        map->points[slot] = place(map, index, &weighting, slot);
    }
    return map->points[slot];
}

bool page_map_improve(PageMap *map, Index *index, uint32_t most)
{
    if (!map->sample || (map->placed == index->count && index->turnover < map->expiry))
        return false;
    draw_if_due(map, index);
    for (; map->placed < index->count && most--; map->placed++)
        if (index->slots[map->placed].present)
            point_of(map, index, map->placed);
    return true;
}

/* The whole square needs no look at the page, so a first view places only those that it shows. */
static bool is_within(PageMap *map, Index *index, uint32_t slot, const MapArgs *part)
{
    if (part->left <= 0 && part->top <= 0 && part->right >= 1 && part->bottom >= 1)
        return true;

    Point point = point_of(map, index, slot);

    return point.x >= part->left && point.x <= part->right && point.y >= part->top &&
           point.y <= part->bottom;
}

static void add_point(MapReply *reply, PageMap *map, Index *index, const Hit *hit, bool exemplar)
{
    Point point = point_of(map, index, hit->slot);

    *APPEND(reply, points) = (MapPoint){
        .id = hit->id,
        .x = point.x,
        .y = point.y,
        .cluster = index->slots[hit->slot].cluster,
        .kind = index->facts[hit->slot].kind,
        .exemplar = exemplar,
        .title = g_strdup(index->details[hit->slot].label),
    };
}

bool page_map_show(PageMap *map, Index *index, const MapArgs *args, MapReply *reply, GError **error)
{
    bool unset = args->left == 0 && args->top == 0 && args->right == 0 && args->bottom == 0;
    MapArgs part = unset ? (MapArgs){ .right = 1, .bottom = 1 } : *args;
    size_t limit = args->limit ? MIN(args->limit, MAP_MAX) : POINTS_PRESET;

    if (!(part.left < part.right && part.top < part.bottom))
        return fail(error, STATUS_INVALID,
                    _("a part of the map needs left below right, and top below bottom"));
    draw_if_due(map, index);

    Hit exemplars[AREAS_MAX];
    size_t exemplar_count = exemplars_find(index, NULL, exemplars), count = 0;
    g_autofree bool *shown = g_new0(bool, index->count + 1);
    g_autofree Hit *hits = g_new(Hit, index->count + 1);

    for (const Hit *hit = exemplars; hit < exemplars + exemplar_count; hit++) {
        if (LEN(reply, points) < limit && is_within(map, index, hit->slot, &part)) {
            add_point(reply, map, index, hit, true);
            shown[hit->slot] = true;
        }
    }
    for (uint32_t slot = 0; slot < index->count; slot++)
        if (index->slots[slot].live && !shown[slot] && is_within(map, index, slot, &part))
            hits[count++] = (Hit){ page_priority(index, slot), index->slots[slot].id, slot };
    reply->total = LEN(reply, points) + count;
    hits_rank(hits, count, limit - LEN(reply, points));
    for (size_t i = 0; i < count && LEN(reply, points) < limit; i++)
        add_point(reply, map, index, &hits[i], false);
    return true;
}
