#include "webpagedbd/policy/items.h"

#include "common/base/key.h"
#include "common/url/url.h"

/* What two items have in common, besides their key. */
enum { SAME_URL = 1, SAME_TITLE = 2, SAME_SUMMARY = 4, SAME_DATE = 8 };

static int64_t hash_if(unsigned wanted, const char *text)
{
    return wanted ? (int64_t)keyed_hash(text, strlen(text)) : 0;
}

static int64_t likeness_hash(const PolledItem *item, unsigned same)
{
    const int64_t parts[] = { (int64_t)keyed_hash(&item->key, sizeof item->key),
                              hash_if(same & SAME_URL, item->url),
                              hash_if(same & SAME_TITLE, item->title),
                              hash_if(same & SAME_SUMMARY, item->summary),
                              same & SAME_DATE ? item->published : 0 };

    return (int64_t)keyed_hash(parts, sizeof parts);
}

static GHashTable *groups_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_queue_free);
}

/* The queue of the items that are like this one. */
static GQueue *group_of(GHashTable *groups, const PolledItem *item, unsigned same)
{
    int64_t hash = likeness_hash(item, same);
    GQueue *group = g_hash_table_lookup(groups, &hash);

    if (!group) {
        group = g_queue_new();
        g_hash_table_insert(groups, g_memdup2(&hash, sizeof hash), group);
    }
    return group;
}

GArray *items_of_feed(const FeedDocument *feed)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(PolledItem));
    g_autoptr(GHashTable) groups = groups_new();

    FOR_EACH(listed, feed, items) {
        const char *text = *listed->title ? listed->title : listed->summary;
        PolledItem item = { *listed->url ? url_key(listed->url) : key_of(text, strlen(text)),
                            listed->url, listed->title, listed->summary, listed->published };
        GQueue *twins = group_of(groups, &item, SAME_URL | SAME_TITLE | SAME_SUMMARY | SAME_DATE);

        if (twins->length == 0) {
            g_queue_push_tail(twins, listed);
            g_array_append_val(items, item);
        }
    }
    return items;
}

typedef struct {
    unsigned same;
    bool if_alone;   /* only where no other listed item is so alike */
    bool if_undated; /* only for a listed item without a date */
} Pairing;

static void pair_by(const Pairing *pairing, GArray *listed, GArray *known)
{
    g_autoptr(GHashTable) candidates = groups_new();
    g_autoptr(GHashTable) peers = groups_new();

    for (guint i = 0; i < known->len; i++) {
        PolledItem *item = &g_array_index(known, PolledItem, i);

        if (!item->paired)
            g_queue_push_tail(group_of(candidates, item, pairing->same), item);
    }
    for (guint i = 0; pairing->if_alone && i < listed->len; i++) {
        PolledItem *item = &g_array_index(listed, PolledItem, i);

        g_queue_push_tail(group_of(peers, item, pairing->same), item);
    }
    for (guint i = 0; i < listed->len; i++) {
        PolledItem *item = &g_array_index(listed, PolledItem, i);

        if (item->paired || (pairing->if_undated && item->published) ||
            (pairing->if_alone && group_of(peers, item, pairing->same)->length > 1))
            continue;

        PolledItem *match = g_queue_pop_head(group_of(candidates, item, pairing->same));

        if (match)
            item->paired = match->paired = true;
    }
}

void items_pair(GArray *listed, GArray *known)
{
    /* The surest come first. The last four find an item that has been edited or dated anew. */
    static const Pairing pairings[] = {
        { SAME_TITLE | SAME_SUMMARY | SAME_DATE },
        { SAME_URL | SAME_TITLE | SAME_SUMMARY, .if_undated = true },
        { SAME_URL | SAME_TITLE | SAME_SUMMARY, .if_alone = true },
        { SAME_TITLE, .if_alone = true },
        { SAME_DATE, .if_alone = true },
        { 0, .if_alone = true, .if_undated = true },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(pairings); i++)
        pair_by(&pairings[i], listed, known);
}
