/* A named database behind PgBouncer, which has one entry for each of its modes. */
#include "tests/support/world.h"

#include <glib/gstdio.h>
#include <pwd.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static World *server, *world;
static GPid pooler;

static void connect_through(const char *mode)
{
    g_autofree char *conninfo =
        g_strdup_printf("host=%s/home/run port=6432 user=fossick dbname=%s", server->folder, mode);

    world_set(world, "database", conninfo);
}

static void assert_refused(const char *const *words)
{
    g_auto(Run) run = world_try(world, NULL, words);

    assert_int_equal(run.status, 1);
    assert_contains(run.err, "pool_mode = session");
}

TEST(session_mode_serves_the_daemons_a_backup_and_a_restore)
{
    connect_through("session");
    world_run(world, WORDS("up", "keeperd", "webpagedbd"));
    world_run(world, WORDS("add", "http://kept.test/"));
    world_run(world, WORDS("backup", "library.backup"));
    world_run(world, WORDS("add", "http://later.test/"));
    world_run(world, WORDS("backup", "restore", "--replace", "library.backup"));

    json_auto_t *pages = world_json(world, WORDS("list"));

    assert_int_equal(json_array_size(pages), 1);
    world_run(world, WORDS("down"));
}

TEST(the_other_modes_are_refused_with_the_cause)
{
    static const char *const modes[] = { "transaction", "statement" };

    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        connect_through(modes[i]);
        assert_refused(WORDS("up"));
        assert_refused(WORDS("backup", "another.backup"));
        assert_refused(WORDS("backup", "restore", "--replace", "library.backup"));
    }
}

static char *pooler_settings(void)
{
    GString *text = g_string_new("[databases]\n");
    GStatBuf run;
    g_autofree char *sockets = g_build_filename(server->home, "run", NULL);

    for (const char *const *mode = WORDS("session", "transaction", "statement"); *mode; mode++)
        g_string_append_printf(text, "%s = host=%s user=fossick dbname=fossick pool_mode=%s\n",
                               *mode, sockets, *mode);
    g_string_append_printf(text, "[pgbouncer]\nauth_type = any\nunix_socket_dir = %s\n", sockets);
    /* It will not run as root. */
    if (geteuid() == 0 && g_stat(sockets, &run) == 0)
        g_string_append_printf(text, "user = %s\n", getpwuid(run.st_uid)->pw_name);
    return g_string_free(text, FALSE);
}

static int start(G_GNUC_UNUSED void **state)
{
    server = world_new();
    world = world_new();
    world_run(server, WORDS("up", "postgres"));

    g_autofree char *text = pooler_settings();
    g_autofree char *path = world_file(server, "pgbouncer.ini", text);
    g_autofree char *socket_path = g_build_filename(server->home, "run/.s.PGSQL.6432", NULL);

    assert_ok(g_spawn_async(NULL, (char **)WORDS("pgbouncer", "--quiet", path), NULL,
                            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pooler,
                            &error));
    assert_soon(g_file_test(socket_path, G_FILE_TEST_EXISTS));
    return 0;
}

static int stop(G_GNUC_UNUSED void **state)
{
    world_free(world);
    if (pooler && kill(pooler, SIGKILL) == 0)
        waitpid(pooler, NULL, 0);
    world_free(server);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(session_mode_serves_the_daemons_a_backup_and_a_restore),
        cmocka_unit_test(the_other_modes_are_refused_with_the_cause),
    };

    return cmocka_run_group_tests(tests, start, stop);
}
