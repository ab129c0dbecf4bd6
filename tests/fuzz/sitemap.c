#include "common/extract/sitemap.h"
#include "common/url/url.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Page) page = sitemap_read("http://example.org/", (const char *)data, size, NULL);

    if (page)
        FOR_EACH(link, &page->links, items)
            REQUIRE(url_is_web(link->url) && link->anchor);
    return 0;
}
