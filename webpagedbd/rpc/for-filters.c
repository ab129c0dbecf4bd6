/* The procedures of crawl.x that filters call. */

#include "webpagedbd/crawl/finds.h"
#include "webpagedbd/index/indexes.h"
#include "webpagedbd/rpc/access.h"
#include "webpagedbd/store/crawl/trail.h"
#include "webpagedbd/store/fencing.h"

RPC_HANDLER(crawl_shares, Nothing, ShareList)
{
    g_autoptr(Db) db = db_get(error);

    return db && approved_shares(db, reply, error);
}

RPC_HANDLER(crawl_approved, ApprovedArgs, ApprovedList)
{
    g_autoptr(Db) db = db_get(error);

    if (!db || !approved_pages(db, args, reply, error))
        return false;

    u_int count = LEN(reply, pages);
    g_autofree uint64_t *sketches = g_new(uint64_t, count);
    g_autofree Id *twins = g_new0(Id, count);

    for (u_int i = 0; i < count; i++)
        sketches[i] = VAL(reply, pages)[i].page.facts.sketch;
    if (count > 0 && !indexes_twins(db, args->space, sketches, count, twins, error))
        return false;
    for (u_int i = 0; i < count; i++)
        VAL(reply, pages)[i].twin = twins[i];
    return true;
}

RPC_HANDLER(crawl_judge, JudgeArgs, Done)
{
    g_auto(Scope) scope = { db_begin(error), args->space };

    return scope.db && fencing_require(scope.db, VAL(args, leases), LEN(args, leases), error) &&
           space_begin_change(scope.db, scope.space, &scope.change, error) &&
           finds_judge(&scope, args, error) && access_commit(&scope, error);
}
