#include "webpagedbd/crawl/advance.h"

#include "common/base/clock.h"
#include "common/base/key.h"
#include "common/base/settings.h"
#include "common/url/url.h"
#include "webpagedbd/crawl/finds.h"
#include "webpagedbd/crawl/stand-ins.h"
#include "webpagedbd/crawl/versions.h"
#include "webpagedbd/store/crawl/bookmarks.h"
#include "webpagedbd/store/crawl/discoveries.h"
#include "webpagedbd/store/crawl/polls.h"
#include "webpagedbd/store/crawl/sites.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/snapshots.h"

GHashTable *results_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

LinkResult *results_add(GHashTable *results, const LinkResult *result)
{
    LinkResult *copy = g_memdup2(result, sizeof *result);

    g_hash_table_add(results, copy);
    return copy;
}

static gboolean lacks_facts(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
    const LinkResult *result = key;

    return result->outcome == FETCH_PAGE && !result->facts;
}

bool results_recall(Db *db, GHashTable *results, SnapshotList *pages, GError **error)
{
    g_autoptr(GPtrArray) wanting = g_ptr_array_new();
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    GHashTableIter each;
    LinkResult *result;

    g_hash_table_iter_init(&each, results);
    while (g_hash_table_iter_next(&each, (void **)&result, NULL)) {
        if (lacks_facts(result, NULL, NULL)) {
            g_ptr_array_add(wanting, result);
            g_array_append_val(ids, result->snapshot);
        }
    }
    if (ids->len == 0)
        return true;
    if (!snapshots_protect(db, error) ||
        !snapshots_get(db, &g_array_index(ids, uint64_t, 0), ids->len, 0, pages, error))
        return false;
    for (guint i = 0, found = 0; i < wanting->len && found < LEN(pages, snapshots); i++) {
        result = wanting->pdata[i];
        if (VAL(pages, snapshots)[found].id == result->snapshot)
            result->facts = &VAL(pages, snapshots)[found++].page.facts;
    }
    g_hash_table_foreach_remove(results, lacks_facts, NULL);
    return true;
}

/* What a redirect may not do: lead to a site that the user has ruled out; or, in a discovery,
 * to a page that the space has already, or off the bookmarks' hosts where it must stay on them.
 * Nor does a discovery follow one to a site that has asked for a long pause. */
static const char redirect_sql[] =
    "SELECT EXISTS (SELECT FROM links WHERE key = $2 AND space = $1 AND id <> $3 AND stage <> 6"
    "                 AND target = key)"
    "    OR EXISTS (SELECT FROM entries WHERE resource = $2 AND space + 0 = $1 AND deleted IS NOT NULL),"
    "  CASE WHEN $6 AND (SELECT same_site FROM discoveries WHERE id = $4)"
    "       THEN NOT EXISTS (SELECT FROM entries WHERE space = $1 AND kind = 0 AND host = $5) END,"
    "  EXISTS (SELECT FROM sites WHERE name = $7"
    "          AND next_allowed > now() + $8::bigint * interval '1 microsecond')";

static bool vet_redirect(const Scope *scope, CrawlLink *link, LinkResult *result,
                         const Rules *rules, GError **error)
{
    g_autofree char *host = url_host(result->location);
    g_autofree char *host_before = url_host(link_target_url(link));

    if (!host)
        return true;
    if (link->discovery ? !frontier_may_explore(rules, host)
                        : rules_cover(rules, host, SITE_EXCLUDED)) {
        result->outcome = FETCH_SKIPPED;
        result->problem = "it redirects to an excluded site";
        return true;
    }
    if (redirect_withholds_secret(link, result->location)) {
        result->outcome = FETCH_BLOCKED;
        result->problem = secret_withheld;
    }
    if (!link->discovery)
        return true;

    g_autofree char *site = url_site(result->location);
    g_autoptr(Rows) rows = db_query(
        scope->db, error, redirect_sql, db_int(scope->space), db_key(url_key(result->location)),
        db_int(link->id), db_int(link->discovery), db_text(host),
        db_int(g_strcmp0(host, host_before) != 0), db_text(site), db_int(site_longest_wait()));

    if (!rows || !rows_next(rows))
        return false;
    result->duplicate = rows_int(rows);
    if (rows_int(rows) || result->duplicate) {
        result->outcome = FETCH_SKIPPED;
    } else if (rows_int(rows)) {
        result->outcome = FETCH_POSTPONED;
        result->for_now = true;
    }
    return true;
}

static bool vet_redirects(const Scope *scope, const GPtrArray *links, GHashTable *results,
                          GError **error)
{
    g_auto(Rules) rules = { 0 };

    for (guint i = 0; i < links->len; i++) {
        CrawlLink *link = links->pdata[i];
        LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (result->outcome == FETCH_REDIRECT &&
            !((rules.sites || rules_load(scope, &rules, error)) &&
              vet_redirect(scope, link, result, &rules, error)))
            return false;
    }
    return true;
}

/* Takes out the polls that have ended, which leave nothing more to settle. */
static bool end_polls(const Scope *scope, GPtrArray *links, GHashTable *results, GError **error)
{
    for (guint i = links->len; i-- > 0;) {
        CrawlLink *link = links->pdata[i];
        LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (link->purpose != FOR_FEED ||
            (result->outcome == FETCH_REDIRECT && link_may_follow(link, result)))
            continue;
        if (!poll_end(scope, link, result, error))
            return false;
        g_ptr_array_remove_index(links, i);
    }
    return true;
}

