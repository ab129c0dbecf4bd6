/*
 * A ferret reads the bodies that it has not fetched itself: uploads, and stored copies that an
 * older reader has read. It stores nothing. For operators and the other daemons.
 */

%#include "document.h"
%#include "page.h"

/* Compression adds a little to a body that has nothing to spare. */
const PACKED_BODY_MAX = 34603008;

struct BodyToRead {
    Url url; /* where it came from; its links are resolved against that */
    Body body;
};

struct ReadArgs {
    BodyToRead bodies<BATCH_MAX>;
};

/* A body in the form in which it is stored. */
struct ReadResult {
    Status status; /* STATUS_INVALID for what is no page, STATUS_TOO_LARGE past a limit */
    PackedPage page;
    Key body_key;
    opaque body<PACKED_BODY_MAX>; /* compressed, with the page's text as zstd's prefix */
    Instant fetched;              /* as the Body has it */
};

/* In order. The list ends early once it has 16 MB, or has taken some seconds; ask again for the rest. */
struct ReadReply {
    Status status;
    ReadResult results<BATCH_MAX>;
};

program FERRET_PROGRAM {
    version FERRET_V1 {
        ReadReply FERRET_READ(ReadArgs) = 1;
    } = 1;
} = 0x2f055104;
