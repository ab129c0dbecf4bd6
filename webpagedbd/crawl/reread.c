#include "webpagedbd/crawl/reread.h"

#include "common/base/key.h"
#include "common/page/packed.h"
#include "common/page/stand-in.h"
#include "common/url/url.h"
#include "webpagedbd/news.h"
#include "webpagedbd/reader.h"
#include "webpagedbd/store/crawl/bookmarks.h"
#include "webpagedbd/store/entry-rows.h"
#include "webpagedbd/store/fencing.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/snapshots.h"
#include "webpagedbd/store/versions.h"

/* A stored body, as today's reader reads it. */
typedef struct {
    ReadReply reply;
    Page *page; /* NULL where the body is damaged, or the reader refuses it */
    bool uploaded;
} Rereading;

static void rereading_clear(Rereading *reading)
{
    ReadReply_clear(&reading->reply);
    g_clear_pointer(&reading->page, Page_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rereading, rereading_clear)

/* What the response's headers and the site's robots.txt said is not in the body. */
static void inherit(Page *page, Page *old)
{
    Links *links = &page->links;
    unsigned nofollow = LEN(&old->links, items) > 0 ? LINK_NOFOLLOW : 0;

    page->facts.noindex |= old->facts.noindex;
    FOR_EACH(link, &old->links, items) {
        if (!(link->flags & LINK_SITEMAP)) {
            nofollow &= link->flags;
        } else if (page->facts.kind != PAGE_SITEMAP && LEN(links, items) < PAGE_LINKS_MAX) {
            VAL(links, items) = g_renew(Link, VAL(links, items), LEN(links, items) + 1);
            VAL(links, items)[LEN(links, items)++] = *link;
            *link = (Link){ 0 };
        }
    }
    FOR_EACH(link, links, items)
        link->flags |= link->flags & LINK_SITEMAP ? 0 : nofollow;
}

/* A copy that cannot be read is no failure, but a database or a ferret that is away is. */
static bool read_again(const Copy *copy, Rereading *reading, GError **error)
{
    g_autoptr(GError) damage = NULL;
    g_auto(BodyReply) stored = { 0 };
    Db *db = db_get(error);

    if (!db)
        return false;

    g_autoptr(Page) old = snapshot_body(db, copy->snapshot, &stored, &damage)
                              ? snapshot_page(db, copy->snapshot, PART_LINKS, &damage)
                              : NULL;

    db_release(db);
    stored.body.fetched = copy->fetched;
    if (old && !reader_read(&(BodyToRead){ stored.url, stored.body }, 1, &reading->reply, error))
        return false;

    ReadResult *result = VAL(&reading->reply, results);

    if (old && result->status.code == STATUS_OK)
        reading->page = page_unpack(&result->page, PART_TEXT | PART_LINKS, &damage);
    if (!old || !reading->page) {
        g_warning("cannot read snapshot %" G_GUINT64_FORMAT " again: %s", copy->snapshot,
                  old && !damage ? result->status.message : damage->message);
        return true;
    }
    inherit(reading->page, old);
    result->page.facts.noindex = reading->page->facts.noindex;
    page_pack_links(&reading->page->links, &result->page);
    reading->uploaded = copy->uploaded;
    return true;
}

static GArray *list_copies(GArray *(*list)(Db *, Id, GError **), Id entry, GError **error)
{
    g_autoptr(Db) db = db_get(error);

    return db ? list(db, entry, error) : NULL;
}

/* Goes through the earlier versions as they came, and leaves the last good one in *good. */
static bool find_good_copy(Id entry, const char *url, Rereading *good, GError **error)
{
    g_autoptr(GArray) copies = list_copies(copies_earlier, entry, error);
    Key resource = url_key(url);

    for (guint i = 0; copies && i < copies->len; i++) {
        const Copy *copy = &g_array_index(copies, Copy, i);
        g_auto(Rereading) version = { 0 };

        if (!read_again(copy, &version, error))
            return false;
        if (!version.page)
            continue;

        Key key = url_key(version.page->facts.url);

        if ((copy->edited & EDIT_URL && !key_equal(&key, &resource)) ||
            (!copy->uploaded && stand_in_of(url, version.page, good->page)))
            continue;
        rereading_clear(good);
        *good = version;
        version = (Rereading){ 0 };
    }
    return copies != NULL;
}

/* The good copy comes back as a new version, so that even a wrong verdict loses nothing. The page
 * is then fetched, to be flagged or got after all. */
static bool undo_stand_in(const Scope *scope, Id entry, uint64_t stand_in, Rereading *good,
                          GError **error)
{
    uint64_t id;

    return (!good->page ||
            (snapshots_add(scope->db, VAL(&good->reply, results), 1, good->uploaded, &id, error) &&
             versions_add(scope, entry, stand_in, id, error) &&
             copy_relink(scope, entry, id, error))) &&
           frontier_want(scope->db, scope->space, &entry, 1, false, error);
}

/* A body that cannot be read again keeps its old reading. */
static bool reread_entry(uint64_t token, const Copy *copy, GError **error)
{
    g_autofree char *url = url_resolve(NULL, copy->url);
    bool was_fetched = url && copy->bookmark && !copy->uploaded && !(copy->edited & EDITED_AWAY);
    g_auto(Rereading) now = { 0 };
    g_auto(Rereading) good = { 0 };

    if (!read_again(copy, &now, error))
        return false;
    if (!now.page)
        return true;
    if (was_fetched && !find_good_copy(copy->entry, url, &good, error))
        return false;

    bool stands_in = was_fetched && stand_in_of(url, now.page, good.page);
    g_auto(Scope) scope = { fencing_begin(token, error), copy->space };
    uint64_t id;

    if (!scope.db ||
        !snapshots_add(scope.db, VAL(&now.reply, results), 1, now.uploaded, &id, error) ||
        !space_begin_change(scope.db, scope.space, &scope.change, error))
        return false;

    g_autoptr(Rows) replaced =
        entry_rows_take_reading(&scope, copy->entry, copy->snapshot, id, error);

    return replaced &&
           (rows_count(replaced) == 0 || !stands_in ||
            undo_stand_in(&scope, copy->entry, id, &good, error)) &&
           db_commit(scope.db, error);
}

bool reread(uint64_t token, GError **error)
{
    for (Id after = 0;;) {
        g_autoptr(GArray) copies = list_copies(copies_outdated, after, error);

        if (!copies || copies->len == 0)
            return copies != NULL;
        for (guint i = 0; i < copies->len; i++) {
            const Copy *copy = &g_array_index(copies, Copy, i);

            if (!reread_entry(token, copy, error))
                return false;
            after = copy->entry;
        }
        news_of_change();
        news_for_ferrets();
    }
}
