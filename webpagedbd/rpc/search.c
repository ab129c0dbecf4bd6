/* The procedures of document.x that the index answers. */
#include "webpagedbd/index/search/search.h"
#include "common/base/utf8.h"
#include "webpagedbd/index/core/folders.h"
#include "webpagedbd/index/indexes.h"
#include "webpagedbd/index/keywords.h"
#include "webpagedbd/index/similar/exemplars.h"
#include "webpagedbd/rpc/access.h"
#include "webpagedbd/rpc/paging.h"
#include "webpagedbd/store/nodes.h"

static bool read_number(const char *text, uint32_t *number)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &value, NULL);

    *number = value;
    return valid;
}

/* A cursor is the two numbers of a ListPosition, with a dot between them. */
static bool window_read(const Paging *paging, Window *window, GError **error)
{
    *window = (Window){ .limit = page_size(paging->limit) };
    if (is_empty(paging->cursor))
        return true;

    g_auto(GStrv) parts = g_strsplit(paging->cursor, ".", 3);

    return (g_strv_length(parts) == 2 && read_number(parts[0], &window->from.first) &&
            read_number(parts[1], &window->from.second)) ||
           fail(error, STATUS_INVALID, _("the cursor is not from this list; start it again"));
}

/* A page that has been purged since it was ranked is left out. */
static bool list_ranked(const Scope *scope, const Ranked *ranked, NodeList *list, GError **error)
{
    size_t at = 0, covered;

    if (!nodes_get_fitting(scope, ranked->ids, ranked->count, false, list, &covered, error))
        return false;
    FOR_EACH(node, list, nodes) {
        while (ranked->ids[at] != node->id)
            at++;
        node->score = ranked->scores[at];
    }
    list->total = ranked->total;
    if (covered && (ranked->more || covered < ranked->count))
        list->next = g_strdup_printf("%u.%u", ranked->positions[covered - 1].first,
                                     ranked->positions[covered - 1].second);
    return true;
}

static bool rank_matches(const Scope *scope, const Query *query, const SearchArgs *args,
                         Ranked *ranked, GError **error)
{
    g_autoptr(SpaceIndex) held = indexes_hold(scope->db, scope->space, error);

    return held && search_run(scope->db, scope->space, space_index_inverted(held), query, args,
                              ranked, error);
}

RPC_HANDLER(doc_search, SearchArgs, NodeList)
{
    g_auto(Scope) scope = { 0 };
    Ranked ranked = { 0 };
    g_autoptr(Query) query =
        access_read(&scope, caller, error) ? query_parse(args->query, error) : NULL;

    return query && window_read(&args->paging, &ranked.window, error) &&
           rank_matches(&scope, query, args, &ranked, error) &&
           list_ranked(&scope, &ranked, reply, error) &&
           search_add_snippets(scope.db, query, reply, error);
}

static bool rank_similar(const Scope *scope, Id id, const SimilarNodeArgs *described,
                         const Nearness *nearness, Ranked *ranked, GError **error)
{
    g_autoptr(SpaceIndex) held = indexes_hold(scope->db, scope->space, error);
    g_auto(Subject) subject = { 0 };

    if (!held)
        return false;
    if (!id && described)
        subject_described(&subject, held->index, &described->node, described->text);
    else if (!subject_stored(&subject, held->index, id, error))
        return false;
    return window_read(&nearness->paging, &ranked->window, error) &&
           similar_pages(space_index_inverted(held), &held->norms, &subject, nearness, ranked,
                         error);
}

static bool list_similar(const Caller *caller, Id id, const SimilarNodeArgs *described,
                         const Nearness *nearness, NodeList *list, GError **error)
{
    g_auto(Scope) scope = { 0 };
    Ranked ranked = { 0 };

    return access_read(&scope, caller, error) &&
           rank_similar(&scope, id, described, nearness, &ranked, error) &&
           list_ranked(&scope, &ranked, list, error);
}

RPC_HANDLER(doc_similar, SimilarArgs, NodeList)
{
    return list_similar(caller, args->id, NULL, &args->nearness, reply, error);
}

RPC_HANDLER(doc_similar_to_node, SimilarNodeArgs, NodeList)
{
    return list_similar(caller, args->node.id, args, &args->nearness, reply, error);
}

static SpaceIndex *hold_for(Scope *scope, const Caller *caller, GError **error)
{
    return access_read(scope, caller, error) ? indexes_hold(scope->db, scope->space, error) : NULL;
}

RPC_HANDLER(doc_how_similar, PairArgs, SimilarityReply)
{
    g_auto(Scope) scope = { 0 };
    g_autoptr(SpaceIndex) held = hold_for(&scope, caller, error);

    return held && similarity_of(held->index, args, &reply->similarity, error);
}

RPC_HANDLER(doc_map, MapArgs, MapReply)
{
    g_auto(Scope) scope = { 0 };
    g_autoptr(SpaceIndex) held = hold_for(&scope, caller, error);

    return held && page_map_show(&held->map, held->index, args, reply, error);
}

RPC_HANDLER(doc_keywords, KeywordArgs, KeywordList)
{
    g_auto(Scope) scope = { 0 };

    return access_read(&scope, caller, error) && keywords_of_pages(&scope, args, reply, error);
}

/* Leaves *clusters NULL for the whole space. */
static bool open_cluster(Scope *scope, const Caller *caller, const ClusterPaging *args,
                         GHashTable **clusters, Window *window, GError **error)
{
    if (!access_read(scope, caller, error) || !window_read(&args->paging, window, error))
        return false;
    if (!args->cluster)
        return true;

    g_autoptr(GArray) folders = corpus_folders(scope->db, scope->space, error);

    *clusters = folders ? folders_below(folders, args->cluster, error) : NULL;
    return *clusters != NULL;
}

RPC_HANDLER(doc_cluster_words, ClusterPaging, KeywordList)
{
    g_auto(Scope) scope = { 0 };
    g_autoptr(GHashTable) clusters = NULL;
    Window window;

    return open_cluster(&scope, caller, args, &clusters, &window, error) &&
           keywords_of_clusters(&scope, clusters, window.limit, reply, error);
}

static bool rank_exemplars(const Scope *scope, GHashTable *clusters, Ranked *ranked, GError **error)
{
    g_autoptr(SpaceIndex) held = indexes_hold(scope->db, scope->space, error);
    Hit hits[AREAS_MAX];

    if (!held)
        return false;

    size_t count = exemplars_find(held->index, clusters, hits);
    size_t end = MIN(ranked->window.from.first + ranked->window.limit, count);

    for (size_t i = ranked->window.from.first; i < end; i++)
        ranked_add(ranked, hits[i].id, hits[i].key, (ListPosition){ i + 1 });
    ranked->total = count;
    ranked->more = end < count;
    return true;
}

RPC_HANDLER(doc_exemplars, ClusterPaging, NodeList)
{
    g_auto(Scope) scope = { 0 };
    Ranked ranked = { 0 };
    g_autoptr(GHashTable) clusters = NULL;

    return open_cluster(&scope, caller, args, &clusters, &ranked.window, error) &&
           rank_exemplars(&scope, clusters, &ranked, error) &&
           list_ranked(&scope, &ranked, reply, error);
}
