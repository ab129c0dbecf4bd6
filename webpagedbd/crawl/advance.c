#include "webpagedbd/crawl/advance.h"

#include "common/base/key.h"
#include "common/url/url.h"
#include "webpagedbd/crawl/finds.h"
#include "webpagedbd/crawl/polls.h"
#include "webpagedbd/crawl/stand-ins.h"
#include "webpagedbd/crawl/versions.h"
#include "webpagedbd/store/crawl/discoveries.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/snapshots.h"

static bool lacks_facts(const CrawlLink *link)
{
    return link->result.outcome == FETCH_PAGE && !link->result.facts;
}

bool advance_read_facts(Db *db, CrawlLinks *links, SnapshotList *pages, GError **error)
{
    g_autofree uint64_t *ids = g_new(uint64_t, links->len);
    size_t count = 0;

    FOR_EACH_LINK(link, links)
        if (lacks_facts(link))
            ids[count++] = link->result.snapshot;
    if (count > 0 && !snapshots_get(db, ids, count, 0, pages, error))
        return false;
    for (guint i = links->len, left = LEN(pages, snapshots); i-- > 0;) {
        CrawlLink *link = link_at(links, i);

        if (!lacks_facts(link))
            continue;
        if (left > 0 && VAL(pages, snapshots)[left - 1].id == link->result.snapshot)
            link->result.facts = &VAL(pages, snapshots)[--left].page.facts;
        else
            g_ptr_array_remove_index(links, i);
    }
    return true;
}

static bool vet_redirects(const Scope *scope, const CrawlLinks *links, GError **error)
{
    g_auto(Rules) rules = { 0 };

    FOR_EACH_LINK(link, links) {
        if (link->result.outcome != FETCH_REDIRECT)
            continue;
        if (!rules.sites && !rules_load(scope, &rules, error))
            return false;

        g_autofree char *host = url_host(link->result.location);
        bool ruled_out = host && (link->discovery ? !frontier_may_explore(&rules, host)
                                                  : rules_cover(&rules, host, SITE_EXCLUDED));
        Destination destination = { 0 };

        if (host && !ruled_out && link->discovery &&
            !link_destination(scope->db, link, host, &destination, error))
            return false;
        redirect_vet(link, ruled_out, &destination);
    }
    return true;
}

static void add_alias(DbBatch *aliases, const CrawlLink *link, Key key)
{
    if (!key_equal(&key, &link->key))
        db_batch_add(aliases, db_key(key));
}

/* Makes finds of the pages that need no judgement, and enters all other URLs in the trail. */
static bool file_pages(const Scope *scope, const CrawlLinks *links, GError **error)
{
    g_autoptr(GPtrArray) finds = g_ptr_array_new();
    g_autoptr(DbBatch) aliases = db_batch_new();

    FOR_EACH_LINK(link, links) {
        if (link->result.outcome != FETCH_PAGE)
            continue;

        const char *url = page_address(link->result.facts);

        add_alias(aliases, link, link->target);
        if (url != link->result.facts->url)
            add_alias(aliases, link, url_key(url));
        if (link->stage == STAGE_STORED && !link_is_bookmark(link))
            g_ptr_array_add(finds, link);
    }
    return finds_add(scope, finds, NULL, error) && links_add_aliases(scope, aliases, error);
}

static bool advance_space(Scope *scope, CrawlLinks *links, CrawlNews *news, GError **error)
{
    bool postponed = false;

    if (!vet_redirects(scope, links, error) || !polls_end(scope, links, error))
        return false;

    g_autoptr(GArray) copies = bookmarks_copies(scope, links, error);

    if (!copies || !stand_ins_refuse(scope, links, copies, error) ||
        !bookmarks_compare(scope, copies, error))
        return false;
    FOR_EACH_LINK(link, links)
        link_advance(link);
    if (!bookmarks_update(scope, links, error) || !file_pages(scope, links, error) ||
        !links_save(scope, links, error))
        return false;
    FOR_EACH_LINK(link, links) {
        news->waiting |= link->stage == STAGE_WAITING;
        news->approved |= link->stage == STAGE_APPROVED;
        postponed |= link->stage == STAGE_POSTPONED;
    }
    news->waiting |= scope->links_added;
    news->changed = true;
    return !postponed || discoveries_give_up(scope, error);
}

static int compare_spaces(const void *a, const void *b)
{
    return (int)(*(CrawlLink *const *)a)->space - (int)(*(CrawlLink *const *)b)->space;
}

/* A Scope for each space of the links, held in the order of their ids. */
static GArray *hold_spaces(Db *db, CrawlLinks *links, GError **error)
{
    g_autoptr(GArray) scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    Scope scope = { db };

    g_ptr_array_sort(links, compare_spaces);
    FOR_EACH_LINK(link, links) {
        g_autoptr(GError) failure = NULL;

        if (link->space == scope.space)
            continue;
        scope.space = link->space;
        /* A space that has just been removed has taken its links with it. */
        if (space_begin_change(db, scope.space, &scope.change, &failure)) {
            g_array_append_val(scopes, scope);
        } else if (error_code(failure) != STATUS_NOT_FOUND) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    return g_steal_pointer(&scopes);
}

bool advance_links(Db *db, CrawlLinks *links, CrawlNews *news, GError **error)
{
    if (links->len == 0)
        return true;

    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(DbBatch) ids = db_batch_new();

    FOR_EACH_LINK(link, links) {
        g_hash_table_insert(by_id, &link->id, link);
        db_batch_add(ids, db_int(link->id));
    }

    g_autoptr(GArray) scopes = hold_spaces(db, links, error);
    g_autoptr(CrawlLinks) current = scopes ? links_waiting(db, ids, error) : NULL;

    for (guint i = 0; current && i < scopes->len; i++) {
        Scope *scope = &g_array_index(scopes, Scope, i);
        g_autoptr(CrawlLinks) own = g_ptr_array_new();

        FOR_EACH_LINK(link, current) {
            const CrawlLink *earlier = g_hash_table_lookup(by_id, &link->id);

            /* A link may meanwhile wait for another target than its result is about. */
            if (link->space == scope->space && key_equal(&link->target, &earlier->target)) {
                link->result = earlier->result;
                g_ptr_array_add(own, link);
            }
        }
        if (!advance_space(scope, own, news, error))
            return false;
    }
    return current != NULL;
}
