#include "common/page/packed.h"

#include "common/base/compress.h"
#include "common/base/utf8-span.h"

void page_pack_links(const Links *links, PackedPage *packed)
{
    g_autoptr(GBytes) bytes = xdr_to_bytes(XDR_CODEC(Links), links);
    size_t size = 0;

    g_clear_pointer(&VAL(packed, links), g_free);
    if (bytes)
        VAL(packed, links) =
            compress_bytes("", g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &size);
    LEN(packed, links) = size;
}

void page_pack(const Page *page, PackedPage *packed)
{
    size_t size;

    XDR_COPY(PageFacts, &packed->facts, &page->facts);
    VAL(packed, text) = compress_prose(page->text, page->text ? strlen(page->text) : 0, &size);
    LEN(packed, text) = size;
    SET(packed, words, g_memdup2(VAL(page, words), LEN(page, words)), LEN(page, words));
    page_pack_links(&page->links, packed);
}

/* A part that is not asked for is empty. */
#define UNPACK(packed, part, asked, size, error)                                                   \
    decompress_bytes("", VAL(packed, part), (asked) ? LEN(packed, part) : 0, PAGE_PART_MAX, size,  \
                     error)

static bool unpack_parts(Page *page, const PackedPage *packed, unsigned parts, GError **error)
{
    size_t text_size, links_size;

    if (!(page->text = UNPACK(packed, text, parts & PART_TEXT, &text_size, error)))
        return false;
    if (parts & PART_WORDS)
        SET(page, words, g_memdup2(VAL(packed, words), LEN(packed, words)), LEN(packed, words));

    g_autofree char *links = UNPACK(packed, links, parts & PART_LINKS, &links_size, error);

    if (!links)
        return false;
    if (utf8_span(page->text, text_size) < text_size ||
        (links_size > 0 && !xdr_from_bytes(XDR_CODEC(Links), &page->links, links, links_size)))
        return fail(error, STATUS_INVALID, _("a stored page is damaged"));
    return true;
}

Page *page_unpack(const PackedPage *packed, unsigned parts, GError **error)
{
    g_autoptr(Page) page = g_new0(Page, 1);

    XDR_COPY(PageFacts, &page->facts, &packed->facts);
    page->refresh = g_strdup("");
    return unpack_parts(page, packed, parts, error) ? g_steal_pointer(&page) : NULL;
}
