#include "common/extract/sitemap.h"

#include "common/extract/page.h"
#include "tests/support/test.h"

#define ZLIB_CONST
#include <zlib.h>

#define URLSET                                                                                     \
    "<?xml version='1.0'?><urlset><url><loc> http://a.example/1?a&amp;b </loc><image:image>"       \
    "<image:loc>http://a.example/i.png</image:loc></image:image></url>"                            \
    "<url><loc><![CDATA[http://a.example/2]]></loc></url></urlset>"

static void assert_two_links(Page *owned, unsigned flags)
{
    g_autoptr(Page) page = owned;

    assert_int_equal(page->facts.kind, PAGE_SITEMAP);
    assert_int_equal(LEN(&page->links, items), 2);
    assert_string_equal(VAL(&page->links, items)[0].url, "http://a.example/1?a&b");
    assert_int_equal(VAL(&page->links, items)[1].flags, flags);
}

static Page *read_string(const char *body, GError **error)
{
    return sitemap_read("http://a.example/sitemap.xml", body, strlen(body), error);
}

static Page *read_gzipped(const char *body, GError **error)
{
    size_t size = strlen(body), room = size / 100 + 1000;
    g_autofree char *packed = g_malloc(room);
    z_stream stream = { (const Bytef *)body, size, .next_out = (Bytef *)packed, .avail_out = room };

    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return sitemap_read(NULL, packed, stream.total_out, error);
}

TEST(each_form_gives_its_links)
{
    assert_two_links(read_string(URLSET, NULL), 0);
    assert_two_links(read_gzipped(URLSET, NULL), 0);
    assert_two_links(page_read(NULL, "text/xml", URLSET, strlen(URLSET), NULL), 0);
    assert_two_links(
        read_string("http://a.example/1?a&b\r\n\r\nnonsense\nhttp://a.example/2", NULL), 0);
    assert_two_links(read_string("<sitemapindex><sitemap><loc>/1?a&b</loc></sitemap>"
                                 "<sitemap><loc>/2</loc></sitemap></sitemapindex>",
                                 NULL),
                     LINK_SITEMAP);
}

TEST(a_page_or_a_bomb_is_refused)
{
    g_autofree char *huge = g_strnfill(SITEMAP_SIZE_MAX + 1, ' ');

    assert_fails(read_string("<html>\nhttp://a.example/\n", &error), STATUS_INVALID,
                 "not a sitemap");
    assert_fails(read_gzipped(huge, &error), STATUS_TOO_LARGE, "50 MB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_gives_its_links),
        cmocka_unit_test(a_page_or_a_bomb_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
