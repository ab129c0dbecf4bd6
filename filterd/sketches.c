#include "filterd/sketches.h"

#include "common/daemon/peers.h"
#include "common/fingerprint/judge.h"

Sketches *sketches_new(void)
{
    Sketches *sketches = g_new0(Sketches, 1);

    sketches->pages = g_array_new(FALSE, FALSE, sizeof(PageSketch));
    sketches->places = g_hash_table_new(NULL, NULL);
    return sketches;
}

void sketches_free(Sketches *sketches)
{
    g_array_unref(sketches->pages);
    g_hash_table_unref(sketches->places);
    g_free(sketches->cursor);
    g_free(sketches);
}

void sketches_set(Sketches *sketches, PageSketch page)
{
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(sketches->places, GUINT_TO_POINTER(page.id)));

    if (place)
        g_array_index(sketches->pages, PageSketch, place - 1) = page;
    else if (page.sketch)
        g_hash_table_insert(sketches->places, GUINT_TO_POINTER(page.id),
                            GUINT_TO_POINTER(g_array_append_val(sketches->pages, page)->len));
}

bool sketches_follow(Sketches *sketches, Id space, GError **error)
{
    for (bool more = true; more;) {
        SketchArgs args = { space, sketches->cursor };
        g_auto(SketchList) reply = { 0 };

        if (!rpc_call(peer_crawl(), crawl_sketches_1, &args, &reply, error))
            return false;
        if (reply.from_start) {
            g_array_set_size(sketches->pages, 0);
            g_hash_table_remove_all(sketches->places);
        }
        FOR_EACH(page, &reply, pages)
            sketches_set(sketches, *page);
        g_free(sketches->cursor);
        sketches->cursor = g_steal_pointer(&reply.next);
        more = LEN(&reply, pages) == SKETCHES_MAX;
    }
    return true;
}

Id sketches_find_near(const Sketches *sketches, uint64_t sketch)
{
    const PageSketch *pages = (const PageSketch *)sketches->pages->data;

    for (guint i = 0; i < sketches->pages->len; i++)
        if (sketches_are_near(pages[i].sketch, sketch))
            return pages[i].id;
    return 0;
}
