#include "webd/language.h"

#include "common/base/problem.h"
#include "tests/support/test.h"
#include "webd/html.h"

static void assert_chooses(const char *wanted, const char *code)
{
    language_choose(wanted);
    assert_string_equal(language_code(), code);
}

TEST(the_best_language_that_we_have_is_chosen)
{
    assert_chooses("DE-ch", "de");
    assert_chooses("fr, de;q=0.5, en;q=0.4", "de");
    assert_chooses("en-GB, de", "en");
    assert_chooses("de;q=0, fr", "en");
    assert_chooses(",;,", "en");
    assert_chooses(NULL, "en");
    held_release();
}

TEST(a_composed_message_keeps_its_values_and_its_cause_is_translated)
{
    problems_use_codes();

    const char *page = say(message_format("there is no page %u"), 12);
    const char *user = say(message_format("there is already a user %s"), "feed");
    const char *unsaved = say(message_format("the page was not saved: %s"), "a page needs a URL");

    language_choose("de");
    assert_string_equal(translate_problem(page), "es gibt keine Seite 12");
    assert_string_equal(translate_problem(user), "es gibt schon einen Benutzer feed");
    assert_string_equal(translate_problem(unsaved),
                        "die Seite wurde nicht gespeichert: eine Seite braucht eine URL");
    assert_string_equal(translate_problem("100% unknown %s"), "100% unknown %s");
    assert_string_equal(translate_problem(""), "");
    language_choose("en");
    assert_string_equal(translate_problem(page), "there is no page 12");
    held_release();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_language_that_we_have_is_chosen),
        cmocka_unit_test(a_composed_message_keeps_its_values_and_its_cause_is_translated),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
