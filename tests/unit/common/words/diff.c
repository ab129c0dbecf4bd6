#include "common/words/diff.h"

#include "tests/support/test.h"

static char *marked(const char *before, const char *after, DiffUnit unit)
{
    static const char *const formats[][2] = { { "", "" }, { "[", "]" }, { "{", "}" } };
    g_autoptr(GArray) runs = diff_texts(before, after, unit);
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < runs->len; i++) {
        const DiffRun *run = &g_array_index(runs, DiffRun, i);

        g_string_append_printf(out, "%s%.*s%s", formats[run->kind][0], (int)run->length, run->text,
                               formats[run->kind][1]);
    }
    return g_string_free(out, FALSE);
}

TEST(only_what_changed_is_marked)
{
    g_autofree char *words = marked("rye bread is dark", "rye cake is very dark", DIFF_WORDS);
    g_autofree char *lines = marked("a\nb\nc", "a\nc\nd", DIFF_LINES);
    g_autofree char *chinese = marked("今天烤面包", "明天烤面包", DIFF_WORDS);

    assert_string_equal(words, "rye [bread ]{cake }is {very }dark");
    assert_string_equal(lines, "a\n[b\n]c\n{d}");
    assert_string_equal(chinese, "[今]{明}天烤面包");
}

TEST(the_percentage_runs_from_equal_to_unrelated)
{
    assert_true(diff_percent("", "") == 0);
    assert_true(diff_percent("a b", "a  b\n") == 0);
    assert_true(diff_percent("a b c d ", "a x c d ") == 25);
    assert_true(diff_percent("a b", "") == 100);
}

static char *spelled(GArray *runs, DiffKind without)
{
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < runs->len; i++) {
        const DiffRun *run = &g_array_index(runs, DiffRun, i);

        if (run->kind != without)
            g_string_append_len(out, run->text, (gssize)run->length);
    }
    return g_string_free(out, FALSE);
}

TEST(the_runs_spell_both_texts_and_few_edits_stay_few)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 60; round++) {
        g_autoptr(GString) before = g_string_new(NULL);
        g_autoptr(GString) after = g_string_new(NULL);
        int vocabulary = 2 << round % 12;

        for (int i = 0; i < 3000; i++) {
            int word = g_rand_int_range(random, 0, vocabulary);
            int fate = g_rand_int_range(random, 0, 200);

            if (fate != 0)
                g_string_append_printf(before, "w%d ", word);
            if (fate != 1)
                g_string_append_printf(after, "w%d ", word);
        }

        g_autoptr(GArray) runs = diff_texts(before->str, after->str, DIFF_WORDS);
        g_autofree char *first = spelled(runs, DIFF_ADDED);
        g_autofree char *second = spelled(runs, DIFF_REMOVED);

        assert_string_equal(first, before->str);
        assert_string_equal(second, after->str);
        assert_true(vocabulary < 64 || diff_percent(before->str, after->str) < 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_changed_is_marked),
        cmocka_unit_test(the_percentage_runs_from_equal_to_unrelated),
        cmocka_unit_test(the_runs_spell_both_texts_and_few_edits_stay_few),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
