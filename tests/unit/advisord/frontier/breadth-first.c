/* Crawls of endless and of long sites, which a function serves. */

#include "advisord/frontier/breadth-first.h"

#include "common/extract/page.h"
#include "common/url/url.h"
#include "tests/support/essays.h"
#include "tests/support/test.h"

enum { ENDLESS = 4000 };

typedef char *(*Yield)(const char *path, unsigned number);

static void visit(BreadthFirst *crawl, Yield site, Step step, const char *url)
{
    const char *path = strchr(url + strlen("http://"), '/');
    const char *digits = path + strcspn(path, "0123456789");
    g_autofree char *html = site(path, (unsigned)g_ascii_strtoull(digits, NULL, 10));
    g_autoptr(Page) page = page_read(url, "text/html", html, strlen(html), NULL);

    step.key = url_key(url);
    page_pack(page, &step.page);
    assert_ok(breadth_first_see_step(crawl, &step, &error));
    Step_clear(&step);
}

/* Gives the number of fetches. */
static unsigned crawl(Yield site, char *start)
{
    g_autoptr(BreadthFirst) crawl = breadth_first_new(true, 100000);
    Placement filed = { 7 };
    unsigned count = 1;

    breadth_first_see_bookmark(crawl, &(Node){ .url = start, .placements = { 1, &filed } });
    visit(crawl, site, (Step){ .snapshot = count }, start);
    while (breadth_first_waiting(crawl) && count < ENDLESS) {
        ReleaseArgs next = { 0 };

        breadth_first_peek(crawl, 1, &next);

        g_autofree char *url = g_strdup(VAL(&next, links)->url);
        Step step = { .purpose = FOR_DISCOVERY,
                      .cluster = VAL(&next, links)->cluster,
                      .seed = url_key(VAL(&next, links)->seed),
                      .snapshot = ++count };

        assert_int_equal(step.cluster, 7);
        breadth_first_advance(crawl, 1);
        visit(crawl, site, step, url);
    }
    return count;
}

static char *growing_path(G_GNUC_UNUSED const char *path, G_GNUC_UNUSED unsigned number)
{
    return essay_html(BREAD, 1, "<a href='www.example.net/p/'>more</a>", "");
}

TEST(a_relative_link_on_every_path_ends)
{
    assert_in_range(crawl(growing_path, "http://a.test/"), 2, 4);
}

static char *calendar(G_GNUC_UNUSED const char *path, unsigned year)
{
    return g_strdup_printf(
        "<title>Events in %u</title><h1>Events in %u</h1><p>Nothing has been "
        "planned for %u so far. Do come back later.</p><a href='?year=%u'>next"
        "</a> <a href='?year=%u'>back</a> <a href='?year=%u&month=1'>January</a>",
        year, year, year, year + 1, year - 1, year);
}

TEST(a_calendar_ends)
{
    assert_in_range(crawl(calendar, "http://a.test/events?year=2020"), 5, 80);
}

static char *babble(G_GNUC_UNUSED const char *path, unsigned number)
{
    g_autofree char *next = g_strdup_printf("<a href='/story/%u'>next</a>", number + 1);

    return essay_html(number % SUBJECT_COUNT, number, next, "");
}

TEST(so_does_a_chain_of_pages_that_all_differ)
{
    assert_in_range(crawl(babble, "http://a.test/story/1"), 1000, 1100);
}

/* 1,100 pages of a list, each known only from the last, with two articles each. */
static char *long_blog(const char *path, unsigned number)
{
    if (g_str_has_prefix(path, "/post"))
        return essay_html(number % SUBJECT_COUNT, number, "<a href='http://b.test/'>away</a>", "");
    return g_strdup_printf("<a href=/post/%u>One</a> <a href=/post/%u>Two</a> "
                           "<a href=/page/%u>Older</a> <a href=/logo.png>Logo</a>",
                           2 * number, 2 * number + 1, MAX(MIN(number + 1, 1100), 2));
}

TEST(pagination_that_leads_to_articles_is_followed_to_its_end)
{
    assert_int_equal(crawl(long_blog, "http://a.test/page/1"), 3300);
}

static char *release_notes(const char *path, G_GNUC_UNUSED unsigned number)
{
    GString *html = g_string_new("<p>Some faults have been mended.</p>");

    for (unsigned i = 0; strcmp(path, "/") == 0 && i < 300; i++)
        g_string_append_printf(html, "<a href=/release-%u.html>%u</a> ", i, i);
    return g_string_free(html, FALSE);
}

TEST(dull_pages_that_a_table_of_contents_lists_are_all_fetched)
{
    assert_int_equal(crawl(release_notes, "http://a.test/"), 301);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_relative_link_on_every_path_ends),
        cmocka_unit_test(a_calendar_ends),
        cmocka_unit_test(so_does_a_chain_of_pages_that_all_differ),
        cmocka_unit_test(pagination_that_leads_to_articles_is_followed_to_its_end),
        cmocka_unit_test(dull_pages_that_a_table_of_contents_lists_are_all_fetched),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
