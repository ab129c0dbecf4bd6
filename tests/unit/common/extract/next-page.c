#include "common/extract/page.h"
#include "common/extract/parts.h"
#include "tests/support/test.h"

#define SITE "https://example.org"
#define PROSE                                                                                      \
    "Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded."
#define NEXT(href) "<link rel=next href='" href "'>"

typedef struct {
    const char *path, *html, *next;
} Case;

static const char *next_page(const Page *page)
{
    const char *next = "";

    FOR_EACH(link, &page->links, items)
        if (link->flags & LINK_NEXT_PAGE) {
            assert_string_equal(next, "");
            next = link->url + strlen(SITE);
        }
    return next;
}

static void assert_next_pages(const Case *cases, size_t count)
{
    for (const Case *c = cases; c < cases + count; c++) {
        g_autofree char *url = g_strconcat(SITE, c->path, NULL);
        g_autoptr(Page) page = page_read(url, "text/html", c->html, strlen(c->html), NULL);

        if (strcmp(next_page(page), c->next ? c->next : "") != 0)
            fail_msg("%s goes on at \"%s\"", c->path, next_page(page));
    }
}

TEST(the_own_url_with_the_next_number_is_the_next_page)
{
    static const Case cases[] = {
        { "/rye", NEXT("?page=2"), "/rye?page=2" },
        { "/rye?utm_source=x", NEXT("/rye?page=2"), "/rye?page=2" },
        { "/rye?page=2", "<a href=?page=1>Back</a><a href=?page=3>On</a>", "/rye?page=3" },
        { "/rye", "<a href=?page=2>3</a>" NEXT("?page=1"), "/rye?page=1" },
        { "/rye", "<a href=?page=1>1</a><a href=?page=2>2</a>", "/rye?page=2" },
        { "/show.php?id=7", NEXT("?id=7&p=2"), "/show.php?id=7&p=2" },
        { "/?p=7", NEXT("/?p=7&page=2"), "/?p=7&page=2" },
        { "/rye/", NEXT("/oats/") "Pages: 1 <a href=2/>2</a> <a href=3/>3</a>", "/rye/2/" },
        { "/rye/2/", NEXT("/rye/3/"), "/rye/3/" },
        { "/rye/5/", "<a href=/rye/>1</a>" NEXT("/rye/6/"), "/rye/6/" },
        { "/news/1234", "<a rel='nofollow next' href=/news/1234/2>On</a>", "/news/1234/2" },
        { "/rye", NEXT("/rye/page/2"), "/rye/page/2" },
        { "/rye/seite-2", NEXT("seite-3"), "/rye/seite-3" },
        { "/rye.html", NEXT("rye-2.html"), "/rye-2.html" },
        { "/rye-2.html", NEXT("rye-3.html"), "/rye-3.html" },
        { "/a/881.html", "<a href=881_2.html>[2]</a>", "/a/881_2.html" },
    };

    assert_next_pages(cases, G_N_ELEMENTS(cases));
}

TEST(the_next_chapter_post_or_comic_is_no_next_page)
{
    static const Case cases[] = {
        { "/intro.html", NEXT("usage.html") },
        { "/chapter-2.html", NEXT("chapter-3.html") },
        { "/book/rye-1.html", NEXT("rye-2.html") },
        { "/?p=2", NEXT("/?p=3") },
        { "/diary/?p=41", NEXT("?p=42") },
        { "/2/", NEXT("/3/") },
        { "/comic/2/", NEXT("/comic/3/") },
        { "/comic?page=8", NEXT("?page=9") },
        { "/cats/2/", "<a href=/cats/1/>First</a>" NEXT("/cats/3/") },
        { "/cats/614/", NEXT("/cats/615/") },
        { "/rye/", NEXT("/rye-2/") },
        { "/rye.html", "<a href=rye-2.html>More about rye</a>" },
        { "/rye", NEXT("?page=3") },
        { "/rye?id=1", NEXT("?id=2&page=2") },
        { "/rye", NEXT("https://example.net/rye?page=2") },
        { "/rye", "<article>" PROSE "</article><div id=comments><a href=?page=2>2</a></div>" },
    };

    assert_next_pages(cases, G_N_ELEMENTS(cases));
}

