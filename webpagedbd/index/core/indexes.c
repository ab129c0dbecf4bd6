#include "webpagedbd/index/core/indexes.h"

#include "common/base/home.h"
#include "common/daemon/worker.h"
#include "webpagedbd/index/core/replica.h"

#include <unistd.h>

static char *folder;
static Worker *worker;

/* Replicas by space. Those of removed spaces stay, closed, so that holders need no counts. */
static GHashTable *replicas;
static GMutex replicas_lock;

static void replica_free(void *data)
{
    Replica *replica = data;

    replica_close(replica);
    g_mutex_clear(&replica->lock);
    g_free(replica->path);
    g_free(replica);
}

static Replica *lock_replica(Id space)
{
    g_mutex_lock(&replicas_lock);

    Replica *replica = g_hash_table_lookup(replicas, GUINT_TO_POINTER(space));

    if (!replica) {
        replica = g_new0(Replica, 1);
        replica->space = space;
        replica->path = g_strdup_printf("%s/%u", folder, space);
        g_mutex_init(&replica->lock);
        g_hash_table_insert(replicas, GUINT_TO_POINTER(space), replica);
    }
    g_mutex_unlock(&replicas_lock);
    g_mutex_lock(&replica->lock);
    return replica;
}

void indexes_release(Replica *replica)
{
    g_mutex_unlock(&replica->lock);
}

Replica *indexes_hold(Db *db, Id space, GError **error)
{
    g_autoptr(Replica) replica = lock_replica(space);
    SpaceStamp stamp;

    if (replica->resting || !replica->index)
        indexes_wake();
    replica->resting = false;
    replica->used = clock_now();
    if (!corpus_stamp(db, space, &stamp, error))
        return NULL;
    while (!replica_is_at(replica, &stamp))
        if (!replica_follow(replica, db, &stamp, error))
            return NULL;
    return g_steal_pointer(&replica);
}

bool indexes_catch_up(Db *db, Id space, GError **error)
{
    g_autoptr(Replica) replica = indexes_hold(db, space, error);

    return replica && replica_inverted(replica);
}

bool indexes_twins(Db *db, Id space, const uint64_t *sketches, size_t count, Id *twins,
                   GError **error)
{
    g_autoptr(Replica) replica = indexes_hold(db, space, error);

    for (size_t i = 0; replica && i < count; i++)
        twins[i] = index_twin(replica->index, sketches[i]);
    return replica != NULL;
}

/* ---- In the background ---- */

/* `listed` was read before the replica was held, and so may be behind it. */
static bool attend(Db *db, const SpaceStamp *listed, int64_t *pause, GError **error)
{
    g_autoptr(Replica) replica = lock_replica(listed->space);
    SpaceStamp stamp = *listed;

    if (!replica_is_at(replica, &stamp) && !corpus_stamp(db, replica->space, &stamp, error))
        return false;
    if (!replica_is_at(replica, &stamp) && !replica_follow(replica, db, &stamp, error))
        return false;
    if (replica_is_at(replica, &stamp))
        return replica_upkeep(replica, clock_now(), pause, error);
    *pause = 0;
    return true;
}

static int by_space(const void *space, const void *stamp)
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
                                    sizeof(SpaceStamp), by_space)))
            continue;

        g_autoptr(Replica) replica = lock_replica(number);
        g_autoptr(GError) error = NULL;

        /* It may have been added since the list was made. */
        if (!corpus_stamp(db, number, &(SpaceStamp){ 0 }, &error) &&
            error_code(error) == STATUS_NOT_FOUND) {
            replica_close(replica);
            unlink(replica->path);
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
        return fail_errno(error, "cannot create %s", folder);
    replicas = g_hash_table_new_full(NULL, NULL, NULL, replica_free);
    worker = worker_start("index", step, NULL);
    return true;
}

void indexes_stop(void)
{
    g_clear_pointer(&worker, worker_stop);
    g_clear_pointer(&replicas, g_hash_table_unref);
    g_clear_pointer(&folder, g_free);
}

void indexes_wake(void)
{
    if (worker)
        worker_wake(worker);
}
