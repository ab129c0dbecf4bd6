#include "advisord/sweep.h"

#include "advisord/signposts.h"
#include "advisord/traps.h"
#include "common/base/key.h"
#include "common/base/utf8.h"
#include "common/page/packed.h"
#include "common/url/url.h"

typedef struct {
    Key key;
    Id cluster;
} Start;

struct Sweep {
    bool same_site;
    size_t link_limit;
    GHashTable *paused; /* clusters */
    GHashTable *starts;
    GHashTable *hosts;
    /* Hashes of URLs as they are written. Most links are repeats, and this is the cheapest way to
     * know one; the store drops the other spellings. */
    GHashTable *seen;
    GHashTable *read; /* snapshots */
    Traps *traps;
    GArray *queue; /* of Release, whose seeds are shared */
    guint head;
    char *omission;
};

static void release_clear(void *release)
{
    g_free(((Release *)release)->url);
    g_ref_string_release(((Release *)release)->seed);
}

Sweep *sweep_new(bool same_site, size_t link_limit)
{
    Sweep *sweep = g_new(Sweep, 1);

    *sweep = (Sweep){
        .same_site = same_site,
        .link_limit = link_limit,
        .paused = g_hash_table_new(NULL, NULL),
        .starts = g_hash_table_new_full(key_hash, key_equal, g_free, NULL),
        .hosts = g_hash_table_new_full(text_hash, g_str_equal, g_free, NULL),
        .seen = g_hash_table_new(NULL, NULL),
        .read = g_hash_table_new(NULL, NULL),
        .traps = traps_new(),
        .queue = g_array_new(FALSE, FALSE, sizeof(Release)),
    };
    g_array_set_clear_func(sweep->queue, release_clear);
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    if (!sweep)
        return;
    g_hash_table_unref(sweep->paused);
    g_hash_table_unref(sweep->starts);
    g_hash_table_unref(sweep->hosts);
    g_hash_table_unref(sweep->seen);
    g_hash_table_unref(sweep->read);
    traps_free(sweep->traps);
    g_array_unref(sweep->queue);
    g_free(sweep->omission);
    g_free(sweep);
}

static bool is_paused(const Sweep *sweep, Id cluster)
{
    return g_hash_table_contains(sweep->paused, GUINT_TO_POINTER(cluster));
}

void sweep_see_folders(Sweep *sweep, const ClusterTree *tree)
{
    FOR_EACH(cluster, tree, clusters)
        if (cluster->paused || cluster->excluded || is_paused(sweep, cluster->parent))
            g_hash_table_add(sweep->paused, GUINT_TO_POINTER(cluster->id));
}

static void add_host(Sweep *sweep, const char *url)
{
    char *host = url_host(url);

    if (host)
        g_hash_table_add(sweep->hosts, host);
}

void sweep_see_bookmark(Sweep *sweep, const Node *node)
{
    Start start = { url_key(node->url) };

    FOR_EACH(placement, node, placements)
        if (!start.cluster && !is_paused(sweep, placement->cluster))
            start.cluster = placement->cluster;
    if (node->excluded || (LEN(node, placements) && !start.cluster))
        return;
    g_hash_table_add(sweep->starts, g_memdup2(&start, sizeof start));
    add_host(sweep, node->url);
}

static bool is_in_bounds(const Sweep *sweep, const char *url)
{
    g_autofree char *host = sweep->same_site ? url_host(url) : NULL;

    return !sweep->same_site || (host && g_hash_table_contains(sweep->hosts, host));
}

static bool has_room(Sweep *sweep)
{
    bool room = sweep_waiting(sweep) < sweep->link_limit;

    if (!room && !sweep->omission)
        sweep->omission = g_strdup(_(
            "More links were waiting than frontier_links allows, so some may have been left out."));
    return room;
}

static bool is_trap(Sweep *sweep, const char *url)
{
    bool trap = traps_hold(sweep->traps, url);

    if (trap && !sweep->omission) {
        g_autofree char *shown = utf8_clip(url, MESSAGE_MAX / 2);

        sweep->omission = g_strdup_printf(
            _("Links such as %s were left out, because they seem to have no end. To go on from there, bookmark it."),
            shown);
    }
    return trap;
}

static void enqueue_links(Sweep *sweep, const Page *page, Id cluster)
{
    g_autoptr(GRefString) seed = g_ref_string_new(page->facts.url);

    FOR_EACH(link, &page->links, items) {
        if (link->flags & LINK_NOFOLLOW || !has_room(sweep) ||
            !g_hash_table_add(sweep->seen,
                              GSIZE_TO_POINTER(keyed_hash(link->url, strlen(link->url)))) ||
            !is_in_bounds(sweep, link->url) || !link_is_followable(link) ||
            is_trap(sweep, link->url))
            continue;

        Release release = { g_strdup(link->url),
                            link->flags & LINK_SITEMAP ? FOR_SITEMAP : FOR_DISCOVERY,
                            g_ref_string_acquire(seed), cluster };

        g_array_append_val(sweep->queue, release);
    }
}

bool sweep_see_step(Sweep *sweep, const Step *step, GError **error)
{
    const Start *start = g_hash_table_lookup(sweep->starts, &step->key);
    const PageFacts *facts = &step->page.facts;
    bool reached = (step->purpose == FOR_DISCOVERY || step->purpose == FOR_SITEMAP) &&
                   !is_paused(sweep, step->cluster);

    if (!step->snapshot || !(start || reached) ||
        !g_hash_table_add(sweep->read, GSIZE_TO_POINTER(step->snapshot)))
        return true;
    /* A bookmark may have moved to another host, but a login is not where it has moved. */
    if (start && facts->kind != PAGE_UTILITY)
        add_host(sweep, facts->url);
    traps_see(sweep->traps, facts, &step->seed);
    if (start)
        traps_trust(sweep->traps, facts->url);

    g_autoptr(Page) page = page_unpack(&step->page, PART_LINKS, error);

    if (page)
        enqueue_links(sweep, page, start ? start->cluster : step->cluster);
    return page != NULL;
}

size_t sweep_bookmarks(const Sweep *sweep)
{
    return g_hash_table_size(sweep->starts);
}

const char *sweep_omission(const Sweep *sweep)
{
    return sweep->omission;
}

size_t sweep_waiting(const Sweep *sweep)
{
    return sweep->queue->len - sweep->head;
}

void sweep_peek(Sweep *sweep, unsigned count, ReleaseArgs *release)
{
    SET(release, links, &g_array_index(sweep->queue, Release, sweep->head),
        MIN(count, sweep_waiting(sweep)));
}

void sweep_advance(Sweep *sweep, unsigned count)
{
    sweep->head += count;
    if (sweep->head >= sweep_waiting(sweep)) {
        g_array_remove_range(sweep->queue, 0, sweep->head);
        sweep->head = 0;
    }
}