static void append(GString *body, const char *url, const char *html)
{
    page_body_append(body, url, html, strlen(html));
}

#define TOP(suffix) "<title>Rye" suffix "</title><h1>Rye" suffix "</h1><p>By Ann Baker</p>"

TEST(joined_pages_are_read_as_one)
{
    g_autoptr(GString) body = g_string_new(
        TOP("") "<p>One. " PROSE "<p>Pages: 1 <a href=2/>2</a> <a href=3/>3</a></p><!-- open");

    append(body, SITE "/rye/2/",
           "<meta charset=latin1>" TOP(
               " (2)") "<p>Zw\xf6. " PROSE " <a href=oven>Ovens</a> help."
                       "<ul><li><a href=/rye/>1</a><li>2<li><a href=../3/>3</a></ul>");

    g_autoptr(Page) two = page_read(SITE "/rye/", "text/html", body->str, body->len, NULL);

    append(body, SITE "/rye/3/", TOP(" (3)") "<p>Three. " PROSE " <a href=oven>Stones</a> too.");

    g_autoptr(Page) all = page_read(SITE "/rye/", NULL, body->str, body->len, NULL);
    unsigned ovens = 0;

    assert_string_equal(next_page(two), "/rye/3/");
    assert_string_equal(next_page(all), "");
    assert_string_equal(all->facts.title, "Rye");
    assert_string_equal(all->text, "Rye\nBy Ann Baker\nOne. " PROSE "\nZwö. " PROSE
                                   " Ovens help.\nThree. " PROSE " Stones too.");
    FOR_EACH(link, &all->links, items)
        if (g_str_has_suffix(link->url, "/oven")) {
            assert_string_equal(link->url, ovens++ ? SITE "/rye/3/oven" : SITE "/rye/2/oven");
            assert_true(g_str_has_prefix(all->text + link->offset, link->anchor));
        }
    assert_int_equal(ovens, 2);
}

TEST(a_url_stays_within_its_comment)
{
    g_autoptr(GString) body = g_string_new("<p>" PROSE);

    append(body, SITE "/rye?x=--><b>%41&page=2", "<p>Two.");
    assert_lacks(body->str, "<b>");

    g_autoptr(Page) page = page_read(SITE "/rye", "text/html", body->str, body->len, NULL);

    assert_string_equal(page->text, PROSE "\nTwo.");
}

TEST(the_parts_are_bounded)
{
    g_autoptr(GString) body = g_string_new("<p>" PROSE);

    for (int i = 1; i < PAGE_PARTS_MAX; i++)
        append(body, SITE "/rye?page=2", "<p>More.");

    g_autoptr(Page) page = page_read(SITE "/rye", "text/html", body->str, body->len, NULL);

    assert_non_null(page);
    append(body, SITE "/rye?page=2", "<p>More.");
    assert_fails(page_read(SITE "/rye", "text/html", body->str, body->len, &error),
                 STATUS_TOO_LARGE, "20 pages");
}

TEST(a_damaged_joined_body_is_still_read)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) body = g_string_new("");

        append(body, SITE "/rye/2/", "<a href=../3/>3</a>");
        append(body, SITE "/rye/3/", "");
        body->str[g_rand_int_range(random, 0, (int)body->len)] = "09 %<\xff"[round % 7];
        g_string_erase(body, 0, round % 3);

        g_autoptr(Page) page = page_read(SITE "/rye/", "text/html", body->str, body->len, NULL);

        assert_true(g_utf8_validate(page->text, -1, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_own_url_with_the_next_number_is_the_next_page),
        cmocka_unit_test(the_next_chapter_post_or_comic_is_no_next_page),
        cmocka_unit_test(joined_pages_are_read_as_one),
        cmocka_unit_test(a_url_stays_within_its_comment),
        cmocka_unit_test(the_parts_are_bounded),
        cmocka_unit_test(a_damaged_joined_body_is_still_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
