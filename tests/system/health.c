/* What `status` says of a home in trouble, and what the private PostgreSQL survives. */
#include "common/pg/migrate.h"
#include "tests/support/relay.h"
#include "tests/support/world.h"

#include <sched.h>
#include <signal.h>
#include <sys/mount.h>

static World *world;

static bool has_row(const char *text, const char *service, const char *state)
{
    g_autofree char *pattern = g_strdup_printf(
        "^{\"service\": ?\"%s\", ?\"pid\": ?\\w+, ?\"state\": ?\"%s\", ?\"address\":.*\"error\":",
        service, state);

    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static bool is_well(void)
{
    g_auto(Run) run = world_try(world, NULL, WORDS("status"));

    return run.status == 0;
}

static void crash_postgres(void)
{
    int before = world_pid(world, "postgres");

    assert_true(before > 0);
    kill(before, SIGKILL);
    assert_soon(world_pid(world, "postgres") != before && is_well());
}

/* It must be the first: a checkpoint or a restart would hide the fault. */
TEST(no_id_is_given_twice_after_a_crash_in_a_new_home)
{
    world_run(world, WORDS("user", "add", "before"));
    crash_postgres();
    world_run(world, WORDS("user", "add", "after"));
    assert_int_equal(world_sql(world, "fossick", "SELECT count(*) FROM spaces"), 3);
}

TEST(sequences_that_have_fallen_back_are_mended)
{
    const Embedded *step = migrations;

    while (!strstr(step->name, "operation"))
        step++;
    world_run(world, WORDS("add", "http://first.test/"));
    world_sql(world, "fossick",
              "INSERT INTO leases VALUES ('k', 'i', 'w', 1000000, now(), now() + '1 day');"
              "SELECT setval('spaces_id_seq', 1), setval('entries_id_seq', 1, false),"
              " setval('tokens_id_seq', 5000)");

    g_auto(Run) run = world_try(world, NULL, WORDS("user", "add", "new"));

    assert_int_equal(run.status, 1);
    assert_lacks(run.err, "already a user");
    world_sql(world, "fossick", step->start);
    world_run(world, WORDS("user", "add", "new"));
    world_run(world, WORDS("add", "http://second.test/"));
    assert_true(world_sql(world, "fossick", "SELECT nextval('fencing_tokens')") > 1000000);
    assert_true(world_sql(world, "fossick", "SELECT nextval('tokens_id_seq')") > 5000);
}

/* systemd deletes these at logout. It leaves a System V segment that is attached. */
TEST(postgres_keeps_nothing_in_dev_shm)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", world_pid(world, "postgres"));
    g_autofree char *maps = NULL;

    assert_int_equal(world_sql(world, "fossick",
                               "SELECT count(*) FROM pg_settings"
                               " WHERE name = 'dynamic_shared_memory_type' AND setting = 'mmap'"),
                     1);
    /* Root in a container may lack the right to look. */
    if (g_file_get_contents(path, &maps, NULL, NULL))
        assert_lacks(maps, "/dev/shm/");
}

TEST(a_frozen_process_is_named)
{
    static const char *const services[] = { "supervisor", "postgres", "webpagedbd", "ferretd",
                                            "webd" };

    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        int pid = world_pid(world, services[i]);

        assert_true(pid > 0);
        kill(pid, SIGSTOP);

        g_auto(Run) run = world_try(world, NULL, WORDS("status", "--json"));

        kill(pid, SIGCONT);
        assert_int_equal(run.status, 1);
        assert_true(has_row(run.out, services[i], "unreachable"));
        assert_false(has_row(run.out, "filterd", "unreachable"));
        assert_soon(is_well());
    }
}

TEST(a_named_database_that_hangs_is_noticed_through_the_daemons)
{
    World *guest = world_new();
    g_autofree char *socket_path = g_strconcat(world->home, "/run/.s.PGSQL.5432", NULL);
    Relay *relay = relay_new(socket_path);
    g_autofree char *conninfo =
        g_strdup_printf("host=127.0.0.1 port=%d user=fossick dbname=guest", relay_port(relay));

    world_sql(world, "fossick", "CREATE DATABASE guest");
    world_set(guest, "database", conninfo);
    world_run(guest, WORDS("up", "keeperd", "webpagedbd"));
    relay_cut(relay, true);

    g_auto(Run) run = world_try(guest, NULL, WORDS("status", "--json"));

    relay_cut(relay, false);
    world_free(guest);
    relay_free(relay);
    assert_int_equal(run.status, 1);
    assert_true(has_row(run.out, "keeperd", "stalled"));
    assert_true(has_row(run.out, "webpagedbd", "stalled"));
}

/* The mount is in a namespace of this test's own, which takes root. */
TEST(a_full_disk_is_named)
{
    g_autofree char *folder = g_build_filename(world->home, "index", NULL);

    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("tmpfs", folder, "tmpfs", 0, "size=8m") != 0)
        skip();
    assert_soon(is_well());
    world_run_tool(world, WORDS("fallocate", "--length=8M", "home/index/ballast"));

    g_auto(Run) run = world_try(world, NULL, WORDS("status", "--json"));

    umount(folder);
    assert_int_equal(run.status, 1);
    assert_true(has_row(run.out, "disk", "full"));
}

static int start(void **state)
{
    world_setup(state);
    world = *state;
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_id_is_given_twice_after_a_crash_in_a_new_home),
        cmocka_unit_test(sequences_that_have_fallen_back_are_mended),
        cmocka_unit_test(postgres_keeps_nothing_in_dev_shm),
        cmocka_unit_test(a_frozen_process_is_named),
        cmocka_unit_test(a_named_database_that_hangs_is_noticed_through_the_daemons),
        cmocka_unit_test(a_full_disk_is_named),
    };

    return cmocka_run_group_tests(tests, start, world_teardown);
}
