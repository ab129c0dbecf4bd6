#include "common/feed/feed.h"

#include "common/base/clock.h"
#include "common/base/date.h"
#include "tests/support/test.h"

#define RSS(items) "<?xml version='1.0'?><rss><channel><title>Rye</title>" items "</channel></rss>"
#define ATOM(entries)                                                                              \
    "<feed xmlns='http://www.w3.org/2005/Atom'><title>Rye</title>" entries "</feed>"

/* `expected` has "title|url|summary;" for each item. */
static void assert_items(const char *body, const char *expected)
{
    g_autoptr(FeedDocument) feed = NULL;
    g_autoptr(GString) found = g_string_new(NULL);

    assert_ok(feed = feed_read("http://a.example/f/feed", NULL, body, strlen(body), &error));
    FOR_EACH(item, feed, items)
        g_string_append_printf(found, "%s|%s|%s;", item->title, item->url, item->summary);
    assert_string_equal(feed->title, "Rye");
    assert_string_equal(found->str, expected);
}

TEST(each_format_is_read)
{
    const char *expected = "One|http://a.example/1|Hot & good;";

    assert_items(
        RSS("<image><title>Logo</title></image><item><title>One</title><link> "
            "http://a.example/1 </link><description>&lt;p>Hot &amp;amp; good</description></item>"),
        expected);
    assert_items("<rdf:RDF><channel><title>Rye</title><items><rdf:li/></items></channel><item>"
                 "<title>One</title><link>/1</link><content:encoded><![CDATA[<b>Hot</b> &amp; good"
                 "<script>x</script>]]></content:encoded></item></rdf:RDF>",
                 expected);
    assert_items(
        ATOM("<entry><source><title>Else</title></source><title type='html'>&lt;i>One&lt;/i>"
             "</title><link rel='replies' href='/c'/><link href='/1'/><content type='xhtml'>"
             "<div><p>Hot</p><p>&amp; good</p></div></content></entry>"),
        expected);
    assert_items("<a:feed><a:title>Rye</a:title><a:entry><a:title>One</a:title><a:link href='/1'/>"
                 "<a:summary>Hot &amp; good</a:summary></a:entry></a:feed>",
                 expected);
    assert_items(
        "\xef\xbb\xbf {\"version\": \"https://jsonfeed.org/version/1.1\", \"title\": \"Rye\", \"items\": "
        "[{\"title\": \"One\", \"url\": \"/1\", \"content_html\": \"<p>Hot &amp; good\"}]}",
        expected);
}

