#include "webpagedbd/policy/merge.h"
#include "tests/support/test.h"

static const Instant now = INT64_C(1700000000000000);

static Entry *stored(const Draft *draft)
{
    Entry *entry = entry_new();

    entry_begin(entry, &draft->node, 0, now);
    entry_merge(entry, draft, INSERT_IMPORT, now);
    entry->node.id = 1;
    return entry;
}

TEST(an_import_undoes_no_edit_but_saving_does)
{
    char *tags[] = { "old" };
    const Draft draft = { .node = {
                              .url = "http://a.test/", .title = "Old", .tags = { 1, tags } } };
    g_autoptr(Entry) entry = stored(&draft);

    entry_drop_tag(entry, "old");
    text_replace(&entry->node.title, "Mine");
    entry_merge(entry, &draft, INSERT_IMPORT, now);
    assert_int_equal(LEN(&entry->node, tags), 0);
    assert_string_equal(entry->node.title, "Mine");

    entry_merge(entry, &draft, INSERT_SAVE, now);
    assert_int_equal(LEN(&entry->node, tags), 1);
    assert_string_equal(entry->node.title, "Old");
}

TEST(a_bookmark_of_a_find_keeps_it)
{
    g_autoptr(Entry) entry =
        stored(&(Draft){ .node = { .url = "http://a.test/", .kind = NODE_FIND } });

    entry_merge(entry, &(Draft){ .node.url = "http://a.test/" }, INSERT_IMPORT, now);
    assert_int_equal(entry->node.kind, NODE_BOOKMARK);
    assert_true(entry->node.kept);
}

TEST(a_muted_find_does_not_count_as_removed_and_comes_back)
{
    g_autoptr(Entry) entry =
        stored(&(Draft){ .node = { .url = "http://blog.a.test/", .kind = NODE_FIND } });
    g_auto(Rules) rules = { g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(NULL, NULL) };

    g_hash_table_insert(rules.sites, "a.test", GUINT_TO_POINTER(SITE_MUTED));
    entry_derive(entry, &rules, now);
    assert_int_equal(entry->node.deleted, now);
    assert_false(entry_was_removed(entry));

    g_hash_table_remove_all(rules.sites);
    entry_derive(entry, &rules, now);
    assert_int_equal(entry->node.deleted, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_import_undoes_no_edit_but_saving_does),
        cmocka_unit_test(a_bookmark_of_a_find_keeps_it),
        cmocka_unit_test(a_muted_find_does_not_count_as_removed_and_comes_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
