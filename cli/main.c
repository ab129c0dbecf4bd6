#include "cli/dispatch.h"
#include "cli/output.h"

#include <signal.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    /* A caller may have left it ignored, which would lose every child's exit status. */
    signal(SIGCHLD, SIG_DFL);
    language_start();
    output_start();

    int status = dispatch(argv + 1);

    output_flush();
    return status;
}
