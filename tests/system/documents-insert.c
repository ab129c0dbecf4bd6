#include "tests/support/documents.h"

#define URL "http://a.test/"
#define IN_2020 (1600000000 * SECOND)

static Inserted *import(const char *url, const char *folders, const char *tags)
{
    return insert_one(INSERT_IMPORT, draft_of(url, folders, tags));
}

static void import_folder(const char *path)
{
    CALL(InsertReply, doc_insert,
         &(InsertArgs){ ARRAY(FolderPath, path_of(path)), .mode = INSERT_IMPORT });
}

static void rename_folder(const char *path, char *name)
{
    ClusterEditArgs args = { CLUSTER_NAME, { folder(path), .name = name } };

    CALL(ClusterReply, doc_cluster_edit, &args);
}

TEST(a_saved_page_has_all_that_its_draft_had)
{
    Draft draft = draft_of(URL "Grüße#x", "A/B,C", " rye bread ,köln,,köln,\"{\\}");
    Attribute colour = { "colour", "red" };

    draft.node.title = "Grüße";
    draft.node.note = "about the <script> element";
    draft.node.added = IN_2020;
    draft.node.unread = true;
    SET(&draft.node, attributes, &colour, 1);
    const Node *node = page(insert_one(INSERT_SAVE, draft)->id);

    assert_string_equal(node->url, URL "Grüße#x");
    assert_string_equal(node->title, "Grüße");
    assert_string_equal(node->note, "about the <script> element");
    assert_string_equal(tags_of(node), "rye bread,köln,\"{\\}");
    assert_string_equal(folders_of(node), "A/B,C");
    assert_string_equal(VAL(node, attributes)->value, "red");
    assert_true(node->added == IN_2020 && node->bookmarked == IN_2020 && node->unread);
    assert_int_equal(node->state, STATE_SKIPPED);
    assert_int_equal(CALL(NodeReply, doc_get, &(PageRef){ 0, URL "Grüße" })->node.id, node->id);
    assert_refused(owner, STATUS_NOT_FOUND, NodeReply, doc_get, &(PageRef){ 0, URL "Grüße#y" });
    assert_refused(stranger, STATUS_NOT_FOUND, NodeReply, doc_get, &(PageRef){ node->id });
    assert_refused(stranger, STATUS_NOT_FOUND, NodeReply, doc_get, &(PageRef){ 0, node->url });
}

TEST(spellings_of_one_url_merge_but_fragments_do_not)
{
    InsertArgs args = { .drafts = ARRAY(Draft, draft_of("http://a.test", "A", "one"),
                                        draft_of(URL, "B", "two"), draft_of(URL "#inbox", "", ""),
                                        draft_of(URL "#sent", "", "")),
                        .mode = INSERT_IMPORT,
                        .no_fetch = true };

    VAL(&args, drafts)[1].node.added = IN_2020;
    const Inserted *results = CALL(InsertReply, doc_insert, &args)->results.results_val;
    const Node *node = page(results[0].id);

    assert_true(results[0].outcome == INSERT_ADDED && results[1].outcome == INSERT_MERGED);
    assert_int_equal(results[1].id, results[0].id);
    assert_string_equal(folders_of(node), "A,B");
    assert_string_equal(tags_of(node), "one,two");
    assert_int_equal(node->added, IN_2020);
    assert_string_equal(urls_of(CALL(NodeList, doc_list, &(ListArgs){ 0 })),
                        "http://a.test," URL "#inbox," URL "#sent");
    assert_int_not_equal(CALL_AS(stranger, InsertReply, doc_insert, &args)->results.results_val->id,
                         node->id);
}

TEST(the_same_file_twice_changes_nothing)
{
    InsertArgs args = { ARRAY(FolderPath, path_of("Empty")),
                        ARRAY(Draft, draft_of(URL, "A", "x"), draft_of(URL, "B", "y"),
                              find_of(URL "f", "A", 0.5F), draft_of("place:sort=8", "", "")),
                        INSERT_IMPORT, true };
    Visit visits[] = { { IN_2020, 60 }, { 0, 5 } };

    SET(VAL(&args, drafts), visits, visits, 2);
    CALL(InsertReply, doc_insert, &args);
    char *cursor = CALL(ChangesReply, doc_changes, &(ChangesArgs){ 0 })->next;

    CALL(InsertReply, doc_insert, &args);
    assert_int_equal(CALL(ChangesReply, doc_changes, &(ChangesArgs){ cursor })->nodes.nodes_len, 0);
    assert_string_equal(all_folders(), "A,B,Empty");
}

