/* A dump by the former version's own pg_dump, unlike pg_upgrade, asks nothing of how the two were
 * built or initialised. */
#include "cli/service/upgrade.h"

#include "cli/service/log-file.h"
#include "cli/service/postgres.h"
#include "cli/service/spawn.h"
#include "common/base/clock.h"
#include "common/base/home.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int major;
    pid_t pid;
    int output;
} Server;

static void server_clear(Server *server)
{
    if (!server->pid)
        return;
    kill(server->pid, SIGINT);
    waitpid(server->pid, NULL, 0);
    close(server->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Server, server_clear)

static bool explain_end(Server *server, int status, GError **error)
{
    char text[4096] = "";
    g_autofree char *why = spawn_complaint(
        "postgres", read(server->output, text, sizeof text - 1) > 0 ? text : "", status);

    close(server->output);
    server->pid = 0;
    return fail(error, STATUS_FAILED, "PostgreSQL %d cannot start: %s", server->major, why);
}

/* Nobody reads its output while it lives, so it is told to keep quiet. */
static bool server_start(Server *server, const char *cluster, GError **error)
{
    g_autofree char *program = postgres_program(server->major, "postgres", error);
    g_autofree char *folder = home_path(cluster);
    g_autofree char *sockets = home_socket_folder();
    int status;

    if (!program)
        return false;
    server->pid = spawn(&(Spawn){ .argv = ARGV(program, "-D", folder, "-k", sockets, "-p", "5432",
                                               "--listen_addresses=", "--log_min_messages=fatal",
                                               POSTGRES_PRIVATE_MEMORY),
                                  .orphan_signal = SIGINT },
                        &server->output, error);
    while (server->pid && !postgres_is_ready(server->pid)) {
        if (waitpid(server->pid, &status, WNOHANG) > 0)
            return explain_end(server, status, error);
        g_usleep(20 * MILLISECOND);
    }
    return server->pid != 0;
}

static bool run_client(const Server *server, const char *name, const char *option,
                       const char *argument, GError **error)
{
    g_autofree char *program = postgres_program(server->major, name, error);
    g_autofree char *sockets = home_socket_folder();

    return program && spawn_and_wait(ARGV(program, "--host", sockets, "--username=fossick",
                                          "--dbname=fossick", option, argument),
                                     NULL, error);
}

static bool dump_former(int major, const char *dump, GError **error)
{
    g_autofree char *file = g_strconcat("--file=", dump, NULL);
    g_auto(Server) server = { major };

    postgres_remove_stale_locks();
    return server_start(&server, POSTGRES_DATA, error) &&
           run_client(&server, "pg_dump", "--format=custom", file, error);
}

/* The user's tuning goes in first: if the new version refuses it, nothing is replaced. */
static bool fill_draft(int major, const char *draft, const char *dump, GError **error)
{
    g_autofree char *tuning = home_path(POSTGRES_DATA "/postgresql.auto.conf");
    g_auto(Server) server = { major };

    return postgres_make_draft(major, error) &&
           spawn_and_wait(ARGV("/bin/cp", tuning, draft), NULL, error) &&
           server_start(&server, POSTGRES_DRAFT, error) &&
           run_client(&server, "pg_restore", "--single-transaction", dump, error) &&
           run_client(&server, "vacuumdb", "--analyze-only", NULL, error);
}

/* At every moment, postgres/data is one whole cluster. */
static bool swap_in(const char *draft, int former, GError **error)
{
    g_autofree char *data = home_path(POSTGRES_DATA);
    g_autofree char *kept_name = g_strdup_printf("postgres/old-%d", former);
    g_autofree char *kept = home_path(kept_name);

    if (renameat2(AT_FDCWD, draft, AT_FDCWD, data, RENAME_EXCHANGE) != 0)
        return fail_errno(error, "cannot replace %s", data);
    postgres_rename(draft, kept, NULL);
    return true;
}

static void migrate(int from, int to)
{
    g_autofree char *draft = home_path(POSTGRES_DRAFT);
    g_autofree char *dump = home_path("postgres/upgrade.dump");
    g_autoptr(GError) error = NULL;
    g_autofree char *line = NULL;

    if (dump_former(from, dump, &error) && fill_draft(to, draft, dump, &error) &&
        swap_in(draft, from, &error)) {
        line =
            g_strdup_printf("moved to PostgreSQL %d; postgres/old-%d may be deleted\n", to, from);
    } else {
        line = g_strdup_printf("staying with PostgreSQL %d: %s\n", from, error->message);
        spawn_and_wait(ARGV("/bin/rm", "-rf", draft), NULL, NULL);
    }
    unlink(dump);
    log_file_append("upgrade", line, strlen(line));
}

static bool upgrade_cluster(GError **error)
{
    int from = postgres_cluster_major(), to = postgres_newest_major();
    g_autofree char *former = postgres_program(from, "postgres", NULL);

    if (to <= from)
        return true;
    if (!former)
        return fail(error, STATUS_NOT_FOUND,
                    _("the database is from PostgreSQL %d; install the package postgresql-%d "
                      "beside %d, and `fossick up` migrates it"),
                    from, from, to);
    migrate(from, to);
    return true;
}

bool upgrade_or_create(GError **error)
{
    g_autofree char *data = home_path(POSTGRES_DATA);
    g_autofree char *draft = home_path(POSTGRES_DRAFT);

    if (postgres_cluster_major())
        return upgrade_cluster(error);
    return postgres_make_draft(postgres_newest_major(), error) &&
           postgres_rename(draft, data, error);
}
