/* Reads a space, and asks only for what the consumer can hold. */
#include "common/library/draft.h"
#include "common/library/library.h"
#include "common/library/node-json.h"
#include "common/transfer/database.h"

typedef struct {
    Supplier base;
    RpcClient *documents;
    Id folder;
    bool finds;

    Linker *linker;
    unsigned holds, done, total;
    FolderTree *tree;
} DatabaseSupplier;

bool each_subscription(RpcClient *documents, void (*visit)(void *data, const Feed *feed),
                       void *data, GError **error)
{
    g_auto(Paging) paging = { .limit = BATCH_MAX };

    do {
        g_auto(FeedList) list = { 0 };

        if (!rpc_call(documents, doc_feeds_1, &paging, &list, error))
            return false;
        FOR_EACH(feed, &list, feeds)
            if (!feed->announced)
                visit(data, feed);
        cursor_advance(&paging, &list.next);
    } while (*paging.cursor);
    return true;
}

static bool is_wanted(const DatabaseSupplier *self, Id id)
{
    return folder_is_within(self->tree, id, self->folder);
}

static void supply_folders(DatabaseSupplier *self)
{
    FOR_EACH(cluster, folder_tree_clusters(self->tree), clusters)
        if (is_wanted(self, cluster->id))
            linker_folder(self->linker, &(FolderRecord){ *folder_tree_path(self->tree, cluster->id),
                                                         cluster->excluded, cluster->paused });
}

static bool supply_site_rules(DatabaseSupplier *self, GError **error)
{
    g_auto(SiteRuleList) list = { 0 };
    Nothing nothing = { 0 };

    if (!rpc_call(self->documents, doc_site_rules_1, &nothing, &list, error))
        return false;
    FOR_EACH(rule, &list, rules)
        linker_site_rule(self->linker, rule);
    return true;
}

static void supply_feed(void *data, const Feed *feed)
{
    DatabaseSupplier *self = data;

    if (is_wanted(self, feed->cluster))
        linker_feed(self->linker, feed->url, feed->title,
                    folder_tree_path(self->tree, feed->cluster));
}

static bool add_filings(DatabaseSupplier *self, Draft *draft, GError **error)
{
    FOR_EACH(placement, &draft->node, placements) {
        /* The folder may be younger than this export. */
        if (!folder_tree_get(self->tree, placement->cluster)) {
            folder_tree_free(self->tree);
            if (!(self->tree = folder_tree_fetch(self->documents, error)))
                return false;
        }
    }

    g_autoptr(GArray) placements = folder_tree_placements(self->tree, &draft->node);

    for (guint i = 0; i < placements->len; i++) {
        const Placement *placement = &g_array_index(placements, Placement, i);

        if (is_wanted(self, placement->cluster))
            draft_add_filing(draft, folder_tree_path(self->tree, placement->cluster),
                             placement->score);
    }
    return true;
}

/* A page that was purged since it was listed does not spoil the export. */
static bool is_gone(GError *problem, GError **error)
{
    if (error_code(problem) == STATUS_NOT_FOUND)
        return true;
    g_propagate_error(error, g_error_copy(problem));
    return false;
}

static bool add_visits(DatabaseSupplier *self, Draft *draft, GError **error)
{
    g_auto(VisitList) list = { 0 };
    g_autoptr(GError) problem = NULL;
    HistoryArgs args = { .id = draft->node.id };

    if (!(self->holds & HOLDS_VISITS) || !draft->node.visits)
        return true;
    if (!rpc_call(self->documents, doc_visits_1, &args, &list, &problem))
        return is_gone(problem, error);
    FOR_EACH(visit, &list, visits)
        *APPEND(draft, visits) = *visit;
    return true;
}

