#include "cli/language.h"

#include "common/base/problem.h"

#include <libintl.h>
#include <locale.h>

void language_start(void)
{
    /* The catalogues lie beside the program's own folder, so that any prefix works. */
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *catalogues = g_canonicalize_filename("../../share/locale", program);

    setlocale(LC_MESSAGES, "");
    setlocale(LC_CTYPE, "C.UTF-8");
    bindtextdomain("fossick", catalogues);
    bind_textdomain_codeset("fossick", "UTF-8");
    textdomain("fossick");
}

const char *problem_text(const char *problem)
{
    static char *last;

    g_free(last);
    last = problem_adopt(problem);
    return last;
}
