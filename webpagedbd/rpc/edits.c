/* The procedures that change given pages. Each does all of its batch, or nothing. */
#include "common/base/utf8.h"
#include "common/url/url.h"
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
    Node *node = &entry->node;

    if (node->kind == NODE_FIND) {
        entry->edited &= ~EDITED_FILED;
        return true;
    }
    if (!node->kept)
        return fail(error, STATUS_INVALID, _("page %u was never a find; remove it instead"),
                    node->id);
    node->kind = NODE_FIND;
    node->kept = false;
    node->bookmarked = 0;
    entry->edited |= EDITED_KIND;
    entry->unwanted = true;
    return true;
}

RPC_HANDLER(doc_unkeep, PageIds, NodeList)
{
    return edit_pages(caller, VAL(args, ids), LEN(args, ids), unkeep, NULL, reply, error);
}

ENTRY_EDIT(await_fetch)
{
    const char *hazard = url_hazard_but_secret(entry->node.url);

    if (hazard)
        return fail(error, STATUS_INVALID, _("page %u is never fetched: %s"), entry->node.id,
                    hazard);
    if (entry->node.deleted)
        return fail(error, STATUS_INVALID, _("page %u is in the trash; restore it first"),
                    entry->node.id);
    if (entry->node.excluded)
        return fail(error, STATUS_INVALID,
                    _("page %u is excluded, with its folder or its site; lift that first"),
                    entry->node.id);
    entry_await_fetch(entry);
    return true;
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

static bool edit_url(Entry *entry, const Scope *scope, const char *url, GError **error)
{
    if (g_str_equal(url, entry->node.url))
        return true;
    if (!entry_vacate_url(scope, entry, url, error))
        return false;
    entry_set_url(entry, url);
    return true;
}

static bool add_tags(Entry *entry, char *const *tags, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!entry_add_tag(entry, tags[i], true))
            return fail(error, STATUS_TOO_LARGE, _("a page has at most %d tags"), TAGS_MAX);
    return true;
}

static bool edit_tags(Entry *entry, const EditArgs *args, GError **error)
{
    const Node *values = &args->values;

    while (args->fields & EDIT_TAGS && LEN(&entry->node, tags) > 0)
        entry_drop_tag(entry, VAL(&entry->node, tags)[0]);
    FOR_EACH(tag, values, tags)
        if (args->fields & EDIT_REMOVE_TAGS)
            entry_drop_tag(entry, *tag);
    return !(args->fields & (EDIT_TAGS | EDIT_ADD_TAGS)) ||
           add_tags(entry, VAL(values, tags), LEN(values, tags), error);
}

static bool edit_attributes(Entry *entry, const Node *values, GError **error)
{
    FOR_EACH(attribute, values, attributes) {
        if (is_empty(attribute->name))
            return fail(error, STATUS_INVALID, _("an attribute needs a name"));
        if (!entry_set_attribute(entry, attribute, true))
            return fail(error, STATUS_TOO_LARGE, _("a page has at most %d attributes"),
                        ATTRIBUTES_MAX);
    }
    return true;
}

ENTRY_EDIT(edit_fields)
{
    const EditArgs *args = data;
    const Node *values = &args->values;

    entry->touched = true;
    entry->edited |= args->fields;
    if (args->fields & EDIT_TITLE)
        text_replace(&entry->node.title, values->title);
    if (args->fields & EDIT_NOTE)
        text_replace(&entry->node.note, values->note);
    if (args->fields & EDIT_UNREAD)
        entry->node.unread = values->unread;
    if (args->fields & EDIT_ARCHIVED)
        entry->node.archived = values->archived;
    return edit_tags(entry, args, error) &&
           (!(args->fields & EDIT_ATTRIBUTES) || edit_attributes(entry, values, error)) &&
           (!(args->fields & EDIT_URL) || edit_url(entry, scope, values->url, error));
}

static bool check_edit(const EditArgs *args, GError **error)
{
    unsigned tag_edits = args->fields & (EDIT_TAGS | EDIT_ADD_TAGS | EDIT_REMOVE_TAGS);

    if (args->fields >= 2 * EDIT_ATTRIBUTES)
        return fail(error, STATUS_INVALID, _("there are no fields %#x"), args->fields);
    if (tag_edits & (tag_edits - 1))
        return fail(error, STATUS_INVALID, _("one edit either sets, adds or removes tags"));
    if (args->fields & EDIT_URL && LEN(args, ids) > 1)
        return fail(error, STATUS_INVALID, _("only one page can be given a URL"));
    if (args->fields & EDIT_URL && is_empty(args->values.url))
        return fail(error, STATUS_INVALID, _("a page needs a URL"));
    return true;
}

RPC_HANDLER(doc_edit, EditArgs, NodeList)
{
    return check_edit(args, error) &&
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
    return add_tags(entry, VAL(args, added_tags), LEN(args, added_tags), error) &&
           (LEN(args, left) + LEN(args, entered) == 0 ||
            entry_refile(entry, scope, &update->refiling, error));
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

    return check_edit(edit, error) && access_write(&scope, caller, error) &&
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
