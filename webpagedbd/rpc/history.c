/* The procedures of document.x that read the archive and its versions. */

#include "webpagedbd/rpc/access.h"
#include "webpagedbd/store/snapshots.h"
#include "webpagedbd/store/versions.h"

RPC_HANDLER(doc_body, VersionRef, BodyReply)
{
    g_auto(Scope) scope = { 0 };
    uint64_t snapshot;

    return access_read(&scope, caller, error) &&
           versions_find(scope.db, scope.space, args, &snapshot, &reply->body.fetched, error) &&
           snapshot_body(scope.db, snapshot, reply, error);
}

RPC_HANDLER(doc_text, VersionRef, TextReply)
{
    g_auto(Scope) scope = { 0 };
    uint64_t snapshot;

    if (!access_read(&scope, caller, error) ||
        !versions_find(scope.db, scope.space, args, &snapshot, &(Instant){ 0 }, error))
        return false;

    g_autoptr(Page) page = snapshot_page(scope.db, snapshot, PART_TEXT, error);

    if (page)
        reply->text = g_steal_pointer(&page->text);
    return page != NULL;
}

RPC_HANDLER(doc_versions, HistoryArgs, VersionList)
{
    g_auto(Scope) scope = { 0 };

    return access_read(&scope, caller, error) &&
           versions_list(scope.db, scope.space, args, reply, error);
}

RPC_HANDLER(doc_trim_versions, HistoryArgs, Done)
{
    g_auto(Scope) scope = { 0 };

    return access_write(&scope, caller, error) &&
           versions_trim(scope.db, scope.space, args, error) && access_commit(&scope, error);
}
