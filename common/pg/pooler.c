#include "common/pg/pooler.h"

/* A pooler lends the process that was freed last, or each in turn. Either shows in one round,
 * unless its other clients happen to hide it. */
enum { ROUNDS = 16 };

bool pooler_check(PoolerAsk *ask, void *first, void *second, GError **error)
{
    void *const sessions[] = { first, second };
    int64_t known[] = { 0, 0 };

    for (int i = 0; i < 2 * ROUNDS; i++) {
        int own = i % 2, other = 1 - own;
        int64_t process = ask(sessions[own], "SELECT pg_backend_pid()", error);

        if (process < 0)
            return false;
        if (process == known[other] || (known[own] && process != known[own]))
            return fail(error, STATUS_INVALID,
                        _("the setting `database` names a pooler in transaction or statement "
                          "mode, which keeps no session; use pool_mode = session, or name "
                          "PostgreSQL itself"));
        known[own] = process;
    }
    return true;
}
