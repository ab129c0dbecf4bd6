#include "webpagedbd/store/crawl/reread.h"

#include "common/base/key.h"
#include "common/page/packed.h"
#include "common/page/stand-in.h"
#include "common/url/url.h"
#include "webpagedbd/news.h"
#include "webpagedbd/policy/entry.h"
#include "webpagedbd/store/entry-rows.h"
#include "webpagedbd/store/fencing.h"
#include "webpagedbd/store/frontier.h"
#include "webpagedbd/store/snapshots.h"
#include "webpagedbd/store/spaces.h"
#include "webpagedbd/store/versions.h"

/* A stored body, as today's reader reads it. */
typedef struct {
    BodyReply copy;
    Page *page; /* NULL where the body is damaged, or the reader refuses it */
    bool uploaded;
} Reading;

static void reading_clear(Reading *reading)
{
    BodyReply_clear(&reading->copy);
    g_clear_pointer(&reading->page, Page_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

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

/* From the columns id, uploaded and fetched of a snapshot. Gives the id. */
static uint64_t read_again(Db *db, Rows *row, Reading *reading)
{
    uint64_t id = rows_int(row);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Page) old = snapshot_page(db, id, PART_LINKS, &failure);

    reading->uploaded = rows_int(row);
    reading->copy.body.fetched = rows_int(row);
    if (old && snapshot_body(db, id, &reading->copy, &failure))
        reading->page = body_read(reading->copy.url, &reading->copy.body, &failure);
    if (old && reading->page)
        inherit(reading->page, old);
    else
        g_warning("cannot read snapshot %" G_GUINT64_FORMAT " again: %s", id, failure->message);
    return id;
}

static bool reading_store(Db *db, const Reading *reading, uint64_t *id, GError **error)
{
    return snapshot_add(db, reading->page, &reading->copy.body, reading->uploaded, id, error);
}

typedef struct {
    Id id;
    char *url;  /* as it is requested; NULL for a find, or a copy that is of a former URL */
    bool moved; /* the user has changed its URL */
} Owner;

static const char earlier_sql[] =
    "SELECT s.id, s.uploaded, s.fetched FROM versions v,"
    "  LATERAL (SELECT id, uploaded, fetched FROM snapshots WHERE id = v.snapshot OFFSET 0) s"
    " WHERE entry = $1 AND number < (SELECT version FROM entries WHERE id = $1) ORDER BY number";

/* Goes through the earlier versions as they came, and leaves the last good one in *good. */
static bool find_good_copy(Db *db, const Owner *owner, Reading *good, GError **error)
{
    g_autoptr(Rows) rows = db_query(db, error, earlier_sql, db_int(owner->id));
    Key resource = url_key(owner->url);

    while (rows && rows_next(rows)) {
        g_auto(Reading) version = { 0 };

        read_again(db, rows, &version);
        if (!version.page)
            continue;

        Key key = url_key(version.page->facts.url);

        if ((owner->moved && !key_equal(&key, &resource)) ||
            (!version.uploaded && stand_in_of(owner->url, version.page, good->page)))
            continue;
        reading_clear(good);
        *good = version;
        version = (Reading){ 0 };
    }
    return rows != NULL;
}

static const char relink_sql[] =
    "UPDATE links SET snapshot = $3, change = $2 WHERE (key, space) = ("
    "  SELECT resource, space FROM entries WHERE id = $1)";

/* The good copy comes back as a new version, so that even a wrong verdict loses nothing. The page
 * is then fetched, to be flagged or got after all. */
static bool undo_stand_in(const Scope *scope, const Owner *owner, const Reading *now, uint64_t id,
                          GError **error)
{
    g_auto(Reading) good = { 0 };
    uint64_t restored;

    if (!find_good_copy(scope->db, owner, &good, error))
        return false;
    if (!stand_in_of(owner->url, now->page, good.page))
        return true;
    if (good.page && !(reading_store(scope->db, &good, &restored, error) &&
                       versions_add(scope, owner->id, id, restored, error) &&
                       db_run(scope->db, error, relink_sql, db_int(owner->id),
                              db_int(scope->change), db_int(restored))))
        return false;
    return frontier_want(scope->db, scope->space, &owner->id, 1, false, error);
}

static const char outdated_sql[] =
    "SELECT e.id, e.space, e.url, e.kind, e.edited, s.id, s.uploaded, s.fetched FROM entries e,"
    "  LATERAL (SELECT id, uploaded, fetched FROM snapshots WHERE id = e.snapshot AND reader < $1 OFFSET 0) s"
    " WHERE e.id > $2 ORDER BY e.id LIMIT 100";

/* A body that cannot be read again keeps its old reading. */
static bool reread_entry(uint64_t token, Id entry, Rows *row, GError **error)
{
    g_auto(Scope) scope = { fencing_begin(token, error), rows_int(row) };
    g_autofree char *url = url_resolve(NULL, rows_text(row));
    bool bookmark = rows_int(row) == NODE_BOOKMARK;
    int64_t edited = rows_int(row);
    Owner owner = { entry, bookmark && !(edited & EDITED_AWAY) ? url : NULL, edited & EDIT_URL };
    g_auto(Reading) reading = { 0 };
    uint64_t id;

    if (!scope.db)
        return false;

    uint64_t old = read_again(scope.db, row, &reading);

    if (!reading.page)
        return true;
    if (!reading_store(scope.db, &reading, &id, error) ||
        !space_begin_change(scope.db, scope.space, &scope.change, error))
        return false;

    g_autoptr(Rows) replaced = entry_rows_take_reading(&scope, entry, old, id, error);

    return replaced &&
           (rows_count(replaced) == 0 || !owner.url || reading.uploaded ||
            undo_stand_in(&scope, &owner, &reading, id, error)) &&
           db_commit(scope.db, error);
}

bool reread(uint64_t token, GError **error)
{
    for (Id entry = 0;;) {
        Db *db = db_get(error);
        g_autoptr(Rows) rows =
            db ? db_query(db, error, outdated_sql, db_int(READER_VERSION), db_int(entry)) : NULL;

        db_release(db);
        if (!rows || rows_count(rows) == 0)
            return rows != NULL;
        while (rows_next(rows)) {
            entry = rows_int(rows);
            if (!reread_entry(token, entry, rows, error))
                return false;
        }
        news_of_change();
        news_for_ferrets();
    }
}
