#include "ferretd/http/identity.h"

#include "tests/support/test.h"

static void assert_agent_ends(const char *contact, const char *web_url, const char *end)
{
    g_autofree char *agent = user_agent(contact, web_url);

    assert_string_equal(strstr(agent, "crawler"), end);
}

TEST(the_agent_names_the_contact_or_else_a_public_address)
{
    assert_agent_ends("me@a.test", "https://b.test/", "crawler; +me@a.test)");
    assert_agent_ends("me\r\nX: y", NULL, "crawler; +me  X: y)");
    assert_agent_ends("", "https://me:word@B.test/marks?key=1", "crawler; +https://b.test/marks)");
    assert_agent_ends("", "", "crawler)");
    assert_agent_ends("", "http://localhost:8080/", "crawler)");
    assert_agent_ends("", "http://192.168.1.5/", "crawler)");
    assert_agent_ends("", "http://[fd00::1]/", "crawler)");
    assert_agent_ends("", "https://nas/", "crawler)");
    assert_agent_ends("", "https://marks.home.arpa/", "crawler)");
}

static void assert_languages(const char *locales, const char *expected)
{
    g_auto(GStrv) names = g_strsplit(locales, ":", -1);
    g_autofree char *value = accept_language((const char *const *)names);

    assert_string_equal(value, expected);
}

TEST(languages_follow_the_locale_and_end_in_english)
{
    assert_languages("", "en,*;q=0.1");
    assert_languages("C.UTF-8:POSIX:C:x\r\ny", "en,*;q=0.1");
    assert_languages("en_GB.UTF-8:en_GB:en:C", "en-GB,en;q=0.9,*;q=0.1");
    assert_languages("sr_RS@latin:sr:de", "sr-RS,sr;q=0.9,de;q=0.8,en;q=0.7,*;q=0.1");
    assert_languages("aa:bb:cc:dd:ee:ff:gg:hh:ii:jj:kk",
                     "aa,bb;q=0.9,cc;q=0.8,dd;q=0.7,ee;q=0.6,ff;q=0.5,en;q=0.4,*;q=0.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_agent_names_the_contact_or_else_a_public_address),
        cmocka_unit_test(languages_follow_the_locale_and_end_in_english),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
