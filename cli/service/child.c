#include "cli/service/child.h"

#include "cli/service/log-file.h"
#include "cli/service/postgres.h"
#include "cli/service/spawn.h"
#include "common/base/clock.h"
#include "common/base/held.h"
#include "common/base/home.h"
#include "common/base/settings.h"
#include "common/meaning/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdio.h>

#define BACK_OFF_MIN (50 * MILLISECOND)
#define BACK_OFF_MAX (10 * SECOND)

enum { TAIL_SIZE = 4096 };

static char *daemon_folder;
static int daemon_folder_descriptor = -1, model_folder_descriptor = -1;

/* The daemons inherit it, since their account may be unable to pass the folders above it. */
static void open_model_folder(void)
{
    g_autofree char *folder = model_folder();

    model_folder_descriptor = folder ? open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
}

bool children_locate(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);

    if (!self)
        return false;
    open_model_folder();
    daemon_folder = g_canonicalize_filename("../../libexec/fossick", self);
    daemon_folder_descriptor = open(daemon_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return daemon_folder_descriptor >= 0 ||
           fail(error, STATUS_NOT_FOUND, _("the daemons are not in %s; install Fossick again"),
                daemon_folder);
}

bool child_is_postgres(const Child *child)
{
    return g_str_equal(child->name, "postgres");
}

void child_init(Child *child, const char *name, int stage, bool echo)
{
    *child = (Child){ name, stage, .output = -1, .tail = g_string_new(NULL), .echo = echo };
    child->address = child_is_postgres(child)
                         ? g_build_filename(home_folder(), "run", POSTGRES_SOCKET, NULL)
                         : g_strdup_printf("%s/run/%s.sock", home_folder(), name);
}

static void close_output(Child *child)
{
    if (child->output >= 0)
        close(child->output);
    child->output = -1;
}

void child_clear(Child *child)
{
    /* A command waits for a daemon that has a socket, in case it is being restarted. */
    unlink(home_socket(child->name));
    close_output(child);
    g_string_free(child->tail, TRUE);
    g_free(child->address);
}

/* A daemon gets the settings as `up` has checked them, not fossick.conf: that may be for root's
 * eyes only, or half edited by the time of a restart. */
static char **daemon_environment(void)
{
    char **environment = spawn_environment();

    for (const Setting *setting = settings_table; setting->key; setting++)
        environment = g_environ_setenv(environment, held(setting_variable(setting)),
                                       held(setting_value(setting)), TRUE);
    if (model_folder_descriptor >= 0 && access(held(model_folder()), X_OK) != 0)
        environment = g_environ_setenv(environment, "FOSSICK_MODEL",
                                       say("/proc/self/fd/%d", model_folder_descriptor), TRUE);
    /* The few blocks in each thread's caches would keep megabytes of a finished crawl's heap from
     * going back to the system. glibc and GLib take these only from the environment. */
    environment = g_environ_setenv(environment, "G_SLICE", "always-malloc", FALSE);
    environment =
        g_environ_setenv(environment, "GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", FALSE);
    environment = g_environ_setenv(environment, "FOSSICK_CONF", "/dev/null", TRUE);
    environment = g_environ_setenv(environment, "FOSSICK_HOME", home_path(""), TRUE);
    return g_environ_setenv(environment, "NOTIFY_SOCKET", home_socket("notify"), TRUE);
}

static pid_t start_daemon(Child *child, GError **error)
{
    g_autofree char *path = g_build_filename(daemon_folder, child->name, NULL);
    g_autofree char *file =
        g_strdup_printf("/proc/self/fd/%d/%s", daemon_folder_descriptor, child->name);
    g_auto(GStrv) environment = daemon_environment();

    if (access(file, X_OK) != 0) {
        error_set(error, STATUS_FAILED,
                  _("cannot run %s: %s; install Fossick again, readable by all users"), path,
                  g_strerror(errno));
        return 0;
    }
    return spawn(&(Spawn){ file, ARGV(path), environment,
                           .inherited = { model_folder_descriptor, daemon_folder_descriptor } },
                 &child->output, error);
}

bool child_start(Child *child, GError **error)
{
    close_output(child);
    g_string_truncate(child->tail, 0);
    child->started = clock_now();
    child->pid = child_is_postgres(child) ? postgres_start(&child->output, error)
                                          : start_daemon(child, error);
    return child->pid && g_unix_set_fd_nonblocking(child->output, TRUE, error);
}

void child_ask_to_stop(const Child *child)
{
    kill(child->pid, child_is_postgres(child) ? SIGINT : SIGTERM);
    kill(child->pid, SIGCONT);
}

static void write_log(const char *name, bool echo, const char *bytes, size_t size)
{
    log_file_append(name, bytes, size);
    if (echo)
        fwrite(bytes, 1, size, stderr);
}

void child_read_output(Child *child)
{
    char block[65536];
    ssize_t size = child->output < 0 ? -1 : read(child->output, block, sizeof block);

    if (size == 0)
        close_output(child);
    if (size <= 0)
        return;
    write_log(child->name, child->echo, block, size);
    g_string_append_len(child->tail, block, size);
    if (child->tail->len > TAIL_SIZE)
        g_string_erase(child->tail, 0, (gssize)child->tail->len - TAIL_SIZE);
}

void child_notified(Child *child, const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (g_str_equal(*line, "READY=1"))
            child->ready = true;
        if (g_str_has_prefix(*line, "STATUS=")) {
            g_free(child->address);
            child->address = g_strdup(*line + strlen("STATUS="));
        }
    }
}

char *child_ended(Child *child, int wait_status)
{
    child_read_output(child);
    child->pid = 0;
    child->ready = false;
    return spawn_complaint(child->name, child->tail->str, wait_status);
}

void child_postpone(Child *child, int64_t now)
{
    bool lasted = now - child->started > MAX(2 * child->back_off, SECOND);

    child->back_off = CLAMP(lasted ? 0 : 2 * child->back_off, BACK_OFF_MIN, BACK_OFF_MAX);
    child->restart_at = now + child->back_off;
}

void child_report(const Child *child, const char *event)
{
    const char *line = say("%s supervisor[%d] %s: %s\n", held(instant_format(g_get_real_time())),
                           getpid(), child->name, event);

    write_log("supervisor", child->echo, line, strlen(line));
}
