#include "ferretd/pipeline/membership.h"

#include "common/base/clock.h"
#include "common/base/settings.h"
#include "common/daemon/daemon.h"
#include "proto/keeper-owned.h"

/* It sorts after the other keys, so the keeper's list holds little else. */
static const char key[] = "working-ferret";

#define COUNT_LIFETIME (500 * MILLISECOND)

void membership_init(Membership *membership)
{
    *membership = (Membership){ .leases = leases_new(key), .size = 1 };
}

void membership_clear(Membership *membership)
{
    g_clear_pointer(&membership->leases, leases_free);
}

static bool count(Membership *membership, GError **error)
{
    UnitsArgs args = { .after_key = (char *)key };
    g_auto(UnitList) list = { 0 };
    Instant now = 0; /* or a little earlier, on the database's clock: the latest renewal */

    if (!rpc_call(peer_keeper(), keeper_list_1, &args, &list, error))
        return false;
    FOR_EACH(unit, &list, units)
        if (g_str_equal(unit->key, key) && g_str_equal(unit->instance, daemon_identity()))
            now = unit->expires - settings.lease_ms * MILLISECOND;
    membership->size = 0;
    FOR_EACH(unit, &list, units)
        membership->size += g_str_equal(unit->key, key) && unit->expires > now;
    membership->size = MAX(membership->size, 1);
    membership->counted = clock_now();
    return true;
}

bool membership_join(Membership *membership, GError **error)
{
    const char *name = daemon_identity();

    if (leases_deadline(membership->leases, membership->token) == 0)
        return leases_grab(membership->leases, &name, 1, &membership->token, error) &&
               count(membership, error);
    return clock_now() < membership->counted + COUNT_LIFETIME || count(membership, error);
}

bool membership_leave(Membership *membership, GError **error)
{
    uint64_t token = membership->token;

    membership->token = 0;
    return !token || leases_release(membership->leases, &token, 1, error);
}
