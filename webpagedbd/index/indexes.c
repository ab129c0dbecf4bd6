#include "webpagedbd/index/indexes.h"

#include "common/base/home.h"
#include "common/daemon/worker.h"
#include "webpagedbd/index/follow.h"
#include "webpagedbd/index/upkeep.h"

static const char *folder;
static Worker *worker;

/* The SpaceIndex of each space. Those of removed spaces stay, closed, so that holders need no
 * counts. */
static GHashTable *by_space;
static GMutex by_space_lock;

static SpaceIndex *index_of(Id space)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&by_space_lock);
    SpaceIndex *found = g_hash_table_lookup(by_space, GUINT_TO_POINTER(space));

    if (!found) {
        g_autofree char *path = g_strdup_printf("%s/%u", folder, space);

        found = space_index_new(space, path);
        g_hash_table_insert(by_space, GUINT_TO_POINTER(space), found);
    }
    return found;
}

void indexes_release(SpaceIndex *held)
{
    pthread_rwlock_unlock(&held->access);
}

/* During a crawl, whoever had the lock has often brought the index up to `needed`, or past it. Else
 * the stamp is read anew. One from before the lock may be behind the index, which would look like a
 * database that has gone back in time. */
static SpaceIndex *catch_up(SpaceIndex *wanted, Db *db, const SpaceStamp *needed, bool inverted,
                            GError **error)
{
    g_autoptr(GMutexLocker) following = g_mutex_locker_new(&wanted->following);
    SpaceStamp stamp = wanted->stamp.asked > needed->asked ? wanted->stamp : *needed;

    if (!space_index_is_at(wanted, &stamp) && !corpus_stamp(db, wanted->space, &stamp, error))
        return NULL;
    indexes_wake();
    while (!space_index_is_at(wanted, &stamp))
        if (!space_index_follow(wanted, db, &stamp, error))
            return NULL;
    if (inverted)
        space_index_invert(wanted);
    pthread_rwlock_rdlock(&wanted->access);
    return wanted;
}

static SpaceIndex *take_current(Db *db, Id space, bool inverted, GError **error)
{
    SpaceIndex *wanted = index_of(space);
    SpaceStamp stamp;

    if (!corpus_stamp(db, space, &stamp, error))
        return NULL;
    pthread_rwlock_rdlock(&wanted->access);
    if (space_index_is_at(wanted, &stamp) && (!inverted || space_index_is_inverted(wanted)))
        return wanted;
    indexes_release(wanted);
    return catch_up(wanted, db, &stamp, inverted, error);
}

SpaceIndex *indexes_peek(Db *db, Id space, GError **error)
{
    return take_current(db, space, false, error);
}

SpaceIndex *indexes_hold(Db *db, Id space, GError **error)
{
    SpaceIndex *held = take_current(db, space, true, error);

    if (!held)
        return NULL;
    held->used = clock_now();
    if (atomic_exchange(&held->resting, false))
        indexes_wake();
    return held;
}

bool indexes_catch_up(Db *db, Id space, GError **error)
{
    g_autoptr(SpaceIndex) held = indexes_hold(db, space, error);

    return held != NULL;
}

/* ---- In the background ---- */

/* `listed` was read before the index was held, and so may be behind it. */
static bool attend(Db *db, const SpaceStamp *listed, int64_t *pause, GError **error)
{
    SpaceIndex *held = index_of(listed->space);
    g_autoptr(GMutexLocker) following = g_mutex_locker_new(&held->following);
    SpaceStamp stamp = *listed;

    if (!space_index_is_at(held, &stamp) && !corpus_stamp(db, held->space, &stamp, error))
        return false;
    if (!space_index_is_at(held, &stamp) && !space_index_follow(held, db, &stamp, error))
        return false;
    if (space_index_is_at(held, &stamp))
        return space_index_upkeep(held, db, clock_now(), pause, error);
    *pause = 0;
    return true;
}

static int compare_spaces(const void *space, const void *stamp)
{
    return *(const int *)space - (int)((const SpaceStamp *)stamp)->space;
}

/* A removed user leaves nothing behind, even one removed while this instance was down. */
static void remove_strays(Db *db, const GArray *stamps)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);

    for (const char *name; files && (name = g_dir_read_name(files));) {
        guint64 number;

        if (!g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT32, &number, NULL) ||
            (stamps->len && bsearch(&(int){ (int)number }, stamps->data, stamps->len,
                                    sizeof(SpaceStamp), compare_spaces)))
            continue;

        SpaceIndex *held = index_of(number);
        g_autoptr(GMutexLocker) following = g_mutex_locker_new(&held->following);
        g_autoptr(GError) error = NULL;

        /* It may have been added since the list was made. */
        if (!corpus_stamp(db, number, &(SpaceStamp){ 0 }, &error) &&
            error_code(error) == STATUS_NOT_FOUND) {
            g_autoptr(IndexChange) change = space_index_change(held);

            space_index_close(held);
            directory_remove(held->path);
        }
    }
}

static bool step(G_GNUC_UNUSED void *data, int64_t *pause, GError **error)
{
    g_autoptr(Db) db = db_get(error);
    g_autoptr(GArray) stamps = db ? corpus_stamps(db, error) : NULL;
    bool done = true;

    if (!stamps)
        return false;
    remove_strays(db, stamps);
    for (guint i = 0; i < stamps->len; i++) {
        const SpaceStamp *stamp = &g_array_index(stamps, SpaceStamp, i);

        if (stamp->change && !attend(db, stamp, pause, done ? error : NULL))
            done = false;
    }
    return done;
}

bool indexes_start(GError **error)
{
    folder = home_path("index");
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail_errno(error, _("cannot create %s"), folder);
    by_space = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)space_index_free);
    worker = worker_start("index", step, NULL);
    return true;
}

void indexes_stop(void)
{
    g_clear_pointer(&worker, worker_stop);
    g_clear_pointer(&by_space, g_hash_table_unref);
}

void indexes_wake(void)
{
    if (worker)
        worker_wake(worker);
}
