/* The pool, the parameters and the migrations, against a real PostgreSQL. */

#include "common/base/clock.h"
#include "common/base/key.h"
#include "common/pg/migrate.h"
#include "common/pg/pool.h"
#include "common/pg/statistics.h"
#include "tests/support/world.h"

static int start_postgres(void **state)
{
    World *world = world_new();

    world_run(world, WORDS("up", "postgres"));
    *state = world;
    return 0;
}

static DbPool *pool_of(World *world, int initial, int max)
{
    g_autofree char *conninfo = world_conninfo(world);
    DbPool *pool;

    assert_ok(pool = db_pool_new(conninfo, initial, max, &error));
    return pool;
}

static Db *borrow(DbPool *pool)
{
    Db *db;

    assert_ok(db = db_pool_get(pool, &error));
    return db;
}

static int64_t number(Db *db, const char *sql)
{
    g_autoptr(Rows) rows = NULL;

    assert_ok(rows = db_query(db, &error, sql));
    assert_true(rows_next(rows));
    return rows_int(rows);
}

static void *borrow_and_return(void *pool)
{
    g_autoptr(Db) db = db_pool_get(pool, NULL);

    return db;
}

static void a_full_pool_blocks_or_times_out(void **state)
{
    g_autoptr(DbPool) pool = pool_of(*state, 2, 3);
    g_autoptr(Db) first = borrow(pool);

    assert_int_equal(number(first, "SELECT count(*) FROM pg_stat_activity WHERE datname = 'fossick'"
                                   " AND application_name = 'fossick'"),
                     2);

    g_autoptr(Db) second = borrow(pool);
    Db *third = borrow(pool);
    GThread *waiter = g_thread_new(NULL, borrow_and_return, pool);

    assert_fails(db_pool_get_within(pool, 50 * MILLISECOND, &error), STATUS_BUSY, "all 3");
    db_release(third);
    assert_ptr_equal(g_thread_join(waiter), third);
}

TEST(a_mistyped_connection_string_is_not_repeated)
{
    g_autoptr(GError) error = NULL;

    assert_null(db_pool_new("password=my secret", 1, 1, &error));
    assert_lacks(error->message, "secret");
}

static void a_broken_connection_is_replaced(void **state)
{
    g_autoptr(DbPool) pool = pool_of(*state, 1, 1);
    g_autoptr(DbPool) other_pool = pool_of(*state, 1, 1);
    g_autoptr(Db) other = borrow(other_pool);
    Db *db = borrow(pool);

    assert_fails(db_run(db, &error, "SELECT pg_terminate_backend(pg_backend_pid())"),
                 STATUS_UNAVAILABLE, "database");
    db_release(db);
    db = borrow(pool);

    int64_t pid = number(db, "SELECT pg_backend_pid()");

    db_release(db);
    assert_ok(db_run(other, &error, "SELECT pg_terminate_backend($1, 5000)", db_int(pid)));
    db = borrow(pool);
    assert_int_not_equal(number(db, "SELECT pg_backend_pid()"), pid);
    db_release(db);
}

static void what_is_not_committed_is_rolled_back(void **state)
{
    g_autoptr(DbPool) pool = pool_of(*state, 1, 1);
    Db *db = borrow(pool);

    assert_ok(db_script(db, "CREATE TABLE t (n int PRIMARY KEY)", &error));
    assert_ok(db_script(db, "BEGIN; INSERT INTO t VALUES (1)", &error));
    assert_fails(db_run(db, &error, "INSERT INTO t VALUES (1)"), STATUS_CONFLICT, "duplicate");
    assert_fails(db_commit(db, &error), STATUS_FAILED, "has failed");
    db_release(db);
    db = borrow(pool);
    assert_int_equal(number(db, "SELECT count(*) FROM t"), 0);
    db_release(db);
}