static bool add_body(DatabaseSupplier *self, Draft *draft, GError **error)
{
    g_auto(BodyReply) reply = { 0 };
    g_autoptr(GError) problem = NULL;
    VersionRef current = { .id = draft->node.id };

    if (!(self->holds & HOLDS_BODIES) || !draft->node.content.snapshot)
        return true;
    if (!rpc_call(self->documents, doc_body_1, &current, &reply, &problem))
        return is_gone(problem, error);
    draft->body = reply.body;
    reply.body = (Body){ 0 };
    return true;
}

/* Only finds and skipped pages have any. */
static bool fetch_flags(DatabaseSupplier *self, const NodeList *list, FlagList *flags,
                        GError **error)
{
    g_auto(PageIds) ids = { 0 };

    FOR_EACH(node, list, nodes)
        if (node->kind == NODE_FIND || node->state == STATE_SKIPPED)
            *APPEND(&ids, ids) = node->id;
    if (!(self->holds & HOLDS_FINDS) || !LEN(&ids, ids))
        return true;
    return rpc_call(self->documents, doc_flags_1, &ids, flags, error);
}

/* Takes the node. */
static bool supply_page(DatabaseSupplier *self, Node *node, unsigned flags, GError **error)
{
    char *title = g_strdup(node_title(node));
    g_auto(Draft) draft = { .node = *node };

    *node = (Node){ 0 };
    g_free(draft.node.title);
    draft.node.title = title;
    if (!(self->holds & HOLDS_FINDS))
        draft.node.kind = NODE_BOOKMARK;
    if (!add_filings(self, &draft, error) || !add_visits(self, &draft, error) ||
        !add_body(self, &draft, error))
        return false;
    self->done++;
    linker_set_share(self->linker, (double)self->done / MAX(self->total, self->done));
    linker_flagged_page(self->linker, &(FlaggedDraft){ draft, flags });
    draft = (Draft){ 0 };
    return true;
}

static bool supply_pages(DatabaseSupplier *self, Selection selection, GError **error)
{
    g_auto(ListArgs) args = {
        .filter = { .selection = selection, .cluster = self->folder },
        .count = true,
        .paging.limit = BATCH_MAX,
    };

    do {
        g_auto(NodeList) list = { 0 };
        g_auto(FlagList) flags = { 0 };

        if (!rpc_call(self->documents, doc_list_1, &args, &list, error) ||
            !fetch_flags(self, &list, &flags, error))
            return false;
        self->total += list.total;
        FOR_EACH(node, &list, nodes)
            if (linker_going(self->linker) &&
                !supply_page(self, node, flags_of_page(&flags, node->id), error))
                return false;
        args.count = false;
        cursor_advance(&args.paging, &list.next);
    } while (*args.paging.cursor && linker_going(self->linker));
    return true;
}

static bool run(Supplier *supplier, Linker *linker, GError **error)
{
    DatabaseSupplier *self = (DatabaseSupplier *)supplier;
    const Consumer *consumer = linker_consumer(linker);
    bool finds = self->finds || consumer->holds & HOLDS_FINDS;

    self->linker = linker;
    self->holds = consumer->holds;
    if (!(self->tree = folder_tree_fetch(self->documents, error)))
        return false;
    if (consumer->site_rule && !self->folder && !supply_site_rules(self, error))
        return false;
    supply_folders(self);
    return supply_pages(self, finds ? SELECT_ALL : SELECT_BOOKMARKS, error) &&
           (!(self->holds & HOLDS_TRASH) || supply_pages(self, SELECT_TRASH, error)) &&
           (!consumer->feed || each_subscription(self->documents, supply_feed, self, error));
}

static void clear(Supplier *supplier)
{
    folder_tree_free(((DatabaseSupplier *)supplier)->tree);
}

Supplier *database_supplier_new(RpcClient *documents, Id folder, bool finds)
{
    DatabaseSupplier *self = g_new(DatabaseSupplier, 1);

    *self = (DatabaseSupplier){ { run, clear }, documents, folder, finds };
    return &self->base;
}
