#include "cli/service/postgres.h"

#include "cli/service/spawn.h"
#include "common/base/clock.h"
#include "common/base/descriptor.h"
#include "common/base/held.h"
#include "common/base/home.h"
#include "common/base/settings.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSTALLATIONS "/usr/lib/postgresql"

static const char tuning[] =
    "# `fossick up` rewrites this file. Put your own settings in postgresql.auto.conf.\n"
    "listen_addresses = ''\n"
    "unix_socket_permissions = 0700\n"
    "fsync = on\n"
    "timezone = UTC\n"
    "log_timezone = UTC\n"
    "log_checkpoints = off\n"
    "log_min_error_statement = panic\n"
    "log_error_verbosity = terse\n"
    "\n# Little memory of its own: the kernel's cache does the rest.\n"
    "shared_buffers = 8MB\n"
    "wal_buffers = 1MB\n"
    "work_mem = 8MB\n"
    "huge_pages = off\n"
    "jit = off\n"
    "max_parallel_workers_per_gather = 0\n"
    "max_logical_replication_workers = 0\n"
    "autovacuum_max_workers = 1\n"
    "random_page_cost = 1.1\n"
    "\n# A crawl writes in bursts, which a checkpoint should seldom interrupt.\n"
    "wal_level = minimal\n"
    "max_wal_senders = 0\n"
    "wal_init_zero = off\n"
    "max_wal_size = 1GB\n"
    "min_wal_size = 32MB\n"
    "checkpoint_timeout = 15min\n"
    "default_toast_compression = lz4\n";

static int number_in(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

const char *postgres_program(int major, const char *name, GError **error)
{
    const char *path = interned(g_strdup_printf(INSTALLATIONS "/%d/bin/%s", major, name));

    if (access(path, X_OK) == 0)
        return path;
    if (major)
        return fail_null(error, STATUS_NOT_FOUND,
                         _("%s is missing; install the package postgresql-%d"), path, major);
    return fail_null(
        error, STATUS_NOT_FOUND,
        _("PostgreSQL 15 or later is missing; install the package postgresql, or name a "
          "server in the setting `database`"));
}

int postgres_newest_major(void)
{
    g_autoptr(GDir) folder = g_dir_open(INSTALLATIONS, 0, NULL);
    int newest = 0;

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        int major = number_in(name);

        if (postgres_program(major, "postgres", NULL) && major >= POSTGRES_OLDEST_MAJOR)
            newest = MAX(newest, major);
    }
    return newest;
}

static const char *read_home_file(const char *name)
{
    char *text = NULL;

    return g_file_get_contents(home_path(name), &text, NULL, NULL) ? held(text) : "";
}

int postgres_cluster_major(void)
{
    return number_in(read_home_file(POSTGRES_DATA "/PG_VERSION"));
}

bool postgres_make_draft(int major, GError **error)
{
    const char *draft = home_path(POSTGRES_DRAFT);
    const char *server = postgres_program(major, "postgres", error);
    const char *initdb = server ? postgres_program(major, "initdb", error) : NULL;

    return initdb && spawn_and_wait(ARGV("/bin/rm", "-rf", draft), NULL, error) &&
           spawn_and_wait(ARGV(initdb, "--pgdata", draft, "--username=fossick", "--auth=trust",
                               "--encoding=UTF8", "--locale=C", "--no-sync"),
                          NULL, error) &&
           spawn_and_wait(
               ARGV(server, "--single", "-F", "-D", draft, "-c", "exit_on_error=on", "postgres"),
               "CREATE DATABASE fossick STRATEGY file_copy\n", error) &&
           spawn_and_wait(ARGV(initdb, "--pgdata", draft, "--sync-only"), NULL, error);
}

bool postgres_rename(const char *from, const char *to, GError **error)
{
    g_auto(Descriptor) folder = open(held(g_path_get_dirname(to)), O_RDONLY | O_CLOEXEC);

    return (folder >= 0 && rename(from, to) == 0 && fsync(folder) == 0) ||
           fail_errno(error, _("cannot create %s"), to);
}

/* Every process of a server works in its cluster's folder. A zombie has no such folder. */
static bool serves_cluster(pid_t pid, const struct stat *cluster)
{
    g_autofree char *folder_path = g_strdup_printf("/proc/%d/cwd", pid);
    g_autofree char *name_path = g_strdup_printf("/proc/%d/comm", pid);
    g_autofree char *name = NULL;
    struct stat folder;

    return stat(folder_path, &folder) == 0 && folder.st_dev == cluster->st_dev &&
           folder.st_ino == cluster->st_ino && g_file_get_contents(name_path, &name, NULL, NULL) &&
           g_str_equal(name, "postgres\n");
}

static bool signal_leftovers(const struct stat *cluster, int number)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    bool found = false;

    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t pid = number_in(name);

        if (pid > 0 && serves_cluster(pid, cluster) && kill(pid, number) == 0)
            found = true;
    }
    return found;
}

void postgres_clear_away(void)
{
    int64_t deadline = clock_now() + 5 * SECOND;
    struct stat cluster;

    /* They leave by themselves once their parent has died, unless they are stuck. */
    while (stat(home_path(POSTGRES_DATA), &cluster) == 0 &&
           signal_leftovers(&cluster, clock_now() < deadline ? SIGCONT : SIGKILL))
        g_usleep(20 * MILLISECOND);
}

pid_t postgres_spawn(int major, const char *cluster, bool quiet, int *output, GError **error)
{
    const char *server = postgres_program(major, "postgres", error);
    /* By default it would keep files in /dev/shm, which systemd deletes when their owner logs out.
     * The list ends early unless it is quiet. */
    const char *const *argv =
        ARGV(server, "-D", home_path(cluster), "-k", home_socket_folder(),
             "--dynamic_shared_memory_type=mmap", quiet ? "--log_min_messages=fatal" : NULL, "-p",
             "5432", "--listen_addresses=");

    if (!server)
        return 0;
    postgres_clear_away();
    /* PostgreSQL would believe these if their process id were a zombie's, or in use again. */
    unlink(home_path(POSTGRES_DATA "/postmaster.pid"));
    unlink(home_path("run/" POSTGRES_SOCKET ".lock"));
    return spawn(&(Spawn){ .argv = argv, .orphan_signal = SIGINT }, output, error);
}

pid_t postgres_start(int *output, GError **error)
{
    /* Two daemons have a pool; the rest is for backups and for looking around. */
    const char *text = say("%s\nmax_connections = %d\n", tuning, 2 * (int)settings.pool_max + 10);

    if (!g_str_equal(read_home_file(POSTGRES_DATA "/postgresql.conf"), text) &&
        !g_file_set_contents(home_path(POSTGRES_DATA "/postgresql.conf"), text, -1, error))
        return 0;
    return postgres_spawn(postgres_cluster_major(), POSTGRES_DATA, false, output, error);
}

static bool is_ready_in(const char *cluster, pid_t pid)
{
    const char *lock = read_home_file(say("%s/postmaster.pid", cluster));

    return number_in(lock) == pid && strstr(lock, "\nready");
}

bool postgres_is_ready(pid_t pid)
{
    return is_ready_in(POSTGRES_DATA, pid) || is_ready_in(POSTGRES_DRAFT, pid);
}