static void values_come_back_as_they_went(void **state)
{
    g_autoptr(DbPool) pool = pool_of(*state, 1, 1);
    g_autoptr(Db) db = borrow(pool);
    g_autoptr(DbBatch) batch = db_batch_new();
    g_autoptr(Rows) rows = NULL;
    const char *tags[] = { "'); DROP TABLE t; --", "a\"b\\c,{}", "", "NULL" };
    Instant then = INT64_C(1600000000123456);
    Key key = key_of("x", 1);
    size_t size;
    u_int count;

    db_batch_add(batch, db_int(-2), db_real(0.5), db_int(then), db_key(key), db_bytes("a\0b", 3),
                 db_texts(tags, 4));
    db_batch_add(batch, db_null(), db_real(0), db_optional(0), db_null(), db_bytes(NULL, 0),
                 db_texts(NULL, 0));
    assert_ok(rows = db_query(
                  db, &error,
                  "SELECT $1::text, n, x, at, key, bytes, tags::text[] FROM unnest($2::smallint[],"
                  " $3::real[], $4::timestamptz[], $5::uuid[], $6::bytea[], $7::text[])"
                  " u (n, x, at, key, bytes, tags)",
                  db_text("Grüße"), db_batch(batch)));
    assert_int_equal(rows_count(rows), 2);
    assert_true(rows_next(rows));
    assert_string_equal(rows_text(rows), "Grüße");
    assert_true(rows_int(rows) == -2);
    assert_true(rows_real(rows) == 0.5);
    assert_true(rows_int(rows) == then);

    Key back = rows_key(rows);

    assert_true(key_equal(&back, &key));
    assert_memory_equal(rows_bytes(rows, &size), "a\0b", 3);

    g_auto(GStrv) texts = rows_texts(rows, &count);

    assert_int_equal(count, 4);
    for (u_int i = 0; i < count; i++)
        assert_string_equal(texts[i], tags[i]);
}

typedef struct {
    DbPool *pool;
    const Embedded *steps;
} Migrator;

static bool migrate(DbPool *pool, const Embedded *steps, GError **error)
{
    g_autoptr(Db) db = db_pool_get(pool, error);

    return db && db_migrate(db, steps, error);
}

static void *run_migrator(void *data)
{
    const Migrator *migrator = data;

    return migrate(migrator->pool, migrator->steps, NULL) ? data : NULL;
}

static void migrations_run_once_and_whole_and_never_backwards(void **state)
{
    const Embedded older[] = { { "a", "CREATE TABLE a (n int); SELECT pg_sleep(0.05)" }, { 0 } };
    const Embedded newer[] = { older[0], { "b", "INSERT INTO a VALUES (1)" }, { 0 } };
    const Embedded broken[] = { newer[0], newer[1], newer[1], { "d", "SELECT 1 / 0" }, { 0 } };
    g_autoptr(DbPool) pool = pool_of(*state, 0, 4);
    Migrator migrator = { pool, newer };
    GThread *threads[4];

    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, run_migrator, &migrator);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_non_null(g_thread_join(threads[i]));
    assert_fails(migrate(pool, broken, &error), STATUS_FAILED, "d: ");
    assert_fails(migrate(pool, older, &error), STATUS_CONFLICT, "upgrade Fossick");

    g_autoptr(Db) db = borrow(pool);

    assert_int_equal(number(db, "SELECT count(*) FROM a"), 1);
}

static void only_a_table_that_has_outgrown_its_statistics_is_analysed(void **state)
{
    g_autoptr(DbPool) pool = pool_of(*state, 1, 1);
    g_autoptr(Db) db = borrow(pool);

    assert_ok(db_script(db,
                        "CREATE TABLE spaces WITH (autovacuum_enabled = off) AS SELECT 1 AS id;"
                        "CREATE TABLE grown WITH (autovacuum_enabled = off) AS SELECT 1 AS id;"
                        "ANALYZE spaces, grown; INSERT INTO spaces VALUES (2);"
                        "INSERT INTO grown SELECT generate_series(2, 10000)",
                        &error));
    statistics_refresh(db);
    assert_int_equal(number(db, "SELECT reltuples::int FROM pg_class WHERE relname = 'grown'"),
                     10000);
    assert_int_equal(number(db, "SELECT reltuples::int FROM pg_class WHERE relname = 'spaces'"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_pool_blocks_or_times_out),
        cmocka_unit_test(a_mistyped_connection_string_is_not_repeated),
        cmocka_unit_test(a_broken_connection_is_replaced),
        cmocka_unit_test(what_is_not_committed_is_rolled_back),
        cmocka_unit_test(values_come_back_as_they_went),
        cmocka_unit_test(migrations_run_once_and_whole_and_never_backwards),
        cmocka_unit_test(only_a_table_that_has_outgrown_its_statistics_is_analysed),
    };

    return cmocka_run_group_tests(tests, start_postgres, world_teardown);
}
