/*
 * A command that must not outlive us. It runs below a guard, a process that inherits whatever the
 * command starts, in any process group or session, and so can kill it all. The guard does that
 * when the command fails, when we die, and when it is told to.
 */
#pragma once

#include "common/base/error.h"

#include <signal.h>

/* Gives the guard's id, or 0. The guard passes on the signals to stop, and exits as a shell
 * would report the command's end. `mask` is the command's signal mask. */
pid_t job_start(char **argv, char **environment, const sigset_t *mask, GError **error);

/* Returns once the command and all that it has started are gone. */
void job_kill(pid_t guard);
