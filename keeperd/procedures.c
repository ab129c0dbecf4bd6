/* The procedures of keeper.x. */
#include "common/base/clock.h"
#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "common/base/utf8.h"
#include "common/rpc/server.h"
#include "keeperd/store.h"

#define DURATION_MAX_MS (100 * 366 * DAY / MILLISECOND)
#define POLL_MIN_MS 10

METRIC(keeper_wins_total, "Grabs that won their unit.");
METRIC(keeper_losses_total, "Grabs that lost their unit.");
METRIC(keeper_stale_total, "Renewals, releases and completions refused for a stale token.");
METRIC(keeper_pollers, "Losers that wait for a winner.");

RPC_HANDLER(keeper_grab, GrabArgs, UnitList)
{
    if (!*args->key || !*args->claimant || args->lease_ms == 0)
        return fail(error, STATUS_INVALID, "a grab needs a key, a claimant and a lease's length");
    if (!store_grab(args, reply, error))
        return false;
    FOR_EACH(unit, reply, units)
        (unit->token ? &keeper_wins_total : &keeper_losses_total)->value++;
    reply->pollers = (unsigned)keeper_pollers.value;
    return true;
}

static bool change(LeaseChange kind, const LeaseArgs *args, LeaseReply *reply, GError **error)
{
    if (args->ms > DURATION_MAX_MS)
        return fail(error, STATUS_INVALID, "a lease lasts at most a hundred years");
    if (!store_change(kind, args, reply, error))
        return false;
    keeper_stale_total.value += LEN(reply, stale);
    return true;
}

RPC_HANDLER(keeper_renew, LeaseArgs, LeaseReply)
{
    if (args->ms == 0)
        return fail(error, STATUS_INVALID, "a renewal needs the lease's new length");
    return change(LEASE_RENEW, args, reply, error);
}

RPC_HANDLER(keeper_release, LeaseArgs, LeaseReply)
{
    return change(LEASE_RELEASE, args, reply, error);
}

RPC_HANDLER(keeper_complete, LeaseArgs, LeaseReply)
{
    return change(LEASE_COMPLETE, args, reply, error);
}

/* No database connection is held between two looks. */
static bool poll_unit(const Caller *caller, const WaitArgs *args, Unit *unit, GError **error)
{
    int64_t poll_ms = args->poll_ms ? MAX(args->poll_ms, POLL_MIN_MS) : settings.keeper_poll_ms;
    int64_t deadline = args->limit_ms ? clock_now() + args->limit_ms * MILLISECOND : INT64_MAX;

    while (store_look(args->key, args->instance, unit, error)) {
        int64_t left = deadline - clock_now();

        if (is_empty(unit->winner) || unit->complete)
            return true;
        if (left <= 0)
            return fail(error, STATUS_TIMED_OUT, "%s has not finished in time", unit->winner);
        if (!rpc_caller_stays(caller, MIN(poll_ms * MILLISECOND, left)))
            return fail(error, STATUS_UNAVAILABLE, "the keeper is stopping");
        Unit_clear(unit);
    }
    return false;
}

RPC_HANDLER(keeper_wait, WaitArgs, WaitReply)
{
    keeper_pollers.value++;

    bool settled = poll_unit(caller, args, &reply->unit, error);

    keeper_pollers.value--;
    return settled;
}

RPC_HANDLER(keeper_list, UnitsArgs, UnitList)
{
    reply->pollers = (unsigned)keeper_pollers.value;
    return store_list(args, reply, error);
}
