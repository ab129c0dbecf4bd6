/* Stores records in a space, in batches. */
#include "common/base/key.h"
#include "common/base/problem.h"
#include "common/library/draft.h"
#include "common/transfer/database.h"
#include "common/url/url.h"

/* With one more draft of the largest size, a batch still fits in a call. */
enum { BATCH_BYTES = 4 << 20 };

typedef struct {
    Consumer base;
    RpcClient *documents;
    FlaggedInsertArgs batch;
    size_t bytes;
    GHashTable *ids;   /* from those in the file to those in the space; 0 while in the batch */
    GHashTable *feeds; /* the Keys of the subscriptions; NULL until the first is needed */
} Loader;

static bool flush(Consumer *consumer, GError **error)
{
    Loader *self = (Loader *)consumer;
    InsertArgs *batch = &self->batch.insert;
    g_auto(InsertReply) reply = { 0 };

    if (!LEN(batch, drafts) && !LEN(batch, folders))
        return true;
    if (!rpc_call(self->documents, doc_insert_flagged_1, &self->batch, &reply, error))
        return false;
    for (u_int i = 0; i < MIN(LEN(&reply, results), LEN(batch, drafts)); i++) {
        const Inserted *result = &VAL(&reply, results)[i];
        gpointer given = GUINT_TO_POINTER(VAL(batch, drafts)[i].node.id);
        g_autofree char *why = problem_adopt(result->why);

        linker_count(consumer->linker, result->outcome, why);
        if (*why && result->id && LEN(&VAL(batch, drafts)[i].body, bytes))
            linker_say(consumer->linker, _("the body of %s is skipped: %s"),
                       VAL(batch, drafts)[i].node.url, why);
        if (given && result->id)
            g_hash_table_insert(self->ids, given, GUINT_TO_POINTER(result->id));
        else
            g_hash_table_remove(self->ids, given);
    }

    InsertArgs next = { .mode = batch->mode, .no_fetch = batch->no_fetch };

    FlaggedInsertArgs_clear(&self->batch);
    *batch = next;
    self->bytes = 0;
    return true;
}

static bool flush_if_full(Loader *self, GError **error)
{
    const InsertArgs *batch = &self->batch.insert;
    bool full = MAX(LEN(batch, drafts), LEN(batch, folders)) == BATCH_MAX;

    return (!full && self->bytes < BATCH_BYTES) || flush(&self->base, error);
}

/* A find names its nearest bookmark by an id of the space that it was exported from. */
static bool renumber(Loader *self, Id *id, GError **error)
{
    gpointer given = GUINT_TO_POINTER(*id);

    if (g_hash_table_contains(self->ids, given) && !g_hash_table_lookup(self->ids, given) &&
        !flush(&self->base, error))
        return false;
    *id = GPOINTER_TO_UINT(g_hash_table_lookup(self->ids, given));
    return true;
}

static bool take_page(Consumer *consumer, FlaggedDraft *page, GError **error)
{
    Draft *draft = &page->draft;
    Loader *self = (Loader *)consumer;

    if (!renumber(self, &draft->node.reason.nearest, error))
        return false;
    if (draft->node.id)
        g_hash_table_insert(self->ids, GUINT_TO_POINTER(draft->node.id), NULL);
    self->bytes += xdr_sizeof(XDR_CODEC(Draft), draft);
    *APPEND(&self->batch, flags) = page->flags;
    *APPEND(&self->batch.insert, drafts) = *draft;
    *draft = (Draft){ 0 };
    return flush_if_full(self, error);
}

static bool create_folder(Loader *self, const FolderPath *path, Id *id, GError **error)
{
    g_auto(ClusterReply) reply = { 0 };
    FolderPath borrowed = *path;

    if (!rpc_call(self->documents, doc_cluster_create_1, &borrowed, &reply, error))
        return false;
    *id = reply.cluster.id;
    return true;
}

