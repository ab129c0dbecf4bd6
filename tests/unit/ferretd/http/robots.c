#include "ferretd/http/robots.h"

#include "common/base/clock.h"
#include "tests/support/test.h"

static RobotRules *parse(const char *file)
{
    return robots_parse(file, strlen(file), ROBOT_NAME);
}

static bool allows(const char *file, const char *path)
{
    g_autoptr(RobotRules) robots = parse(file);
    g_autofree char *url = g_strconcat("http://a.test", path, NULL);

    return robots_allow(robots, url);
}

#define ALL "User-agent: *\n"

TEST(our_own_groups_replace_the_general_one_and_are_merged)
{
    const char *file = ALL "Disallow: /all\n"
                           "User-agent: other\nUser-agent: FOSSICK/2\nDisallow: /one\n"
                           "User-agent: fossickbot\nDisallow: /other\n"
                           "User-agent: fossick\n\nSitemap: /s.xml\nDisallow: /two\n";

    assert_true(allows(file, "/all"));
    assert_true(allows(file, "/other"));
    assert_false(allows(file, "/one"));
    assert_false(allows(file, "/two"));
    assert_true(allows(ALL "Disallow: /\nUser-agent: Fossick\nDisallow:\n", "/x"));
    assert_true(allows("Disallow: /\n", "/x"));
}

TEST(the_longest_match_wins_and_allow_wins_a_tie)
{
    assert_true(allows(ALL "Disallow: /a\nAllow: /a/b", "/a/b/c"));
    assert_false(allows(ALL "Allow: /a\nDisallow: /a/b", "/a/b/c"));
    assert_true(allows(ALL "Disallow: /a\nAllow: /a", "/a"));
    assert_true(allows(ALL "Disallow: /A", "/a"));
    assert_true(allows(ALL "Disallow: /", "/robots.txt"));
}

TEST(wildcards_and_anchors_cover_the_query_too)
{
    assert_false(allows(ALL "Disallow: /*.pdf$", "/a.pdf/b.pdf"));
    assert_true(allows(ALL "Disallow: /*.pdf$", "/a.pdf?page=2"));
    assert_false(allows(ALL "Disallow: /*?*sort=", "/list?a=1&sort=up"));
    assert_true(allows(ALL "Disallow: /a*ab$", "/ab"));
    assert_false(allows(ALL "Disallow: /a%2Ab%24", "/a*b$"));
    assert_true(allows(ALL "Disallow: /a%2Ab", "/axb"));
}

TEST(escapes_match_however_they_are_spelt)
{
    assert_false(allows(ALL "Disallow: /köln", "/k%c3%b6ln"));
    assert_false(allows(ALL "Disallow: /%7Eme", "/~me/x"));
    assert_false(allows(ALL "Disallow: /private", "/%70rivate"));
    assert_true(allows(ALL "Disallow: /a/b", "/a%2Fb"));
}

TEST(a_file_as_people_save_it_is_obeyed)
{
    assert_false(allows("\xef\xbb\xbfuser-AGENT : * # all\r\n\r\n  disallow\t:/x  # no\r", "/x"));
    assert_false(allows("<html>\nUser-agent *\rDisallow /x", "/x"));
}

TEST(the_delay_and_the_sitemaps_are_read)
{
    g_autoptr(RobotRules) robots = parse("Sitemap: http://a.test/s.xml\n" ALL "Crawl-delay: 1.5\n"
                                         "User-agent: other\nCrawl-delay: 99\n");
    g_autoptr(RobotRules) absurd = parse(ALL "Crawl-delay: 1e99\nCrawl-delay: nan\n");

    assert_int_equal(robots->crawl_delay, 1500 * MILLISECOND);
    assert_int_equal(robots->sitemaps->len, 1);
    assert_string_equal(robots->sitemaps->pdata[0], "http://a.test/s.xml");
    assert_int_equal(absurd->crawl_delay, DAY);
}

static RobotTags tags_of(const char *value)
{
    RobotTags tags = { 0 };

    robots_read_tag(&tags, value);
    return tags;
}

TEST(a_robots_header_counts_unless_it_is_for_another)
{
    assert_true(tags_of("max-snippet: 5, NoIndex").noindex);
    assert_true(tags_of("none").nofollow);
    assert_true(tags_of("fossick: nofollow").nofollow);
    assert_false(tags_of("otherbot: noindex, nofollow").nofollow);
    assert_false(tags_of("max-image-preview:none").noindex);
}

static char *random_text(GRand *chance, const char *letters)
{
    GString *text = g_string_new("/");

    for (int i = g_rand_int_range(chance, 0, 7); i > 0; i--)
        g_string_append_c(text, letters[g_rand_int_range(chance, 0, (int)strlen(letters))]);
    return g_string_free(text, FALSE);
}

TEST(patterns_match_as_globs_do)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (int round = 0; round < 5000; round++) {
        bool anchored = g_rand_boolean(chance);
        g_autofree char *pattern = random_text(chance, "ab*");
        g_autofree char *path = random_text(chance, "ab");
        g_autofree char *file = g_strconcat(ALL "Disallow: ", pattern, anchored ? "$" : "", NULL);
        g_autofree char *glob = g_strconcat(pattern, anchored ? "" : "*", NULL);

        assert_int_equal(allows(file, path), !g_pattern_match_simple(glob, path));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_groups_replace_the_general_one_and_are_merged),
        cmocka_unit_test(the_longest_match_wins_and_allow_wins_a_tie),
        cmocka_unit_test(wildcards_and_anchors_cover_the_query_too),
        cmocka_unit_test(escapes_match_however_they_are_spelt),
        cmocka_unit_test(a_file_as_people_save_it_is_obeyed),
        cmocka_unit_test(the_delay_and_the_sitemaps_are_read),
        cmocka_unit_test(a_robots_header_counts_unless_it_is_for_another),
        cmocka_unit_test(patterns_match_as_globs_do),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
