/*
 * A CLIENT for rpcgen's stubs, with a deadline for the whole call. It connects on first
 * use, moves on to the next address after a failure, and repeats the call there.
 * It belongs to one thread at a time.
 */
#pragma once

#include "common/rpc/address.h"
#include "common/rpc/tls.h"

typedef struct {
    const char *name;      /* of the service, for messages */
    const char *addresses; /* as addresses_resolve reads them */
    uint16_t port;         /* where an address gives none */
    uint32_t program;
    const Tls *tls;   /* for TCP; NULL speaks plain text, and only to loopback */
    int64_t timeout;  /* for one attempt */
    int64_t patience; /* how long to keep trying while the service or its database is away */
    /* Over TCP: after this much silence the server is pinged, and left if it does not answer
     * within as long again. So a frozen host costs seconds, yet a slow call may go on. 0: never. */
    int64_t suspicion;
    bool takes_codes; /* replies hold problems as codes, in place of English sentences */
} RpcTarget;

typedef struct RpcClient RpcClient;

RpcClient *rpc_client_new(const RpcTarget *target);
void rpc_client_free(RpcClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpcClient, rpc_client_free)

/* What later calls carry: a token; from a trusted caller also "space:ID" or "user:NAME"; or NULL.
 */
void rpc_client_act_as(RpcClient *client, const char *credential);

CLIENT *rpc_client_handle(RpcClient *client);
bool rpc_client_outcome(RpcClient *client, enum clnt_stat result, const Status *status,
                        GError **error);

/*
 * g_auto(NodeReply) reply = { 0 };
 * if (!rpc_call(client, doc_get_1, &ref, &reply, error)) ...
 *
 * False where the call failed or its status is not STATUS_OK. The reply must be zeroed before,
 * and cleared after, either way. The arguments are only read, so they may borrow their parts.
 */
#define rpc_call(client, stub, args, reply, error)                                                 \
    rpc_client_outcome(client, stub(args, reply, rpc_client_handle(client)), &(reply)->status,     \
                       error)