TEST(a_fault_in_one_item_costs_no_item)
{
    static const char *const faults[][2] = {
        { "b\1c</title></item>", "b c" },
        { "b & c</title></item>", "b & c" },
        { "b &eacute; &no;</title></item>", "b é &no;" },
        { "b < c</title></item>", "b < c" },
        { "b<br>c</title></item>", "b c" },
        { "b</i></title></item>", "b" },
        { "b</title>", "b" },
        { "b\xe9</title></item>", "b\ufffd" },
        { "Vec&lt;T&gt;</title></item>", "Vec<T>" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *body = g_strdup_printf(
            RSS("<item><title>a</title></item><item><title>%s<item><title>x &amp; y</title></item>"),
            faults[i][0]);
        g_autofree char *expected = g_strdup_printf("a||;%s||;x & y||;", faults[i][1]);

        assert_items(body, expected);
    }
}

TEST(a_fault_in_a_json_string_costs_no_item)
{
    assert_items(
        "{\"version\": \"https://jsonfeed.org/version/1\", \"title\": \"Rye\", \"items\": ["
        "{\"title\": \"a\1b\"}, {\"title\": \"c\nd\"}, {\"title\": \"e\\ud83d\"}]}",
        "a b||;c d||;e\xef\xbf\xbd||;");
}

TEST(an_items_page_is_found_among_its_links)
{
    assert_items(
        ATOM(
            "<entry><link type='application/pdf' href='/1.pdf'/><link type='text/html' href='/1'/></entry>"
            "<entry><link type='application/pdf' href='/2.pdf'/></entry><entry><link "
            "rel='http://www.iana.org/assignments/relation/alternate' href='/3'/></entry>"),
        "|http://a.example/1|;|http://a.example/2.pdf|;|http://a.example/3|;");
    assert_items("<rdf:RDF><channel><title>Rye</title></channel>"
                 "<item rdf:about='http://a.example/1'></item></rdf:RDF>",
                 "|http://a.example/1|;");
}

TEST(links_are_resolved_against_the_base_or_the_feed)
{
    assert_items(ATOM("<entry xml:base='http://b.example/x/'><link xml:base='y/' href='1'/></entry>"
                      "<entry><link href='2'/></entry><entry><link href='javascript:x'/></entry>"),
                 "|http://b.example/x/y/1|;|http://a.example/f/2|;||;");
}

TEST(a_guid_only_stands_in_for_a_missing_link)
{
    assert_items(RSS("<item><guid>http://a.example/g</guid><link>/1</link></item>"
                     "<item><guid>http://a.example/g</guid><link>/2</link></item>"
                     "<item><guid>http://a.example/g</guid></item><item><guid>17</guid></item>"
                     "<item><guid isPermaLink='false'>http://a.example/g</guid></item>"),
                 "|http://a.example/1|;|http://a.example/2|;|http://a.example/g|;||;||;");
}

TEST(declared_entities_are_never_expanded)
{
    assert_items("<!DOCTYPE rss [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>]><rss><channel><title>Rye"
                 "</title><item><title>&b;</title></item></channel></rss>",
                 "&b;||;");
}

TEST(what_is_no_feed_is_refused)
{
    static const char *const bodies[] = {
        "",
        "<html><rss>",
        "<!-- <rss> --><opml>",
        "{\"items\": []}",
        "{\"version\": \"https://jsonfeed.org/version/1\", \"items\": [",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_fails(feed_read(NULL, NULL, bodies[i], strlen(bodies[i]), &error), STATUS_INVALID,
                     "feed");
}

TEST(dates_are_read_as_feeds_write_them)
{
    static const char *const same[] = {
        "Sun, 13 Sep 2020 12:26:00 GMT",
        "13 Sep 20 08:26 EDT",
        "Sunday, 13 September 2020 14:26:00 +0200",
        "Sep 13, 2020 04:26:00 PST",
        "2020-09-13T12:26:00.123Z",
        "2020-09-13T06:56:00-05:30",
        "2020-09-13 12:26",
        "2020-09-13T14:26+02:00",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        if (date_parse(same[i]) != 1599999960 * SECOND)
            fail_msg("%s is misread", same[i]);
    assert_int_equal(date_parse("2020-09-13"), 1599955200 * SECOND);
    assert_int_equal(date_parse("yesterday"), 0);
    assert_int_equal(date_parse("2020-13-40"), 0);
}

TEST(an_unclosed_cdata_section_costs_no_item)
{
    assert_items(
        RSS("<item><title><![CDATA[a</title></item><item><title><![CDATA[b]]></title></item>"
            "<item><title><![CDATA[c</title></item><item><title>d</title></item>"),
        "a||;b||;c||;d||;");
    assert_items(RSS("<item><title><![CDATA[a <![CDATA[ b]]></title></item>"), "a <![CDATA[ b||;");
}

TEST(rss_may_have_a_prefix)
{
    assert_items("<rdf:RDF><rss:channel><rss:title>Rye</rss:title></rss:channel><rss:item>"
                 "<rss:title>One</rss:title><rss:link>/1</rss:link></rss:item></rdf:RDF>",
                 "One|http://a.example/1|;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_is_read),
        cmocka_unit_test(a_fault_in_one_item_costs_no_item),
        cmocka_unit_test(a_fault_in_a_json_string_costs_no_item),
        cmocka_unit_test(an_items_page_is_found_among_its_links),
        cmocka_unit_test(links_are_resolved_against_the_base_or_the_feed),
        cmocka_unit_test(a_guid_only_stands_in_for_a_missing_link),
        cmocka_unit_test(declared_entities_are_never_expanded),
        cmocka_unit_test(what_is_no_feed_is_refused),
        cmocka_unit_test(dates_are_read_as_feeds_write_them),
        cmocka_unit_test(an_unclosed_cdata_section_costs_no_item),
        cmocka_unit_test(rss_may_have_a_prefix),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
