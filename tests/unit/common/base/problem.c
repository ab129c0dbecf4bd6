#include "common/base/problem.h"

#include "tests/support/test.h"

static const char *in_dutch(const char *code)
{
    if (g_str_equal(code, "%d%% of %s failed: %s"))
        return "van %2$s is %1$d%% mislukt: %3$s";
    if (g_str_equal(code, "line %u is empty"))
        return "regel %u is leeg";
    return g_str_equal(code, "gone") ? "weg" : code;
}

static void assert_sentences(const char *problem, const char *english, const char *dutch)
{
    g_autofree char *first = problem_in_english(problem);
    g_autofree char *second = problem_sentence(problem, in_dutch);

    assert_string_equal(first, english);
    assert_string_equal(second, dutch);
}

TEST(values_stay_as_they_are_and_a_cause_is_translated)
{
    g_autofree char *cause = g_strdup_printf(_("line %u is empty"), 7);
    g_autofree char *nested = g_strdup_printf(_("%d%% of %s failed: %s"), 5, "a%sb", cause);
    g_autofree char *plain = g_strdup_printf(_("%d%% of %s failed: %s"), 5, "gone", _("gone"));

    assert_sentences(nested, "5% of a%sb failed: line 7 is empty",
                     "van a%sb is 5% mislukt: regel 7 is leeg");
    assert_sentences(plain, "5% of gone failed: gone", "van gone is 5% mislukt: weg");
}

TEST(other_text_stands_for_itself)
{
    assert_sentences("line 7 is empty", "line 7 is empty", "line 7 is empty");
    assert_sentences("a: \034line %u is empty\0377\035.", "a: line 7 is empty.",
                     "a: regel 7 is leeg.");
}

TEST(a_damaged_problem_gives_what_it_has_and_never_grows)
{
    g_autofree char *deep = g_strnfill(1000000, '\034');
    g_autofree char *flat = problem_in_english(deep);

    assert_true(strlen(flat) < strlen(deep));
    assert_sentences("\034line %u is empty\0371", "line 1 is empty", "regel 1 is leeg");
    assert_sentences("\034%1$s %1$s %0$s %9$s %ä\037x", "x    ä", "x    ä");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_stay_as_they_are_and_a_cause_is_translated),
        cmocka_unit_test(other_text_stands_for_itself),
        cmocka_unit_test(a_damaged_problem_gives_what_it_has_and_never_grows),
    };

    problems_use_codes();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
