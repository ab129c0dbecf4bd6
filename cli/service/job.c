#include "cli/service/job.h"

#include "common/daemon/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILL_ORDER SIGUSR1

typedef struct {
    const sigset_t *mask;
    pid_t runner;
} Launch;

/* The guard is a fork of a process with threads, so it keeps clear of GLib and its locks. */
static pid_t parent_of(pid_t pid)
{
    char path[32], text[128] = "";

    snprintf(path, sizeof path, "/proc/%d/stat", pid);

    int file = open(path, O_RDONLY);

    if (file < 0)
        return 0;

    /* PID (NAME) STATE PARENT */
    const char *name_end = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;

    close(file);
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

/* False if there was none that we may kill. */
static bool kill_children(void)
{
    DIR *processes = opendir("/proc");
    bool found = false;

    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

        if (pid > 0 && parent_of(pid) == getpid() && kill(pid, SIGKILL) == 0) {
            waitpid(pid, NULL, 0);
            found = true;
        }
    }
    closedir(processes);
    return found;
}

static int await_command(pid_t command, const sigset_t *signals)
{
    for (int number, status; (number = sigwaitinfo(signals, NULL)) != KILL_ORDER;) {
        if (number > 0 && number != SIGCHLD && kill(-command, number) != 0)
            kill(command, number);
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == command)
                return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return 128 + SIGKILL;
}

G_GNUC_NORETURN static void keep_guard(pid_t command, const sigset_t *signals)
{
    setsid();
    closefrom(0);

    int status = await_command(command, signals);

    /* Another host is about to take a failed job over, so nothing may be left of it here. The
     * children of each that is killed become ours. */
    while (status != 0 && kill_children())
        continue;
    _exit(status);
}

/* Runs between fork and exec. It forks once more, and returns only as the command. */
static void post_guard(void *data)
{
    const Launch *launch = data;
    sigset_t signals;

    signals_to_stop(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, KILL_ORDER);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_NAME, "job-guard"); /* so that a kill by our name misses it */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, KILL_ORDER);

    pid_t command = getppid() == launch->runner ? fork() : -1;

    if (command < 0)
        _exit(EXIT_FAILURE);
    if (command > 0)
        keep_guard(command, &signals);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A group of its own lets signals reach what it starts, but would cost it a terminal. */
    if (!isatty(STDIN_FILENO))
        setpgid(0, 0);
    sigprocmask(SIG_SETMASK, launch->mask, NULL);
}

pid_t job_start(char **argv, char **environment, const sigset_t *mask, GError **error)
{
    GPid pid = 0;

    return g_spawn_async(NULL, argv, environment,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                             G_SPAWN_CHILD_INHERITS_STDIN,
                         post_guard, &(Launch){ mask, getpid() }, &pid, error)
               ? pid
               : 0;
}

void job_kill(pid_t guard)
{
    kill(guard, KILL_ORDER);
    waitpid(guard, NULL, 0);
}
