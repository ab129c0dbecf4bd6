#include "common/base/log.h"

#include "common/base/clock.h"
#include "common/base/problem.h"
#include "common/base/utf8.h"

#include <stdio.h>
#include <unistd.h>

static const char *program_name;
static bool debugging;

static const char *level_name(GLogLevelFlags level)
{
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL))
        return "error";
    if (level & G_LOG_LEVEL_WARNING)
        return "warning";
    return level & G_LOG_LEVEL_DEBUG ? "debug" : "info";
}

static void write_line(const char *domain, GLogLevelFlags level, const char *message,
                       G_GNUC_UNUSED void *data)
{
    if ((level & G_LOG_LEVEL_DEBUG) && (domain || !debugging))
        return;

    Instant now = g_get_real_time();
    g_autofree char *time = instant_format(now);
    g_autofree char *english = problem_in_english(message);
    g_autofree char *text = utf8_printable(english, false);

    fprintf(stderr, "%.19s.%03dZ %s[%d] %s: %s\n", time, (int)(now % SECOND / MILLISECOND),
            program_name, getpid(), level_name(level), text);
}

void log_start(const char *program, bool debug)
{
    program_name = program;
    debugging = debug;
    g_log_set_default_handler(write_line, NULL);
}
