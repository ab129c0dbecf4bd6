#include "webpagedbd/reader.h"

#include "common/daemon/peers.h"

bool reader_read(BodyToRead *bodies, size_t count, ReadReply *read, GError **error)
{
    while (LEN(read, results) < count) {
        ReadArgs args;
        g_auto(ReadReply) reply = { 0 };

        SET(&args, bodies, bodies + LEN(read, results), count - LEN(read, results));
        if (!rpc_call(peer_ferret(), ferret_read_1, &args, &reply, error))
            return false;
        FOR_EACH(result, &reply, results) {
            *APPEND(read, results) = *result;
            *result = (ReadResult){ 0 };
        }
    }
    return true;
}
