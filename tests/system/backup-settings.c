/* A restore purges nothing that the backup held, wherever the limits were set. */
#include "tests/support/world.h"

#define OLD_HOST "listen = 127.0.0.1\nbase_port = 27410\nkey_file = /nonexistent/daemons.key\n"

enum { PAGES = 2 };

static World *source;
static char *backup;

static int64_t pages_in(World *world)
{
    return world_sql(world, "fossick", "SELECT count(*) FROM entries WHERE NOT purged");
}

/* The purger must complete a whole run that began after this call. */
static int64_t pages_after_purge(World *world)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT count(*) FROM leases WHERE instance = 'purge' AND complete AND token > %lld",
        (long long)world_sql(world, "fossick", "SELECT nextval('fencing_tokens')"));

    assert_soon(world_sql(world, "fossick", sql) == 1);
    return pages_in(world);
}

static World *new_home(const char *settings_text)
{
    World *world = world_new();

    world_set(world, "purge_s", "1");
    if (settings_text)
        g_free(world_file(world, "home/fossick.conf", settings_text));
    return world;
}

static void start(World *world)
{
    world_run(world, WORDS("up", "postgres", "keeperd", "webpagedbd"));
}

static void restart(World *world)
{
    world_run(world, WORDS("down"));
    start(world);
}

static void unset(World *world, const char *variable)
{
    world->environment = g_environ_unsetenv(world->environment, variable);
}

static void assert_setting(World *world, const char *key, const char *value)
{
    g_auto(Run) run = world_try(world, NULL, WORDS("config", key));

    assert_string_equal(g_strchomp(run.out), value);
}

TEST(a_new_home_takes_the_librarys_settings_and_not_the_hosts)
{
    World *world = new_home(NULL);

    world_run(world, WORDS("backup", "restore", backup));
    assert_setting(world, "finds_days", "0");
    assert_setting(world, "trash_days", "500");
    assert_setting(world, "disk_budget_mb", "0");
    assert_setting(world, "recheck_s", "0");
    assert_setting(world, "listen", "");
    assert_setting(world, "base_port", "7410");
    assert_setting(world, "key_file", "");
    start(world);
    assert_int_equal(pages_after_purge(world), PAGES);
    world_free(world);
}

TEST(a_home_keeps_its_own_settings_but_for_tighter_limits)
{
    World *world = new_home("# Mine\nFinds_Days = 7 # short\ntrash_days=0\nrecheck_s = 60");

    world_run(world, WORDS("backup", "restore", backup));
    assert_setting(world, "finds_days", "0");
    assert_setting(world, "trash_days", "0");
    assert_setting(world, "recheck_s", "60");

    /* What the user says afterwards counts. */
    g_free(world_file(world, "home/fossick.conf", "finds_days = 7\ntrash_days = 0\n"));
    start(world);
    assert_int_equal(pages_after_purge(world), PAGES - 1);
    world_free(world);
}

TEST(running_daemons_and_variables_yield_until_a_limit_is_changed)
{
    World *world = new_home(NULL);

    world_set(world, "trash_days", "3");
    start(world);
    world_run(world, WORDS("backup", "restore", backup));
    assert_int_equal(pages_after_purge(world), PAGES);
    restart(world);
    assert_int_equal(pages_after_purge(world), PAGES);
    world_set(world, "trash_days", "4");
    restart(world);
    assert_int_equal(pages_after_purge(world), PAGES - 1);
    world_free(world);
}

TEST(a_backup_with_no_record_of_its_limits_loses_nothing)
{
    World *world = new_home(NULL);
    g_autofree char *earlier = g_build_filename(source->folder, "earlier.backup", NULL);

    g_free(world_file(source, "home/fossick.conf", ""));
    world_sql(source, "fossick", "DELETE FROM retention");
    world_run(source, WORDS("backup", earlier));
    world_run(world, WORDS("backup", "restore", earlier));
    assert_setting(world, "disk_budget_mb", "10240");
    start(world);
    assert_int_equal(pages_after_purge(world), PAGES);
    world_free(world);
}

/* An old find and an old page in the trash. Only `up` sees the variables. */
static int fill_source(void **state)
{
    *state = source = new_home(OLD_HOST "trash_days = 500\n");
    backup = g_build_filename(source->folder, "library.backup", NULL);
    world_set(source, "finds_days", "0");
    world_set(source, "disk_budget_mb", "0");
    world_set(source, "listen", "");
    start(source);
    unset(source, "FOSSICK_FINDS_DAYS");
    unset(source, "FOSSICK_DISK_BUDGET_MB");
    world_run(source, WORDS("add", "http://find.test/"));
    world_run(source, WORDS("add", "http://trash.test/"));
    world_sql(source, "fossick",
              "UPDATE entries SET kind = 1, touched = false, stored = now() - interval '400 days'"
              " WHERE host = 'find.test';"
              "UPDATE entries SET deleted = now() - interval '400 days' WHERE host = 'trash.test'");
    assert_int_equal(pages_after_purge(source), PAGES);
    world_set(source, "recheck_s", "0");
    world_run(source, WORDS("backup", backup));
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_home_takes_the_librarys_settings_and_not_the_hosts),
        cmocka_unit_test(a_home_keeps_its_own_settings_but_for_tighter_limits),
        cmocka_unit_test(running_daemons_and_variables_yield_until_a_limit_is_changed),
        cmocka_unit_test(a_backup_with_no_record_of_its_limits_loses_nothing),
    };

    return cmocka_run_group_tests(tests, fill_source, world_teardown);
}
