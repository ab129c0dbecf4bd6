/* filterd gives approved pages the strict test, and files those that pass. */
#include "common/daemon/daemon.h"
#include "filterd/filter.h"
#include "proto/filter-owned.h"

RPC_DISPATCHER(filter_program);

int main(int argc, char **argv)
{
    static const RpcProgram programs[] = { { FILTER_PROGRAM, filter_program_1 }, { 0 } };
    static const Daemon filterd = { "filterd", programs, filter_start, filter_wake, filter_stop };

    return daemon_run(&filterd, argc, argv);
}
