#include "common/pg/pool.h"

#include "common/base/clock.h"
#include "common/base/metrics.h"
#include "common/pg/connection.h"
#include "common/pg/pooler.h"

#include <poll.h>

#define IDLE_LIMIT (5 * SECOND)

/* After so much work, as in a crawl, the server's process for a connection holds several megabytes
 * that it never gives back. */
#define WORN (50 * MILLISECOND)

METRIC(database_connections, "Open connections to PostgreSQL.");

struct DbPool {
    char *conninfo;
    int initial, max;
    GMutex lock;
    GCond freed;
    GQueue idle; /* the last to be used is first */
    int open;    /* idle, lent or being opened */
};

/*
 * A statement has one plan for all its parameters. A plan for given values would take a new user,
 * whom the statistics have not seen, for one who has no rows. See also statistics.h.
 * A daemon that is paused inside a transaction must not hold its locks for ever.
 */
static const char session_setup[] =
    "SET plan_cache_mode = force_generic_plan; SET jit = off;"
    "SET random_page_cost = 1.1; SET max_parallel_workers_per_gather = 0;"
    "SET client_min_messages = warning; SET idle_in_transaction_session_timeout = '20s'";

static void close_connection(void *data)
{
    Db *db = data;

    PQfinish(db->connection);
    g_hash_table_unref(db->statements);
    g_free(db);
    database_connections.value--;
}

static void report_unreachable(const Db *db, GError **error)
{
    const char *message = PQerrorMessage(db->connection);

    error_set(error, STATUS_UNAVAILABLE, "cannot reach the database: %.*s",
              (int)strcspn(message, "\n"), message);
}

static Db *connect_plainly(DbPool *pool, GError **error)
{
    /* The connection string is expanded in place of dbname, and overrides what comes before. */
    const char *const keys[] = { "fallback_application_name",
                                 "connect_timeout",
                                 "target_session_attrs",
                                 "keepalives_idle",
                                 "keepalives_interval",
                                 "tcp_user_timeout",
                                 "dbname",
                                 "client_encoding",
                                 NULL };
    const char *const values[] = { "fossick",      "3",    "read-write", "5", "2", "15000",
                                   pool->conninfo, "UTF8", NULL };
    Db *db = g_new0(Db, 1);

    db->pool = pool;
    db->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    db->connection = PQconnectdbParams(keys, values, 1);
    database_connections.value++;
    if (PQstatus(db->connection) == CONNECTION_OK)
        return db;
    report_unreachable(db, error);
    close_connection(db);
    return NULL;
}

static Db *open_connection(DbPool *pool, GError **error)
{
    Db *db = connect_plainly(pool, error);

    if (db && !db_script(db, session_setup, error))
        g_clear_pointer(&db, close_connection);
    return db;
}

/* Not by db_query, which would prepare the statement. */
static int64_t ask_number(void *session, const char *sql, GError **error)
{
    const Db *db = session;
    PGresult *result = PQexec(db->connection, sql);
    int64_t number = PQntuples(result) ? g_ascii_strtoll(PQgetvalue(result, 0, 0), NULL, 10) : -1;

    if (number < 0)
        report_unreachable(db, error);
    PQclear(result);
    return number;
}

bool db_pool_check_sessions(DbPool *pool, GError **error)
{
    Db *first = connect_plainly(pool, error);
    Db *second = first ? connect_plainly(pool, error) : NULL;
    bool are_kept = second && pooler_check(ask_number, first, second, error);

    g_clear_pointer(&first, close_connection);
    g_clear_pointer(&second, close_connection);
    return are_kept;
}

/* A server says nothing to an idle connection, unless it is closing it. */
static bool is_alive(const Db *db)
{
    struct pollfd socket = { PQsocket(db->connection), POLLIN };

    return poll(&socket, 1, 0) == 0;
}

/* Gives back a connection or, with NULL, the right to have one. */
static void give_back(DbPool *pool, Db *db)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);

    if (db) {
        db->released = clock_now();
        db->user = g_thread_self();
        g_queue_push_head(&pool->idle, db);
    } else {
        pool->open--;
    }
    g_cond_signal(&pool->freed);
}

/* A thread mostly repeats its statements, and the connection that it had last has their plans. */
static Db *take_idle(DbPool *pool)
{
    for (GList *idle = pool->idle.head; idle; idle = idle->next) {
        Db *db = idle->data;

        if (db->user == g_thread_self()) {
            g_queue_delete_link(&pool->idle, idle);
            return db;
        }
    }
    return g_queue_pop_head(&pool->idle);
}

/* Takes an idle connection or, leaving *db NULL, the right to open one. */
static bool take_turn(DbPool *pool, int64_t limit, Db **db)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    int64_t deadline = g_get_monotonic_time() + limit;

    while (pool->idle.length == 0 && pool->open >= pool->max) {
        if (g_get_monotonic_time() >= deadline)
            return false;
        g_cond_wait_until(&pool->freed, &pool->lock, deadline);
    }
    *db = take_idle(pool);
    if (!*db)
        pool->open++;
    return true;
}

Db *db_pool_get_within(DbPool *pool, int64_t limit, GError **error)
{
    Db *db;

    if (!take_turn(pool, limit, &db))
        return fail_null(error, STATUS_BUSY, "all %d database connections are busy; raise pool_max",
                         pool->max);
    if (db && !is_alive(db))
        g_clear_pointer(&db, close_connection);
    if (!db)
        db = open_connection(pool, error);
    if (db)
        db->taken = clock_now();
    else
        give_back(pool, NULL);
    return db;
}

Db *db_pool_get(DbPool *pool, GError **error)
{
    return db_pool_get_within(pool, 365 * DAY, error);
}

void db_release(Db *db)
{
    if (!db)
        return;

    DbPool *pool = db->pool;

    db->worked += clock_now() - db->taken;
    if (PQstatus(db->connection) == CONNECTION_OK &&
        PQtransactionStatus(db->connection) != PQTRANS_IDLE)
        db_script(db, "ROLLBACK", NULL);
    if (PQtransactionStatus(db->connection) != PQTRANS_IDLE ||
        PQpipelineStatus(db->connection) != PQ_PIPELINE_OFF)
        g_clear_pointer(&db, close_connection);
    give_back(pool, db);
}

void db_pool_trim(DbPool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    const Db *oldest;

    while ((oldest = g_queue_peek_tail(&pool->idle)) &&
           clock_now() - oldest->released > IDLE_LIMIT &&
           (pool->open > pool->initial || oldest->worked > WORN)) {
        close_connection(g_queue_pop_tail(&pool->idle));
        pool->open--;
    }
}

DbPool *db_pool_new(const char *conninfo, int initial, int max, GError **error)
{
    PQconninfoOption *options = PQconninfoParse(conninfo, NULL);

    /* libpq's own message would quote the part that it cannot read, which may be the password. */
    if (!options)
        return fail_null(
            error, STATUS_INVALID,
            "the setting database is no connection string; write it as host=... dbname=..., and quote its password");
    PQconninfoFree(options);

    g_autoptr(DbPool) pool = g_new0(DbPool, 1);

    *pool = (DbPool){ .conninfo = g_strdup(conninfo), .initial = initial, .max = max };
    for (; pool->open < initial; pool->open++) {
        Db *db = open_connection(pool, error);

        if (!db)
            return NULL;
        give_back(pool, db);
    }
    return g_steal_pointer(&pool);
}

void db_pool_free(DbPool *pool)
{
    if (!pool)
        return;
    g_queue_clear_full(&pool->idle, close_connection);
    g_free(pool->conninfo);
    g_free(pool);
}
