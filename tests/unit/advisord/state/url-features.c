#include "advisord/state/url-features.h"

#include "tests/support/test.h"

static bool follows(char *url, unsigned flags)
{
    return link_is_followable(&(Link){ url, "", 0, flags });
}

TEST(ordinary_links_are_followed)
{
    static char *const urls[] = {
        "http://a.test/",
        "http://a.test/paper.pdf",
        "http://a.test/git/git/git.html",
        "http://a.test/1/1/1/",
        "http://a.test/wiki/Node.js",
        "http://a.test/v1.zip/notes",
        "http://a.test/view?file=a.png",
        "http://a.zip/",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++)
        if (!follows(urls[i], LINK_NAVIGATION))
            fail_msg("%s is not followed", urls[i]);
    assert_true(follows("http://a.test/sitemap.xml.gz", LINK_SITEMAP));
}

TEST(binaries_hazards_and_paths_that_repeat_are_not)
{
    static char *const urls[] = {
        "http://a.test/photo.JPG",
        "http://a.test/a.tar.gz?mirror=1",
        "http://a.test/logout",
        "http://a.test/www.a.test/p/www.a.test/p/www.a.test/p/",
        "http://a.test/?lang=en&lang=en&lang=en",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++)
        if (follows(urls[i], 0))
            fail_msg("%s is followed", urls[i]);
    assert_false(follows("http://a.test/", LINK_NOFOLLOW));
}

TEST(listings_and_chores_are_told_from_articles)
{
    static const struct {
        const char *url;
        UrlKind url_kind;
    } cases[] = {
        { "http://a.test/2024/05/rye-bread/", URL_PLAIN },
        { "http://a.test/usr/share/doc/intro.html", URL_PLAIN },
        { "http://a.test/archives/2024/05/rye.html", URL_PLAIN },
        { "http://a.test/?p=12", URL_PLAIN },
        { "http://a.test/", URL_LISTING },
        { "http://a.test/2024/05/", URL_LISTING },
        { "http://a.test/tag/rye/", URL_LISTING },
        { "http://a.test/blog/page/2", URL_LISTING },
        { "http://a.test/blog?paged=2", URL_LISTING },
        { "http://a.test/wp-login.php", URL_UTILITY },
        { "http://a.test/rye?share=mail", URL_UTILITY },
        { "http://a.test/Impressum/", URL_UTILITY },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (url_kind(cases[i].url) != cases[i].url_kind)
            fail_msg("%s is taken for %d", cases[i].url, url_kind(cases[i].url));
}

TEST(a_urls_topic_has_its_words_without_its_codes)
{
    g_autofree char *topic = url_topic("http://host.test/blog/a1f9/K%C3%B6lner-brot-2.html?q=rye");

    assert_contains(topic, "Kölner-brot");
    assert_contains(topic, "rye");
    assert_lacks(topic, "a1f9");
    assert_lacks(topic, "html");
    assert_lacks(topic, "host");
}

TEST(patterns_ignore_numbers_and_values)
{
    assert_true(url_pattern("http://a.test/c?year=1") == url_pattern("http://a.test/c?year=next"));
    assert_true(url_pattern("http://a.test/s/9f3a/x") == url_pattern("http://a.test/s/77/x"));
    assert_false(url_pattern("http://a.test/s/1/x") == url_pattern("http://a.test/s/1/y"));
    assert_true(url_pattern("http://a1.test/plain") == 0);
}

TEST(any_path_is_safe_to_read)
{
    static const char letters[] = "//??&&==..%%41a-#";
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (int i = 0; i < 5000; i++) {
        g_autoptr(GString) url = g_string_new("http://a.test/");

        for (int length = g_rand_int_range(dice, 0, 150); length > 0; length--)
            g_string_append_c(url, letters[g_rand_int_range(dice, 0, sizeof letters - 1)]);

        g_autofree char *topic = url_topic(url->str);

        assert_true(g_utf8_validate(topic, -1, NULL));
        assert_true(url_section(url->str) != url_section("http://b.test/"));
        follows(url->str, 0);
        url_pattern(url->str);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_links_are_followed),
        cmocka_unit_test(binaries_hazards_and_paths_that_repeat_are_not),
        cmocka_unit_test(listings_and_chores_are_told_from_articles),
        cmocka_unit_test(a_urls_topic_has_its_words_without_its_codes),
        cmocka_unit_test(patterns_ignore_numbers_and_values),
        cmocka_unit_test(any_path_is_safe_to_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
