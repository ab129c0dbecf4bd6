/* Poppler has had many faults, so it runs in a child, with limits and with no environment. */
#include "common/extract/build.h"
#include "common/extract/outline/read.h"
#include "common/html/charset.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PDF_SECONDS = 20, PDF_MEMORY = 1 << 30 };

/* Between fork and exec. The alarm outlasts the exec, and ends a child that only waits. */
static void limit_child(G_GNUC_UNUSED void *unused)
{
    sigset_t none;

    setrlimit(RLIMIT_AS, &(struct rlimit){ PDF_MEMORY, PDF_MEMORY });
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ PAGE_TEXT_MAX, PAGE_TEXT_MAX });
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    alarm(PDF_SECONDS);
}

static bool run_pdftotext(int input, int output, GError **error)
{
    const char *arguments[] = { "pdftotext", "-q",         "-htmlmeta", "-enc",
                                "UTF-8",     "/dev/stdin", "-",         NULL };
    char *environment[] = { NULL };
    g_autoptr(GError) problem = NULL;
    GPid child;
    int status = 0;

    if (!g_spawn_async_with_fds(NULL, (char **)arguments, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                limit_child, NULL, &child, input, output, -1, &problem))
        return fail(error, STATUS_FAILED, _("cannot read a PDF: %s; install poppler-utils"),
                    problem->message);
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return fail_errno(error, _("cannot wait for pdftotext"));
    if (WIFSIGNALED(status))
        return fail(error, STATUS_TOO_LARGE, _("the PDF takes too much time or memory to read"));
    if (WEXITSTATUS(status) != 0)
        return fail(error, STATUS_INVALID, _("the PDF is damaged or needs a password"));
    return true;
}

static GMappedFile *convert(const char *body, size_t size, GError **error)
{
    int input = memfd_create("pdf", MFD_CLOEXEC), output = memfd_create("text", MFD_CLOEXEC);
    GMappedFile *result = NULL;

    if (input < 0 || output < 0 || write(input, body, size) != (ssize_t)size)
        error_set_errno(error, _("cannot hand the PDF to pdftotext"));
    else if (run_pdftotext(input, output, error))
        result = g_mapped_file_new_from_fd(output, FALSE, error);
    close(input);
    close(output);
    return result;
}

bool page_read_pdf(Page *page, const char *body, size_t size, GError **error)
{
    g_autoptr(GMappedFile) output = convert(body, size, error);

    if (!output)
        return false;

    /* The title is escaped HTML; the text, between <pre> and the last </pre>, is not. */
    g_autofree char *html = bytes_to_utf8(g_mapped_file_get_contents(output),
                                          g_mapped_file_get_length(output), "charset=utf-8", NULL);
    char *start = strstr(html, "<pre>"), *end = g_strrstr(html, "</pre>");
    char *title = strstr(html, "<title>"), *title_end = strstr(html, "</title>");

    if (!start || end < start)
        return fail(error, STATUS_INVALID, _("the PDF is damaged or needs a password"));
    if (title && title < title_end && title_end < start) {
        *title_end = '\0';
        page_set(&page->facts.title, html_to_line(title + strlen("<title>"), PAGE_TITLE_MAX));
    }
    start += strlen("<pre>");
    page_read_plain(page, start, end - start);
    return true;
}
