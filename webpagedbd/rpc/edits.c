/* The procedures that change given pages. Each does all of its batch, or nothing. */
#include "webpagedbd/policy/edits.h"
#include "webpagedbd/policy/dates.h"
#include "webpagedbd/rpc/access.h"
#include "webpagedbd/rpc/filing.h"
#include "webpagedbd/rpc/paging.h"
#include "webpagedbd/store/entries.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/nodes.h"
#include "webpagedbd/store/visits.h"

#define ENTRY_EDIT(name)                                                                           \
    static bool name(Entry *entry, G_GNUC_UNUSED const Scope *scope,                               \
                     G_GNUC_UNUSED const void *data, G_GNUC_UNUSED GError **error)

static bool edit_pages(const Caller *caller, const Id *ids, size_t count, EntryEdit *edit,
                       const void *data, NodeList *reply, GError **error)
{
    g_auto(Scope) scope = { 0 };

    return access_write(&scope, caller, error) &&
           entries_edit(&scope, ids, count, edit, data, error) &&
           reply_with_nodes(&scope, ids, count, reply, error) && access_commit(&scope, error);
}

ENTRY_EDIT(trash)
{
    entry->touched = true;
    entry_trash(entry, scope->change);
    return true;
}

RPC_HANDLER(doc_remove, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), trash, NULL, reply, error);
}

ENTRY_EDIT(dismiss)
{
    entry->node.dismissed = true;
    return trash(entry, scope, data, error);
}

RPC_HANDLER(doc_dismiss, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), dismiss, NULL, reply, error);
}

ENTRY_EDIT(restore)
{
    entry->touched = true;
    entry_restore(entry);
    return true;
}

RPC_HANDLER(doc_restore, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), restore, NULL, reply, error);
}

ENTRY_EDIT(keep)
{
    entry_keep(entry, scope->change);
    return true;
}

RPC_HANDLER(doc_keep, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), keep, NULL, reply, error);
}

ENTRY_EDIT(unkeep)
{
    return entry_unkeep(entry, error);
}

RPC_HANDLER(doc_unkeep, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), unkeep, NULL, reply, error);
}

ENTRY_EDIT(await_fetch)
{
    return entry_refetch(entry, error);
}

RPC_HANDLER(doc_refetch, PageIds, NodeList)
{
    g_auto(Scope) scope = { .links_added = true };

    return access_write(&scope, caller, error) &&
           entries_edit(&scope, VAL(args, ids), LEN(args, ids), await_fetch, NULL, error) &&
           frontier_want(scope.db, scope.space, VAL(args, ids), LEN(args, ids), true, error) &&
           reply_with_nodes(&scope, VAL(args, ids), LEN(args, ids), reply, error) &&
           access_commit(&scope, error);
}

RPC_HANDLER(doc_empty_trash, Nothing, Done)
{
    g_auto(Scope) scope = { 0 };

    return access_write(&scope, caller, error) && entries_purge_trash(&scope, error) &&
           access_commit(&scope, error);
}

/* ---- Fields ---- */

ENTRY_EDIT(edit_fields)
{
    const EditArgs *args = data;
    const char *url = args->values.url;

    if (!entry_edit(entry, args, error))
        return false;
    if (!(args->fields & EDIT_URL) || g_str_equal(url, entry->node.url))
        return true;
    if (!entry_vacate_url(scope, entry, url, error))
        return false;
    entry_set_url(entry, url);
    return true;
}

RPC_HANDLER(doc_edit, EditArgs, NodeList)
{
    return edit_check(args, error) &&
           edit_pages(caller, VAL(args, ids), LEN(args, ids), edit_fields, args, reply, error);
}

typedef struct {
    const UpdateArgs *args;
    Refiling refiling;
} Update;

ENTRY_EDIT(apply_update)
{
    const Update *update = data;
    const UpdateArgs *args = update->args;

    if (!edit_fields(entry, scope, &args->edit, error))
        return false;
    FOR_EACH(tag, args, removed_tags)
        entry_drop_tag(entry, *tag);
    return entry_add_tags(entry, VAL(args, added_tags), LEN(args, added_tags), error) &&
           (LEN(args, left) + LEN(args, entered) == 0 ||
            entry_refile(entry, &update->refiling, error));
}

RPC_HANDLER(doc_update, UpdateArgs, NodeList)
{
    g_auto(Scope) scope = { 0 };
    const EditArgs *edit = &args->edit;
    Id entered[FILINGS_MAX];
    const Update update = { args,
                            { .left = VAL(args, left),
                              .left_count = LEN(args, left),
                              .entered = entered,
                              .entered_count = LEN(args, entered) } };

    return edit_check(edit, error) && access_write(&scope, caller, error) &&
           clusters_named(&scope, VAL(args, entered), LEN(args, entered), entered, error) &&
           entries_edit(&scope, VAL(edit, ids), LEN(edit, ids), apply_update, &update, error) &&
           reply_with_nodes(&scope, VAL(edit, ids), LEN(edit, ids), reply, error) &&
           access_commit(&scope, error);
}

/* ---- Visits ---- */

static bool is_own(const Scope *scope, Id id, GError **error)
{
    g_auto(Node) node = { 0 };

    return id ? node_get(scope->db, scope->space, &(PageRef){ id }, &node, error)
              : node_missing(id, error);
}

ENTRY_EDIT(touch)
{
    entry->touched = true;
    return true;
}

RPC_HANDLER(doc_visit, VisitArgs, NodeReply)
{
    g_auto(Scope) scope = { 0 };
    g_autoptr(DbBatch) visit = db_batch_new();

    if (!access_write(&scope, caller, error) || !is_own(&scope, args->id, error))
        return false;
    db_batch_add(visit, db_int(args->id),
                 db_int(date_or(args->visit.at, scope.change, scope.change)),
                 db_int(args->visit.seconds));
    return visits_add(&scope, visit, error) &&
           entries_edit(&scope, &args->id, 1, touch, NULL, error) &&
           node_get(scope.db, scope.space, &(PageRef){ args->id }, &reply->node, error) &&
           access_commit(&scope, error);
}

RPC_HANDLER(doc_visits, HistoryArgs, VisitList)
{
    g_auto(Scope) scope = { 0 };

    return access_read(&scope, caller, error) &&
           visits_list(&scope, args->id, args->last, reply, error);
}

ENTRY_EDIT(note_trimming)
{
    entry->edited |= EDITED_VISITS;
    return true;
}

RPC_HANDLER(doc_trim_visits, HistoryArgs, Done)
{
    g_auto(Scope) scope = { 0 };

    return access_write(&scope, caller, error) && is_own(&scope, args->id, error) &&
           visits_trim(&scope, &args->id, 1, args->last, error) &&
           entries_edit(&scope, &args->id, 1, note_trimming, NULL, error) &&
           access_commit(&scope, error);
}
