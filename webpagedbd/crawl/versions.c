#include "webpagedbd/crawl/versions.h"

#include "webpagedbd/policy/copies.h"
#include "webpagedbd/store/entry-rows.h"
#include "webpagedbd/store/versions.h"

bool bookmarks_compare(const Scope *scope, const GArray *copies, GError **error)
{
    for (guint i = 0; i < copies->len; i++) {
        const Copy *old = &g_array_index(copies, Copy, i);
        CrawlLink *link = old->link;
        LinkResult *result = &link->result;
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
    return true;
}