static Instant added_after(InsertMode mode, Instant offered)
{
    Draft draft = draft_of(URL, "", "");

    draft.node.added = offered;
    return page(insert_one(mode, draft)->id)->added;
}

TEST(an_import_brings_an_earlier_date_unless_the_user_has_set_one)
{
    Id id = import(URL, "", "")->id;

    assert_true(added_after(INSERT_SAVE, IN_2020) > IN_2020);
    assert_int_equal(added_after(INSERT_IMPORT, IN_2020), IN_2020);
    assert_int_equal(page(id)->bookmarked, IN_2020);
    assert_int_equal(added_after(INSERT_IMPORT, IN_2020 + DAY), IN_2020);
    assert_int_equal(added_after(INSERT_IMPORT, 0), IN_2020);
    edit_page(id, EDIT_ADDED, (Node){ .added = IN_2020 + DAY });
    assert_int_equal(added_after(INSERT_IMPORT, IN_2020), IN_2020 + DAY);
}

TEST(absent_and_absurd_dates_become_now)
{
    const Instant dates[] = { 0, 1, -IN_2020, INT64_MAX, 3 * IN_2020 };
    Instant before = g_get_real_time();

    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        Draft draft = draft_of(until_teardown(g_strdup_printf(URL "%zu", i)), "", "");

        draft.node.added = dates[i];
        Instant added = page(insert_one(INSERT_IMPORT, draft)->id)->added;

        assert_in_range(added, before, g_get_real_time());
    }
}

TEST(a_bad_draft_costs_only_itself)
{
    InsertArgs args = { .drafts = ARRAY(Draft, draft_of(" ", "Lost", ""), draft_of(URL "k", "", ""),
                                        draft_of("javascript:void(0)", "A//B", ""),
                                        draft_of(URL "logout", "", "")) };

    VAL(&args, drafts)[1].node.kind = 7;
    const Inserted *results = CALL(InsertReply, doc_insert, &args)->results.results_val;

    assert_true(results[0].outcome == INSERT_SKIPPED && results[1].outcome == INSERT_SKIPPED);
    assert_contains(results[0].why, "no URL");
    for (int i = 2; i < 4; i++) {
        assert_int_equal(page(results[i].id)->state, i == 2 ? STATE_SKIPPED : STATE_BLOCKED);
        assert_true(results[i].outcome == INSERT_ADDED && *results[i].why);
    }
    assert_string_equal(all_folders(), "A,A/B");
    assert_refused(owner, STATUS_INVALID, InsertReply, doc_insert, &(InsertArgs){ .mode = 9 });
}

TEST(an_import_never_undoes_a_removal_but_saving_does)
{
    Id id = import(URL, "A", "x")->id;

    CALL(NodeList, doc_remove, IDS(id));
    assert_int_equal(import(URL, "A", "x")->outcome, INSERT_SKIPPED);
    assert_int_equal(save_page(URL, "", ""), id);
    assert_false(page(id)->deleted);

    CALL(NodeList, doc_remove, IDS(id));
    CALL(Done, doc_empty_trash, NOTHING);
    assert_int_equal(import(URL, "A", "x")->outcome, INSERT_SKIPPED);
    assert_refused(owner, STATUS_NOT_FOUND, NodeReply, doc_get, &(PageRef){ id });
    assert_int_equal(insert_one(INSERT_SAVE, draft_of(URL, "B", ""))->outcome, INSERT_ADDED);
    assert_string_equal(folders_of(page(id)), "B");
    assert_string_equal(page(id)->url, URL);
}