/* Its flags are set at once, so that no page in an excluded folder is ever fetched. */
static bool take_folder(Consumer *consumer, const FolderRecord *folder, GError **error)
{
    Loader *self = (Loader *)consumer;
    g_auto(ClusterReply) reply = { 0 };
    FolderPath *path = APPEND(&self->batch.insert, folders);
    ClusterEditArgs edit = {
        .fields = (folder->excluded ? CLUSTER_EXCLUDED : 0) | (folder->paused ? CLUSTER_PAUSED : 0),
        .values = { .excluded = true, .paused = true },
    };

    folder_path_copy(path, &folder->path);
    self->bytes += xdr_sizeof(XDR_CODEC(FolderPath), path);
    if (!edit.fields)
        return flush_if_full(self, error);
    return flush(consumer, error) && create_folder(self, &folder->path, &edit.values.id, error) &&
           rpc_call(self->documents, doc_cluster_edit_1, &edit, &reply, error);
}

/* Gives whether it is new. */
static bool note_feed(Loader *self, const char *url)
{
    Key key = url_key(url);

    return g_hash_table_add(self->feeds, g_memdup2(&key, sizeof key));
}

static void note_subscription(void *data, const Feed *feed)
{
    note_feed(data, feed->url);
}

/* What the database refuses costs only itself. */
static bool survive(Consumer *consumer, GError *problem, GError **error)
{
    if (error_code(problem) != STATUS_INVALID) {
        g_propagate_error(error, g_error_copy(problem));
        return false;
    }
    linker_count(consumer->linker, INSERT_SKIPPED, problem->message);
    return true;
}

/* Sets *followed unless the user has removed it. */
static bool subscribe(Loader *self, Feed *feed, bool *followed, GError **error)
{
    g_auto(FeedList) reply = { 0 };

    if (!rpc_call(self->documents, doc_feed_add_1, feed, &reply, error))
        return false;
    *followed = LEN(&reply, feeds) > 0;
    return true;
}

/* The folder comes second, so that a removed feed does not bring its folder back. */
static bool take_feed(Consumer *consumer, const Subscription *subscription, GError **error)
{
    Loader *self = (Loader *)consumer;
    Feed feed = { .url = subscription->url,
                  .title = subscription->title,
                  .imported = true,
                  .held = self->batch.insert.no_fetch };
    g_autoptr(GError) problem = NULL;
    bool followed;

    if (!self->feeds) {
        self->feeds = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
        if (!each_subscription(self->documents, note_subscription, self, error))
            return false;
    }
    if (!subscribe(self, &feed, &followed, &problem))
        return survive(consumer, problem, error);

    bool added = followed && note_feed(self, feed.url);

    if (added && LEN(subscription->folder, names) &&
        !(flush(consumer, error) &&
          create_folder(self, subscription->folder, &feed.cluster, error) &&
          subscribe(self, &feed, &followed, error)))
        return false;
    linker_count(consumer->linker, added ? INSERT_ADDED : INSERT_MERGED, NULL);
    return true;
}

static bool take_site_rule(Consumer *consumer, const SiteRule *rule, GError **error)
{
    g_auto(Done) done = { 0 };
    g_autoptr(GError) problem = NULL;
    SiteRule borrowed = *rule;

    return rpc_call(((Loader *)consumer)->documents, doc_set_site_rule_1, &borrowed, &done,
                    &problem) ||
           survive(consumer, problem, error);
}

static void clear(Consumer *consumer)
{
    Loader *self = (Loader *)consumer;

    FlaggedInsertArgs_clear(&self->batch);
    g_hash_table_unref(self->ids);
    g_clear_pointer(&self->feeds, g_hash_table_unref);
}

Consumer *database_consumer_new(RpcClient *documents, bool no_fetch)
{
    static const Consumer model = {
        .holds = HOLDS_FINDS | HOLDS_TRASH | HOLDS_VISITS | HOLDS_BODIES,
        .page = take_page,
        .folder = take_folder,
        .feed = take_feed,
        .site_rule = take_site_rule,
        .finish = flush,
        .clear = clear,
    };
    Loader *self = consumer_new(sizeof *self, &model, NULL);

    self->documents = documents;
    self->batch.insert = (InsertArgs){ .mode = INSERT_IMPORT, .no_fetch = no_fetch };
    self->ids = g_hash_table_new(NULL, NULL);
    return &self->base;
}
