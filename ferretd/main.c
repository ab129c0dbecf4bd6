/* ferretd fetches the links of the sites that it wins, reads each page once, and stores it. */
#include "common/daemon/daemon.h"
#include "ferretd/ferret.h"
#include "proto/ferret-owned.h"

RPC_DISPATCHER(ferret_program);

static Ferret *ferret;

static bool start(G_GNUC_UNUSED GError **error)
{
    ferret = ferret_start();
    return true;
}

static void wake(void)
{
    ferret_wake(ferret);
}

static void stop(void)
{
    ferret_stop(ferret);
}

int main(int argc, char **argv)
{
    static const RpcProgram programs[] = { { FERRET_PROGRAM, ferret_program_1 }, { 0 } };
    static const Daemon ferretd = {
        .name = "ferretd", .programs = programs, .start = start, .wake = wake, .stop = stop
    };

    return daemon_run(&ferretd, argc, argv);
}
