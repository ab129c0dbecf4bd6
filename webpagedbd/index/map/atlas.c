#include "webpagedbd/index/map/atlas.h"

#include "webpagedbd/index/similar/exemplars.h"
#include "webpagedbd/index/similar/panel.h"

#include <math.h>

enum { LANDMARKS = 1000, NEIGHBOURS = 8, POINTS_PRESET = 1000 };

/* Landmarks that are further apart than this are not averaged: nothing alike lies between. */
#define REACH 0.08F

void atlas_clear(Atlas *atlas)
{
    g_clear_pointer(&atlas->panel, segment_free);
    g_free(atlas->landmarks);
    g_free(atlas->points);
    *atlas = (Atlas){ 0 };
}

/* The landmarks that a slot is most like, best first; their hits' slots number them. */
static size_t find_nearest(const Atlas *atlas, const Index *index, const Weigher *weigher,
                           uint32_t slot, Hit *nearest)
{
    float similarities[LANDMARKS];
    size_t count = 0;

    panel_compare(atlas->panel, weigher, index_record(index, slot).vector, similarities);
    for (uint32_t landmark = 0; landmark < atlas->panel->slots; landmark++) {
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

static void make_room(Atlas *atlas, uint32_t count)
{
    atlas->points = g_renew(Point, atlas->points, count + 1);
    while (atlas->count < count)
        atlas->points[atlas->count++] = (Point){ -1, -1 };
}

static void draw(Atlas *atlas, Index *index)
{
    Weigher weigher = weigher_of(index);
    g_autoptr(GArray) chosen = panel_choose(index, NULL, LANDMARKS, &(size_t){ 0 });
    const uint32_t *slots = (uint32_t *)chosen->data;
    g_autofree Edge *edges = g_new(Edge, chosen->len * (NEIGHBOURS + 1) + 1);
    size_t edge_count = 0;

    atlas_clear(atlas);
    atlas->expiry = index->turnover + index->live / 2 + 1;
    atlas->panel = panel_new(index, &weigher, chosen);
    atlas->landmarks = g_new(Point, chosen->len + 1);
    for (uint32_t from = 0; from < chosen->len; from++) {
        Hit nearest[NEIGHBOURS + 1];
        size_t count = find_nearest(atlas, index, &weigher, slots[from], nearest);
        Id id = index->slots[slots[from]].id;
        double best = 0;

        atlas->landmarks[from] = (Point){ lot_of(id, 1), lot_of(id, 2) };
        for (const Hit *to = nearest; to < nearest + count; to++) {
            if (to->slot != from) {
                best = MAX(best, to->key);
                edges[edge_count++] = (Edge){ from, to->slot, pow(to->key / best, 2) };
            }
        }
    }
    layout_graph(atlas->landmarks, chosen->len, edges, edge_count);
    make_room(atlas, index->count);
    for (uint32_t landmark = 0; landmark < chosen->len; landmark++)
        atlas->points[slots[landmark]] = atlas->landmarks[landmark];
}

/* The weighted mean of the nearest landmarks around `anchor`; gives the weight that they have. */
static double gather(const Atlas *atlas, const Hit *nearest, size_t count, Point anchor,
                     Point *mean)
{
    double x = 0, y = 0, total = 0;

    for (const Hit *hit = nearest; hit < nearest + count; hit++) {
        Point point = atlas->landmarks[hit->slot];
        float dx = point.x - anchor.x, dy = point.y - anchor.y;
        double weight = dx * dx + dy * dy < REACH * REACH ? hit->key * hit->key * hit->key : 0;

        x += weight * point.x;
        y += weight * point.y;
        total += weight;
    }
    *mean = (Point){ x / total, y / total };
    return total;
}

static Point place(const Atlas *atlas, const Index *index, const Weigher *weigher, uint32_t slot)
{
    Hit nearest[NEIGHBOURS + 1];
    size_t count = find_nearest(atlas, index, weigher, slot, nearest);
    Id id = index->slots[slot].id;
    Point best = { lot_of(id, 1), lot_of(id, 2) }, mean;
    double most = 0;

    for (size_t i = 0; i < count; i++) {
        double weight = gather(atlas, nearest, count, atlas->landmarks[nearest[i].slot], &mean);

        if (weight > most) {
            most = weight;
            best = mean;
        }
    }

    /* Pages with the same landmarks must not hide each other. */
    double radius = sqrt(lot_of(id, 3)) * 0.3 / sqrt(atlas->panel->slots + 100.0);
    double angle = lot_of(id, 4) * 2 * G_PI;

    best = (Point){ best.x + radius * cos(angle), best.y + radius * sin(angle) };
    return (Point){ CLAMP(best.x, 0, 1), CLAMP(best.y, 0, 1) };
}

static void draw_if_due(Atlas *atlas, Index *index)
{
    if (!atlas->panel || index->turnover >= atlas->expiry)
        draw(atlas, index);
    make_room(atlas, index->count);
}

static Point point_of(Atlas *atlas, Index *index, uint32_t slot)
{
    if (atlas->points[slot].x < 0) {
        Weigher weigher = weigher_of(index);

        atlas->points[slot] = place(atlas, index, &weigher, slot);
    }
    return atlas->points[slot];
}

bool atlas_improve(Atlas *atlas, Index *index, uint32_t most)
{
    if (!atlas->panel || (atlas->placed == index->count && index->turnover < atlas->expiry))
        return false;
    draw_if_due(atlas, index);
    for (; atlas->placed < index->count && most--; atlas->placed++)
        if (index->slots[atlas->placed].present)
            point_of(atlas, index, atlas->placed);
    return true;
}

/* The whole square needs no look at the page, so a first view places only those that it shows. */
static bool is_within(Atlas *atlas, Index *index, uint32_t slot, const MapArgs *part)
{
    if (part->left <= 0 && part->top <= 0 && part->right >= 1 && part->bottom >= 1)
        return true;

    Point point = point_of(atlas, index, slot);

    return point.x >= part->left && point.x <= part->right && point.y >= part->top &&
           point.y <= part->bottom;
}

static void add_point(MapReply *reply, Atlas *atlas, Index *index, const Hit *hit, bool exemplar)
{
    Point point = point_of(atlas, index, hit->slot);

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

bool atlas_show(Atlas *atlas, Index *index, const MapArgs *args, MapReply *reply, GError **error)
{
    bool unset = args->left == 0 && args->top == 0 && args->right == 0 && args->bottom == 0;
    MapArgs part = unset ? (MapArgs){ .right = 1, .bottom = 1 } : *args;
    size_t limit = args->limit ? MIN(args->limit, MAP_MAX) : POINTS_PRESET;

    if (!(part.left < part.right && part.top < part.bottom))
        return fail(error, STATUS_INVALID,
                    _("a part of the map needs left below right, and top below bottom"));
    draw_if_due(atlas, index);

    Hit exemplars[AREAS_MAX];
    size_t exemplar_count = exemplars_find(index, NULL, exemplars), count = 0;
    g_autofree bool *shown = g_new0(bool, index->count + 1);
    g_autofree Hit *hits = g_new(Hit, index->count + 1);

    for (const Hit *hit = exemplars; hit < exemplars + exemplar_count; hit++) {
        if (LEN(reply, points) < limit && is_within(atlas, index, hit->slot, &part)) {
            add_point(reply, atlas, index, hit, true);
            shown[hit->slot] = true;
        }
    }
    for (uint32_t slot = 0; slot < index->count; slot++)
        if (index->slots[slot].live && !shown[slot] && is_within(atlas, index, slot, &part))
            hits[count++] = (Hit){ page_standing(index, slot), index->slots[slot].id, slot };
    reply->total = LEN(reply, points) + count;
    hits_rank(hits, count, limit - LEN(reply, points));
    for (size_t i = 0; i < count && LEN(reply, points) < limit; i++)
        add_point(reply, atlas, index, &hits[i], false);
    return true;
}
