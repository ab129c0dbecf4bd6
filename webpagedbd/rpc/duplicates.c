#include "webpagedbd/rpc/duplicates.h"

#include "common/base/key.h"
#include "common/library/note.h"
#include "webpagedbd/policy/edits.h"
#include "webpagedbd/policy/highlights.h"
#include "webpagedbd/policy/merge.h"
#include "webpagedbd/rpc/operations.h"
#include "webpagedbd/store/duplicates.h"
#include "webpagedbd/store/highlights.h"
#include "webpagedbd/store/visits.h"

READ_HANDLER(doc_duplicates, Nothing, DuplicateList)
{
    return duplicates_list(scope, reply, error);
}

/* The duplicates go to the trash as they are, and their heirs get copies of what they have. */
typedef struct {
    UndoLog *log;
    GHashTable *heirs;    /* by the Id of each page, that of the one which stays */
    GHashTable *bequests; /* by an heir's Id, a NodeList of its duplicates */
} Merging;

static bool give_up(Entry *entry, const Scope *scope, const void *data,
                    G_GNUC_UNUSED GError **error)
{
    const Merging *merging = data;
    void *heir = g_hash_table_lookup(merging->heirs, GUINT_TO_POINTER(entry->node.id));
    NodeList *bequest = g_hash_table_lookup(merging->bequests, heir);

    XDR_COPY(Node, APPEND(bequest, nodes), &entry->node);
    entry->touched = true;
    entry_trash(entry, scope->change);
    return true;
}

/* Where the heir has the same passage, the notes are joined. */
static bool inherit_highlight(const UndoLog *log, Id heir, Highlight offered, GError **error)
{
    g_autofree char *before = NULL;
    g_auto(HighlightList) written = { 0 };

    offered.page = heir;
    if (!highlight_note(log->scope, &offered, &before, error))
        return false;

    g_autofree char *note = g_strdup(before);

    if (!note_add(&note, offered.note))
        return notes_do_not_fit(heir, error);
    offered.note = note;
    return highlights_store(log->scope, &(HighlightArgs){ { 1, &offered }, INSERT_SAVE }, &written,
                            error) &&
           operation_note_highlight(log, VAL(&written, highlights), before, error);
}

static bool inherit_highlights(const UndoLog *log, Entry *heir, Id duplicate, GError **error)
{
    const HighlightQuery query = { { 1, &duplicate } };
    Id before = 0;
    int count = 0;

    for (bool more = true; more;) {
        g_auto(HighlightList) list = { 0 };

        if (!highlights_list(log->scope, &query, before, BATCH_MAX, &list, &more, error))
            return false;
        FOR_EACH(highlight, &list, highlights) {
            if (!inherit_highlight(log, heir->node.id, *highlight, error))
                return false;
            before = highlight->id;
        }
    }
    return !before || (highlights_count(log->scope, heir->node.id, &count, error) &&
                       entry_note_highlights(heir, count, error));
}

static bool inherit(Entry *entry, const Scope *scope, const void *data, GError **error)
{
    const Merging *merging = data;
    const NodeList *bequest =
        g_hash_table_lookup(merging->bequests, GUINT_TO_POINTER(entry->node.id));

    FOR_EACH(duplicate, bequest, nodes)
        if (!entry_absorb(entry, duplicate, scope->change, error) ||
            !inherit_highlights(merging->log, entry, duplicate->id, error))
            return false;
    return true;
}

static bool plan_group(const Merging *merging, const GArray *live, GArray *heirs, GArray *others,
                       GError **error)
{
    const Id *ids = (const Id *)live->data;

    if (live->len < 2)
        return true;
    for (guint i = 0; i < live->len; i++)
        if (!g_hash_table_insert(merging->heirs, GUINT_TO_POINTER(ids[i]),
                                 GUINT_TO_POINTER(ids[0])))
            return fail(error, STATUS_INVALID, _("page %u is in two groups"), ids[i]);
    g_hash_table_insert(merging->bequests, GUINT_TO_POINTER(ids[0]), g_new0(NodeList, 1));
    g_array_append_val(heirs, ids[0]);
    g_array_append_vals(others, ids + 1, live->len - 1);
    return true;
}

bool duplicates_merge(UndoLog *log, const Duplicates *groups, size_t count, GError **error)
{
    g_autoptr(GHashTable) heirs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) bequests =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)NodeList_free);
    g_autoptr(GArray) staying = g_array_new(FALSE, FALSE, sizeof(Id));
    g_autoptr(GArray) going = g_array_new(FALSE, FALSE, sizeof(Id));
    const Merging merging = { log, heirs, bequests };

    for (const Duplicates *group = groups; count > 0 && group < groups + count; group++) {
        g_autoptr(GArray) live = entries_among(log->scope, VAL(group, pages), LEN(group, pages),
                                               &(EntryTest){ .live = true }, error);

        if (!live || !plan_group(&merging, live, staying, going, error))
            return false;
    }
    return operation_edit(log, going, give_up, &merging, heirs, error) &&
           operation_give_visits(log, error) &&
           visits_trim(log->scope, (Id *)staying->data, staying->len, HISTORY_MAX, error) &&
           operation_edit(log, staying, inherit, &merging, heirs, error);
}

OPERATION_HANDLER(doc_merge, OPERATION_MERGE, MergeArgs)
{
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Id));

    FOR_EACH(group, args, groups)
        g_array_append_vals(named, VAL(group, pages), LEN(group, pages));

    /* An edit that does nothing still fails for a page that the space lacks. */
    return entries_edit(log->scope, (Id *)named->data, named->len, NULL, NULL, error) &&
           duplicates_merge(log, VAL(args, groups), LEN(args, groups), error);
}