TEST(an_import_never_undoes_an_edit_or_a_move)
{
    Draft draft = draft_of(URL, "A", "x,y");

    draft.node.title = draft.node.note = "from the file";
    draft.node.unread = true;
    Id id = insert_one(INSERT_IMPORT, draft)->id;

    edit_page(id, EDIT_TITLE | EDIT_NOTE | EDIT_UNREAD | EDIT_REMOVE_TAGS,
              (Node){ .title = "mine", .tags = ARRAY(Label, "x") });
    CALL(NodeList, doc_file, &(FileArgs){ ARRAY(Id, id), folder("A"), folder("B") });
    insert_one(INSERT_IMPORT, draft);
    import(URL, "C", "z");
    const Node *node = page(id);

    assert_string_equal(node->title, "mine");
    assert_true(!*node->note && !node->unread);
    assert_string_equal(tags_of(node), "y,z");
    assert_string_equal(folders_of(node), "B,C");

    edit_page(id, EDIT_URL, (Node){ .url = "javascript:moved" });
    assert_int_equal(insert_one(INSERT_IMPORT, draft)->outcome, INSERT_SKIPPED);
    assert_int_equal(CALL(ChangesReply, doc_changes, &(ChangesArgs){ 0 })->nodes.nodes_len, 1);
}

TEST(an_import_follows_a_renamed_folder)
{
    Id old = import(URL "old", "A/B", "")->id;

    rename_folder("A", "Z");
    import_folder("A/B");
    assert_string_equal(folders_of(page(import(URL "new", "A/B/C", "")->id)), "Z/B/C");
    assert_string_equal(all_folders(), "Z,Z/B,Z/B/C");

    folder("A");
    import_folder("A/B");
    import(URL "old", "A/B", "");
    assert_string_equal(folders_of(page(old)), "Z/B");
    assert_string_equal(all_folders(), "A,Z,Z/B,Z/B/C");
}

TEST(an_import_leaves_a_removed_folder_removed)
{
    Id kept = import(URL "kept", "Top/A/B,Other", "")->id;

    import(URL "gone", "Top/A/B", "");
    CALL(Done, doc_cluster_remove, &(ClusterRemoveArgs){ folder("Top/A"), true });
    import_folder("Top/A/B");
    assert_int_equal(import(URL "gone", "Top/A/B", "")->outcome, INSERT_SKIPPED);
    import(URL "kept", "Top/A/B,Other", "");
    assert_string_equal(folders_of(page(kept)), "Other");
    assert_string_equal(folders_of(page(import(URL "new", "Top/A/B", "")->id)), "Top");

    CALL(Done, doc_cluster_remove, &(ClusterRemoveArgs){ folder("Top"), false });
    assert_string_equal(folders_of(page(import(URL "newer", "Top/A/B", "")->id)), "");
    assert_string_equal(all_folders(), "Other");
}

TEST(a_bookmark_of_a_find_keeps_it)
{
    Id id = save_find(URL "?utm_source=x", "Guess", 0.7F);

    assert_int_equal(import(URL, "Mine", "")->id, id);
    const Node *node = page(id);

    assert_true(node->kind == NODE_BOOKMARK && node->kept && node->bookmarked);
    assert_string_equal(node->url, URL);
    assert_string_equal(folders_of(node), "Mine");

    CALL(NodeList, doc_unkeep, IDS(id));
    import(URL, "Mine", "");
    assert_int_equal(page(id)->kind, NODE_FIND);
}

TEST(a_find_that_fossick_took_away_can_be_imported)
{
    Id id = save_find(URL, "", 1);

    CALL(Done, doc_set_site_rule, &(SiteRule){ "a.test", SITE_MUTED });
    CALL(Done, doc_empty_trash, NOTHING);
    assert_int_equal(import(URL, "A", "")->outcome, INSERT_ADDED);
    assert_true(page(id)->kind == NODE_BOOKMARK && !page(id)->deleted);
}

