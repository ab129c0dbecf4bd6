#include "cli/output.h"

#include "common/base/clock.h"
#include "common/base/utf8.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 24 };

static bool to_terminal, styled, bar_wanted, bar_shown;

/* Unlike SIG_IGN, a handler is not handed down to the programs that a command runs. */
static void overlook(G_GNUC_UNUSED int number)
{
}

void output_start(void)
{
    struct sigaction action = { .sa_handler = overlook, .sa_flags = SA_RESTART };
    bool capable = g_strcmp0(g_getenv("TERM"), "dumb") != 0;

    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
    to_terminal = isatty(STDOUT_FILENO);
    styled = to_terminal && capable && is_empty(g_getenv("NO_COLOR"));
    bar_wanted = capable && isatty(STDERR_FILENO);
}

static void check_stdout(void)
{
    if (!ferror(stdout))
        return;
    if (errno == EPIPE)
        _exit(EXIT_SUCCESS);
    output_problem(_("cannot write the output: %s"), g_strerror(errno));
    _exit(EXIT_FAILURE);
}

void output_flush(void)
{
    output_progress_end();
    fflush(stdout);
    check_stdout();
}

static void write_out(const void *bytes, size_t size)
{
    if (to_terminal)
        output_progress_end();
    if (size)
        fwrite(bytes, 1, size, stdout);
    check_stdout();
}

static void write_string(const char *text)
{
    write_out(text, strlen(text));
}

G_GNUC_PRINTF(1, 0) static char *printable(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);

    return utf8_printable(text, false);
}

/* Declares `text`, the printable result of the calling function's format. */
#define FORMATTED(text, format)                                                                    \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    g_autofree char *text = printable(format, args);                                               \
    va_end(args)

void output_json(const char *shape, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    va_list values;

    va_start(values, shape);
    put_object_valist(line, NULL, shape, &values);
    va_end(values);
    if (!g_utf8_validate(line->str, -1, NULL)) {
        output_problem("%s", _("a result cannot be written as JSON, since it is not UTF-8"));
        _exit(EXIT_FAILURE);
    }
    output_json_line(line);
}

void output_json_line(const GString *line)
{
    write_out(line->str, line->len);
    output_end_line();
}

void output_end_line(void)
{
    write_string("\n");
}

void output_line(const char *format, ...)
{
    FORMATTED(text, format);
    write_string(text);
    output_end_line();
}

void output_part(Style style, const char *format, ...)
{
    static const char *const codes[] = { "", "\033[1m", "\033[2m", "\033[32m", "\033[31m" };

    FORMATTED(text, format);
    if (styled)
        write_string(codes[style]);
    write_string(text);
    if (styled && style != STYLE_PLAIN)
        write_string("\033[m");
}

void output_text(const char *text)
{
    g_autofree char *shown = utf8_printable(text, true);

    write_string(shown);
    if (!g_str_has_suffix(shown, "\n"))
        output_end_line();
}

void output_bytes(const void *bytes, size_t size)
{
    if (!to_terminal || !size) {
        write_out(bytes, size);
        return;
    }

    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
    g_autofree char *shown = utf8_printable(valid, true);

    write_string(shown);
}

void output_note(const char *format, ...)
{
    FORMATTED(text, format);
    output_progress_end();
    fprintf(stderr, "%s\n", text);
}

void output_problem(const char *format, ...)
{
    FORMATTED(text, format);
    output_note("fossick: %s", text);
}

void output_progress(uint64_t done, uint64_t total, const char *format, ...)
{
    static int64_t drawn;

    if (!bar_wanted || (bar_shown && clock_now() - drawn < 100 * MILLISECOND))
        return;

    g_autoptr(GString) bar = g_string_new(NULL);

    FORMATTED(text, format);
    for (uint64_t cell = 0; total && cell < BAR_CELLS; cell++)
        g_string_append(bar, (cell + 1) * total <= done * BAR_CELLS ? "█" : "░");
    /* Wrapping is off meanwhile, or a narrow window would fill with bars. */
    fprintf(stderr, "\r\033[?7l%s%s%s\033[K\033[?7h", bar->str, total ? " " : "", text);
    bar_shown = true;
    drawn = clock_now();
}

void output_progress_end(void)
{
    if (bar_shown)
        fputs("\r\033[K", stderr);
    bar_shown = false;
}
