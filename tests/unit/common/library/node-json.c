#include "common/library/node-json.h"

#include "common/transfer/json-scan.h"
#include "tests/support/test.h"

static FolderTree *tree_new(void)
{
    static const struct {
        Id parent;
        const char *name;
    } rows[] = { { 0, "A/B" }, { 0, "A" }, { 2, "B" }, { 0, "TCP/IP" }, { 4, "C\\" }, { 0, "AB" } };
    ClusterTree clusters = { 0 };

    for (Id i = 0; i < G_N_ELEMENTS(rows); i++)
        *APPEND(&clusters, clusters) = (Cluster){ i + 1, rows[i].parent, g_strdup(rows[i].name) };
    return folder_tree_new(&clusters);
}

TEST(each_folder_is_found_by_its_written_path)
{
    g_autoptr(FolderTree) tree = tree_new();

    FOR_EACH(cluster, folder_tree_clusters(tree), clusters) {
        g_autofree char *text = folder_tree_text(tree, cluster->id);

        assert_int_equal(folder_tree_find(tree, text), cluster->id);
    }
    assert_int_equal(folder_tree_find(tree, "/A/B/"), 3);
    assert_int_equal(folder_tree_find(tree, "TCP/IP/C\\"), 5);
    assert_int_equal(folder_tree_find(tree, "TCP"), 0);
    assert_int_equal(folder_tree_find(tree, "A/B/C"), 0);
}

TEST(a_new_folder_goes_below_the_one_that_exists)
{
    g_autoptr(FolderTree) tree = tree_new();
    g_auto(FolderPath) path = { 0 };

    folder_tree_resolve(tree, "TCP/IP/ New //x\\/y", &path);

    g_autofree char *text = folder_path_text(&path);

    assert_string_equal(text, "TCP\\/IP/New/x\\/y");
}

TEST(a_page_is_one_line_of_valid_json)
{
    g_autoptr(FolderTree) tree = tree_new();
    g_autoptr(GString) out = g_string_new(NULL);
    Node node = {
        .id = 7,
        .url = "http://a.test/",
        .note = "\"\\\n\x1b\xc2\x9b\u2028é",
        .placements = { 2, (Placement[]){ { 3, 0.5F }, { 99, 9 } } },
        .kind = NODE_FIND,
        .state = STATE_DEAD,
        .added = 1600000000123456,
        .content.title = "Its own",
        .snippet = "a \2match\3",
    };

    node_json(out, &node, tree, false);

    g_autoptr(json_t) page = json_loads(out->str, JSON_REJECT_DUPLICATES, NULL);

    assert_true(g_str_has_prefix(out->str,
                                 "{\"id\":7,\"url\":\"http://a.test/\",\"title\":"
                                 "\"Its own\",\"kind\":\"find\",\"folders\":[[\"A\",\"B\"]]"));
    assert_contains(out->str, "\\n\\u001b\\u009b\\u2028é");
    assert_string_equal(member_text(page, "note"), node.note);
    assert_string_equal(member_text(page, "added"), "2020-09-13T12:26:40Z");
    assert_string_equal(member_text(page, "state"), "dead");
    assert_string_equal(member_text(page, "snippet"), "a match");
    assert_true(json_real_value(json_object_get(page, "score")) == 0.5);
    assert_true(json_is_null(json_object_get(page, "deleted")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_folder_is_found_by_its_written_path),
        cmocka_unit_test(a_new_folder_goes_below_the_one_that_exists),
        cmocka_unit_test(a_page_is_one_line_of_valid_json),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