TEST(finds_visits_and_the_trash_come_back_from_an_export)
{
    Id seed = save_page(URL, "", "");
    Draft draft = find_of(URL "find", "A,B", 0.25F);
    Visit visits[] = { { IN_2020, 60 }, { IN_2020 + DAY, 30 } };

    VAL(&draft, filings)[1].score = 0.75F;
    draft.node.reason = (Reason){ ARRAY(Label, "rye", "oven"), seed, URL };
    draft.node.deleted = IN_2020 + 2 * DAY;
    SET(&draft, visits, visits, 2);
    const Node *node = page(insert_one(INSERT_IMPORT, draft)->id);

    assert_true(node->kind == NODE_FIND && !node->bookmarked && node->score == 0.75F);
    assert_int_equal(VAL(node, placements)->cluster, folder("B"));
    assert_int_equal(node->deleted, draft.node.deleted);
    assert_true(node->visits == 2 && node->visited == visits[1].at && node->hittage == 23);
    assert_true(node->reason.nearest == seed && LEN(&node->reason, words) == 2);
    assert_int_equal(page(seed)->successes, 1);

    InsertArgs args = { .drafts = { 1, &draft }, .no_fetch = true };
    PageRef theirs = { CALL_AS(stranger, InsertReply, doc_insert, &args)->results.results_val->id };

    assert_int_equal(CALL_AS(stranger, NodeReply, doc_get, &theirs)->node.reason.nearest, 0);
    assert_int_equal(page(seed)->successes, 1);
}

TEST(a_page_is_fetched_once_it_is_wanted)
{
    World *world = *state;
    InsertArgs args = { .drafts = ARRAY(Draft, draft_of("http://held.test/", "", "")) };
    Id id = save_page("http://held.test/", "", "");

    web_serve(world->web, "http://held.test/", "<title>Held</title><p>Some words to read here.");
    assert_int_equal(web_count(world->web, "http://held.test/"), 0);
    CALL(InsertReply, doc_insert, &args);
    assert_soon(page(id)->state == STATE_OK);
    assert_string_equal(page(id)->content.title, "Held");

    CALL(NodeList, doc_refetch, IDS(id));
    assert_true(web_await(world->web, "http://held.test/", 2));
    assert_refused(stranger, STATUS_NOT_FOUND, NodeList, doc_refetch, IDS(id));
}

TEST(a_body_that_comes_along_is_the_copy)
{
    char html[] = "<title>Brought</title><p>Words that only the user could see.";
    Draft draft = draft_of("http://brought.test/", "", "");

    draft.body = (Body){ "text/html", { sizeof html - 1, html } };
    const Node *node = page(insert_one(INSERT_IMPORT, draft)->id);

    assert_int_equal(node->state, STATE_OK);
    assert_string_equal(node->content.title, "Brought");
    insert_one(INSERT_IMPORT, draft);
    assert_int_equal(page(node->id)->changed, node->changed);

    CALL(NodeList, doc_remove, IDS(node->id));
    CALL(Done, doc_empty_trash, NOTHING);
    assert_int_equal(page(save_page(node->url, "", ""))->content.snapshot, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENTS_TEST(a_saved_page_has_all_that_its_draft_had),
        DOCUMENTS_TEST(spellings_of_one_url_merge_but_fragments_do_not),
        DOCUMENTS_TEST(the_same_file_twice_changes_nothing),
        DOCUMENTS_TEST(an_import_brings_an_earlier_date_unless_the_user_has_set_one),
        DOCUMENTS_TEST(absent_and_absurd_dates_become_now),
        DOCUMENTS_TEST(a_bad_draft_costs_only_itself),
        DOCUMENTS_TEST(an_import_never_undoes_a_removal_but_saving_does),
        DOCUMENTS_TEST(an_import_never_undoes_an_edit_or_a_move),
        DOCUMENTS_TEST(an_import_follows_a_renamed_folder),
        DOCUMENTS_TEST(an_import_leaves_a_removed_folder_removed),
        DOCUMENTS_TEST(a_bookmark_of_a_find_keeps_it),
        DOCUMENTS_TEST(a_find_that_fossick_took_away_can_be_imported),
        DOCUMENTS_TEST(finds_visits_and_the_trash_come_back_from_an_export),
        DOCUMENTS_TEST(a_page_is_fetched_once_it_is_wanted),
        DOCUMENTS_TEST(a_body_that_comes_along_is_the_copy),
    };

    return cmocka_run_group_tests(tests, world_setup, world_teardown);
}
