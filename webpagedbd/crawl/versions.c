#include "webpagedbd/crawl/versions.h"

#include "webpagedbd/store/crawl/bookmarks.h"
#include "webpagedbd/store/entry-rows.h"
#include "webpagedbd/store/versions.h"

bool bookmarks_compare(const Scope *scope, const GPtrArray *links, GHashTable *results,
                       GError **error)
{
    g_autoptr(GArray) copies = bookmarks_copies(scope, links, results, error);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; copies && copies->len > 0 && i < links->len; i++)
        g_hash_table_add(by_id, links->pdata[i]);
    for (guint i = 0; copies && i < copies->len; i++) {
        const Copy *old = &g_array_index(copies, Copy, i);
        CrawlLink *link = g_hash_table_lookup(by_id, &old->link);
        LinkResult *result = g_hash_table_lookup(results, &old->link);
        Succession succession = copy_succession(old, result, link->afresh);

        result->changed |= succession == COPY_SUCCEEDED;
        if (succession == COPY_SUCCEEDED &&
            !versions_add(scope, old->entry, old->snapshot, result->snapshot, error))
            return false;
        if (succession == COPY_REPLACED &&
            !entry_rows_replace_copy(scope, old->entry, result->snapshot, error))
            return false;
        if (copy_is_stand_in(old, result) &&
            !entry_rows_retract_copy(scope, old->entry, &link->snapshot, error))
            return false;
    }
    return copies != NULL;
}
