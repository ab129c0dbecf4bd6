#include "webpagedbd/index/search/query.h"

#include "tests/support/test.h"
#include "webpagedbd/index/search/snippet.h"

/* A clause of words shows as their number, and any other as its name or value. */
static void assert_parsed(const char *text, const char *expected)
{
    g_autoptr(Query) query = NULL;
    g_autoptr(GString) shown = g_string_new(NULL);

    assert_ok(query = query_parse(text, &error));
    for (const Clause *c = query->clauses; c < query->clauses + query->clause_count; c++) {
        g_string_append_printf(shown, "%s%s", c->alternative ? "|" : " ", c->negated ? "-" : "");
        if (c->name)
            g_string_append(shown, c->name);
        else
            g_string_append_printf(shown, "%" G_GINT64_FORMAT,
                                   c->value / G_USEC_PER_SEC + (int64_t)c->word_count);
    }
    assert_string_equal(g_strchug(shown->str), expected);
}

TEST(or_binds_tighter_than_a_space)
{
    assert_parsed("rye or wheat bread", "1|1 1");
    assert_parsed("rye OR \"whole wheat\" Or -tag:x", "1|2|-x");
    assert_parsed("rye AND bread", "1 1");
    assert_parsed("or rye or", "1 1 1");
    assert_parsed("rye orange", "1 1");
}

TEST(quotes_of_any_kind_make_a_phrase)
{
    assert_parsed("\"a b c\" -“d e” „f g“ «h i»", "3 -2 2 2");
    assert_parsed("a\"b c", "1 2");
    assert_parsed("e-mail 烤面包", "2 2");
    assert_parsed("https://www.example.org/a%20b", "4");
    assert_parsed("a\u3000b", "1 1");
}

TEST(operators_take_values_as_people_write_them)
{
    assert_parsed("Folder:\"Café/Rye Bread\" tag:KÖLN", "cafe/rye bread koln");
    assert_parsed("site:https://Example.ORG/path site:*.example.org", "example.org example.org");
    assert_parsed("after:1971 before:1970-02 after:1970/01/02", "31536000 2678400 86400");
    assert_parsed("tag: title:x", "1 2");
}

TEST(punctuation_alone_looks_for_nothing)
{
    g_autoptr(Query) senseless = query_parse(" - \"\" ?! ", NULL);
    g_autoptr(Query) blank = query_parse("  ", NULL);

    assert_true(senseless->senseless && !senseless->clause_count);
    assert_true(!blank->senseless && !blank->clause_count);
}

TEST(mistakes_get_a_message)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new("\"");

    for (int i = 0; i <= QUERY_WORDS_MAX; i++) {
        g_string_append(parts, "a ");
        g_string_append(words, "a ");
    }
    assert_fails(query_parse("tag:x is:nice", &error), STATUS_INVALID, "bookmark, find");
    assert_fails(query_parse("before:2023-02-30", &error), STATUS_INVALID, "before: needs a date");
    assert_fails(query_parse("after:soon", &error), STATUS_INVALID, "after: needs a date");
    assert_fails(query_parse("site:/", &error), STATUS_INVALID, "host");
    assert_fails(query_parse(parts->str, &error), STATUS_INVALID, "parts");
    assert_fails(query_parse(words->str, &error), STATUS_INVALID, "words");
}

static char *snippet_of(const char *typed, const char *text)
{
    g_autoptr(Query) query = query_parse(typed, NULL);

    return snippet_make(query, &(Node){ .note = "A note on ovens" }, text);
}

static void assert_snippet(const char *typed, const char *text, const char *expected)
{
    g_autofree char *snippet = snippet_of(typed, text);

    assert_string_equal(snippet, expected);
}

TEST(snippets_mark_what_matches)
{
    assert_snippet("bake -rye", "Baking rye\nis fun", "\2Baking\3 rye is fun");
    assert_snippet("\"rye bread\"", "Rye, then rye breads", "Rye, then \2rye breads\3");
    assert_snippet("烤面包", "今天学习烤面包吧", "今天学习\2烤面包\3吧");
    assert_snippet("猫", "我的猫很好", "我的\2猫\3很好");
    assert_snippet("oven", "Nothing here", "A note on \2ovens\3");
    assert_snippet("elsewhere", "How it begins", "How it begins");
    assert_snippet("rye", "rye \2forged\3", "\2rye\3 forged");
}

TEST(a_snippet_shows_where_most_words_meet)
{
    g_autoptr(GString) text = g_string_new("Rye alone.");

    for (int i = 0; i < 400; i++)
        g_string_append(text, i == 200 ? " rye and then wheat" : " füller");

    g_autofree char *snippet = snippet_of("wheat rye", text->str);

    assert_contains(snippet, "füller \2rye\3 and then \2wheat\3 füller");
    assert_true(g_str_has_prefix(snippet, "… füller") && g_str_has_suffix(snippet, "füller …"));
    assert_in_range(strlen(snippet), 200, 260);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(or_binds_tighter_than_a_space),
        cmocka_unit_test(quotes_of_any_kind_make_a_phrase),
        cmocka_unit_test(operators_take_values_as_people_write_them),
        cmocka_unit_test(punctuation_alone_looks_for_nothing),
        cmocka_unit_test(mistakes_get_a_message),
        cmocka_unit_test(snippets_mark_what_matches),
        cmocka_unit_test(a_snippet_shows_where_most_words_meet),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
