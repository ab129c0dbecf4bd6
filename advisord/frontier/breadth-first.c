#include "advisord/frontier/breadth-first.h"

#include "advisord/state/traps.h"
#include "advisord/state/url-features.h"
#include "common/base/key.h"
#include "common/base/utf8.h"
#include "common/page/packed.h"
#include "common/url/url.h"

typedef struct {
    Key key;
    Id cluster;
} Start;

struct BreadthFirst {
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

BreadthFirst *breadth_first_new(bool same_site, size_t link_limit)
{
    BreadthFirst *crawl = g_new(BreadthFirst, 1);

    *crawl = (BreadthFirst){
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
    g_array_set_clear_func(crawl->queue, release_clear);
    return crawl;
}

void breadth_first_free(BreadthFirst *crawl)
{
    g_hash_table_unref(crawl->paused);
    g_hash_table_unref(crawl->starts);
    g_hash_table_unref(crawl->hosts);
    g_hash_table_unref(crawl->seen);
    g_hash_table_unref(crawl->read);
    traps_free(crawl->traps);
    g_array_unref(crawl->queue);
    g_free(crawl->omission);
    g_free(crawl);
}

static bool is_paused(const BreadthFirst *crawl, Id cluster)
{
    return g_hash_table_contains(crawl->paused, GUINT_TO_POINTER(cluster));
}

void breadth_first_see_folders(BreadthFirst *crawl, const ClusterTree *tree)
{
    FOR_EACH(cluster, tree, clusters)
        if (cluster->paused || cluster->excluded || is_paused(crawl, cluster->parent))
            g_hash_table_add(crawl->paused, GUINT_TO_POINTER(cluster->id));
}

static void add_host(BreadthFirst *crawl, const char *url)
{
    char *host = url_host(url);

    if (host)
        g_hash_table_add(crawl->hosts, host);
}

void breadth_first_see_bookmark(BreadthFirst *crawl, const Node *node)
{
    Start start = { url_key(node->url) };

    FOR_EACH(placement, node, placements)
        if (!start.cluster && !is_paused(crawl, placement->cluster))
            start.cluster = placement->cluster;
    if (node->excluded || (LEN(node, placements) && !start.cluster))
        return;
    g_hash_table_add(crawl->starts, g_memdup2(&start, sizeof start));
    add_host(crawl, node->url);
}

static bool is_in_bounds(const BreadthFirst *crawl, const char *url)
{
    g_autofree char *host = crawl->same_site ? url_host(url) : NULL;

    return !crawl->same_site || (host && g_hash_table_contains(crawl->hosts, host));
}

static bool has_room(BreadthFirst *crawl)
{
    bool room = breadth_first_waiting(crawl) < crawl->link_limit;

    if (!room && !crawl->omission)
        crawl->omission = g_strdup(_(
            "More links were waiting than frontier_links allows, so some may have been left out."));
    return room;
}

static bool is_trap(BreadthFirst *crawl, const char *url)
{
    bool trap = traps_hold(crawl->traps, url);

    if (trap && !crawl->omission) {
        g_autofree char *shown = utf8_clip(url, MESSAGE_MAX / 2);

        crawl->omission = g_strdup_printf(
            _("Links such as %s were left out, because they seem to have no end. To go on from there, bookmark it."),
            shown);
    }
    return trap;
}

static void enqueue_links(BreadthFirst *crawl, const Page *page, Id cluster)
{
    g_autoptr(GRefString) seed = g_ref_string_new(page->facts.url);

    FOR_EACH(link, &page->links, items) {
        if (link->flags & LINK_NOFOLLOW || !has_room(crawl) ||
            !g_hash_table_add(crawl->seen,
                              GSIZE_TO_POINTER(keyed_hash(link->url, strlen(link->url)))) ||
            !is_in_bounds(crawl, link->url) || !link_is_followable(link) ||
            is_trap(crawl, link->url))
            continue;

        Release release = { g_strdup(link->url),
                            link->flags & LINK_SITEMAP ? FOR_SITEMAP : FOR_DISCOVERY,
                            g_ref_string_acquire(seed), cluster };

        g_array_append_val(crawl->queue, release);
    }
}

bool breadth_first_see_step(BreadthFirst *crawl, const Step *step, GError **error)
{
    const Start *start = g_hash_table_lookup(crawl->starts, &step->key);
    const PageFacts *facts = &step->page.facts;
    bool reached = (step->purpose == FOR_DISCOVERY || step->purpose == FOR_SITEMAP) &&
                   !is_paused(crawl, step->cluster);

    if (!step->snapshot || !(start || reached) ||
        !g_hash_table_add(crawl->read, GSIZE_TO_POINTER(step->snapshot)))
        return true;
    /* A bookmark may have moved to another host, but a login is not where it has moved. */
    if (start && facts->kind != PAGE_UTILITY)
        add_host(crawl, facts->url);
    traps_see(crawl->traps, facts, &step->seed);
    if (start)
        traps_trust(crawl->traps, facts->url);

    g_autoptr(Page) page = page_unpack(&step->page, PART_LINKS, error);

    if (page)
        enqueue_links(crawl, page, start ? start->cluster : step->cluster);
    return page != NULL;
}

size_t breadth_first_bookmarks(const BreadthFirst *crawl)
{
    return g_hash_table_size(crawl->starts);
}

const char *breadth_first_omission(const BreadthFirst *crawl)
{
    return crawl->omission;
}

size_t breadth_first_waiting(const BreadthFirst *crawl)
{
    return crawl->queue->len - crawl->head;
}

void breadth_first_peek(BreadthFirst *crawl, unsigned count, ReleaseArgs *release)
{
    SET(release, links, &g_array_index(crawl->queue, Release, crawl->head),
        MIN(count, breadth_first_waiting(crawl)));
}

void breadth_first_advance(BreadthFirst *crawl, unsigned count)
{
    crawl->head += count;
    if (crawl->head >= breadth_first_waiting(crawl)) {
        g_array_remove_range(crawl->queue, 0, crawl->head);
        crawl->head = 0;
    }
}
