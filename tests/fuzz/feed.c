#include "common/feed/feed.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *url = size % 2 ? "http://example.org/feed" : NULL;
    g_autoptr(FeedDocument) feed = feed_read(url, NULL, (const char *)data, size, NULL);

    if (!feed)
        return 0;

    g_autoptr(GBytes) wire = xdr_to_bytes(XDR_CODEC(FeedDocument), feed);

    REQUIRE(wire && g_utf8_validate(feed->title, -1, NULL));
    FOR_EACH(item, feed, items)
        REQUIRE(g_utf8_validate(item->title, -1, NULL) && g_utf8_validate(item->summary, -1, NULL));
    return 0;
}