static void settle_links(const GPtrArray *links, GHashTable *results)
{
    const Patience patience = { settings.retry_ms * MILLISECOND, settings.recheck_s * SECOND };

    for (guint i = 0; i < links->len; i++) {
        CrawlLink *link = links->pdata[i];

        link_settle(link, g_hash_table_lookup(results, &link->id), &patience);
    }
}

/* The other URLs of a fetched page enter the trail, so that no discovery fetches it again. */
static const char aliases_sql[] =
    "INSERT INTO links (space, key, url, target, site, purpose, stage, change, settled)"
    " SELECT $1, key, '', key, '', 2, 4, $2, now() FROM unnest($3::uuid[]) key"
    " ON CONFLICT DO NOTHING";

static void add_alias(DbBatch *aliases, const CrawlLink *link, Key key)
{
    if (!key_equal(&key, &link->key))
        db_batch_add(aliases, db_key(key));
}

static bool file_pages(const Scope *scope, const GPtrArray *links, GHashTable *results,
                       GError **error)
{
    g_autoptr(GPtrArray) finds = g_ptr_array_new();
    g_autoptr(DbBatch) aliases = db_batch_new();

    for (guint i = 0; i < links->len; i++) {
        CrawlLink *link = links->pdata[i];
        const LinkResult *result = g_hash_table_lookup(results, &link->id);

        if (result->outcome != FETCH_PAGE)
            continue;

        const char *url = page_address(result->facts);

        add_alias(aliases, link, link->target);
        if (url != result->facts->url)
            add_alias(aliases, link, url_key(url));
        if (link->stage == STAGE_STORED && !link_is_bookmark(link))
            g_ptr_array_add(finds, link);
    }
    return finds_add(scope, finds, results, NULL, error) &&
           (db_batch_rows(aliases) == 0 ||
            db_run(scope->db, error, aliases_sql, db_int(scope->space), db_int(scope->change),
                   db_batch(aliases)));
}

static bool settle_space(Scope *scope, GPtrArray *links, GHashTable *results, Settled *settled,
                         GError **error)
{
    bool postponed = false;

    if (!vet_redirects(scope, links, results, error) || !end_polls(scope, links, results, error) ||
        !stand_ins_refuse(scope, links, results, error) ||
        !bookmarks_compare(scope, links, results, error))
        return false;
    settle_links(links, results);
    if (!bookmarks_update(scope, links, results, error) ||
        !file_pages(scope, links, results, error) || !links_save(scope, links, error))
        return false;
    for (guint i = 0; i < links->len; i++) {
        const CrawlLink *link = links->pdata[i];

        settled->waiting |= link->stage == STAGE_WAITING;
        settled->approved |= link->stage == STAGE_APPROVED;
        postponed |= link->stage == STAGE_POSTPONED;
    }
    settled->waiting |= scope->links_added;
    settled->changed = true;
    return !postponed || discoveries_give_up(scope, error);
}

static int compare_scopes(const void *a, const void *b)
{
    return (int)((const Scope *)a)->space - (int)((const Scope *)b)->space;
}

/* A Scope for each space of the links, held in the order of their ids. */
static GArray *hold_spaces(Db *db, const CrawlLinks *links, GError **error)
{
    g_autoptr(GArray) scopes = g_array_new(FALSE, TRUE, sizeof(Scope));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < links->len; i++) {
        Scope scope = { db, link_at(links, i)->space };

        if (g_hash_table_add(seen, GUINT_TO_POINTER(scope.space)))
            g_array_append_val(scopes, scope);
    }
    g_array_sort(scopes, compare_scopes);
    for (guint i = 0; i < scopes->len; i++) {
        Scope *scope = &g_array_index(scopes, Scope, i);
        g_autoptr(GError) failure = NULL;

        /* A space that has just been removed has taken its links with it. */
        if (!space_begin_change(db, scope->space, &scope->change, &failure) &&
            error_code(failure) != STATUS_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    return g_steal_pointer(&scopes);
}

/* Those that still wait for the target that their result is about. */
static CrawlLinks *read_again(Db *db, const CrawlLinks *links, GHashTable *results, GError **error)
{
    g_autoptr(DbBatch) ids = db_batch_new();
    g_autoptr(GHashTable) before = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint i = 0; i < links->len; i++) {
        CrawlLink *link = link_at(links, i);

        if (g_hash_table_contains(results, &link->id) && g_hash_table_add(before, link))
            db_batch_add(ids, db_int(link->id));
    }

    CrawlLinks *current = links_waiting(db, ids, error);

    for (guint i = current ? current->len : 0; i-- > 0;) {
        const CrawlLink *link = link_at(current, i);
        const CrawlLink *earlier = g_hash_table_lookup(before, link);

        if (!key_equal(&link->target, &earlier->target))
            g_array_remove_index(current, i);
    }
    return current;
}

bool settle(Db *db, const CrawlLinks *links, GHashTable *results, Settled *settled, GError **error)
{
    if (g_hash_table_size(results) == 0)
        return true;

    g_autoptr(GArray) scopes = hold_spaces(db, links, error);
    g_autoptr(CrawlLinks) current = scopes ? read_again(db, links, results, error) : NULL;

    for (guint i = 0; current && i < scopes->len; i++) {
        Scope *scope = &g_array_index(scopes, Scope, i);
        g_autoptr(GPtrArray) own = g_ptr_array_new();

        for (guint j = 0; j < current->len; j++)
            if (link_at(current, j)->space == scope->space)
                g_ptr_array_add(own, link_at(current, j));
        if (!settle_space(scope, own, results, settled, error))
            return false;
    }
    return current != NULL;
}
