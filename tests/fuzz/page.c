#include "common/extract/page.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Poppler is not ours, and a child for each input would take all the time. */
    if (size > 0 && data[0] == '%')
        return 0;

    const char *type = size % 8 ? "text/html" : NULL;
    g_autoptr(Page) page =
        page_read("http://example.org/a/b", type, (const char *)data, size, NULL);
    g_auto(PackedPage) packed = { 0 };

    if (!page)
        return 0;
    page_pack(page, &packed);

    g_autoptr(GBytes) wire = xdr_to_bytes(XDR_CODEC(Page), page);
    g_autoptr(Page) copy = page_unpack(&packed, PART_TEXT | PART_WORDS | PART_LINKS, NULL);

    REQUIRE(wire && copy);
    REQUIRE(g_utf8_validate(page->facts.title, -1, NULL));
    REQUIRE(g_utf8_validate(page->facts.description, -1, NULL));
    FOR_EACH(link, &page->links, items) {
        REQUIRE(link->offset <= strlen(page->text));
        REQUIRE(g_utf8_validate(link->anchor, -1, NULL));
    }
    return 0;
}
