/* Lists and searches agree on what a tag is, on the order of titles, and on which links are dead.
 */
#include "common/pg/pool.h"
#include "tests/support/documents.h"

#define URL "http://a.test/"

static const char *listed(ListArgs args)
{
    return urls_of(CALL(NodeList, doc_list, &args));
}

static const char *found(SearchArgs args)
{
    return urls_of(CALL(NodeList, doc_search, &args));
}

TEST(spellings_of_a_tag_are_one_tag)
{
    static char *const spellings[][2] = {
        { "Rust", "rUST" },         { "rye", "Rye" },
        { "Äpfel", "a\u0308PFEL" }, { "Straße", "STRASSE" },
        { "GROẞ", "gross" },        { "ΟΔΟΣ", "οδος" },
        { "Хлеб", "хлеб" },         { "Ｊａｖａ", "java" },
        { "ﬁlm", "FILM" },          { "한글", "\u1112\u1161\u11ab글" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        char *first = spellings[i][0], *second = spellings[i][1];
        char *both = until_teardown(g_strconcat(first, ",", second, NULL));
        char *query = until_teardown(g_strconcat("tag:", second, NULL));
        Id ids[] = { save_page(URL "1", "", both), save_page(URL "2", "", second) };
        const TagList *tags = CALL(TagList, doc_tags, NOTHING);

        assert_int_equal(LEN(tags, tags), 1);
        assert_string_equal(VAL(tags, tags)->name, first);
        assert_int_equal(VAL(tags, tags)->count, 2);
        assert_string_equal(listed((ListArgs){ .filter.tag = second }), URL "1," URL "2");
        assert_string_equal(found((SearchArgs){ query, .order = ORDER_TITLE }), URL "1," URL "2");
        for (size_t j = 0; j < G_N_ELEMENTS(ids); j++) {
            edit_page(ids[j], EDIT_REMOVE_TAGS, (Node){ .tags = { 1, &second } });
            insert_one(INSERT_IMPORT, draft_of(page(ids[j])->url, "", both));
            assert_string_equal(tags_of(page(ids[j])), "");
        }
    }
}

TEST(a_spelling_holds_in_one_space_and_while_a_page_has_it)
{
    InsertArgs args = { .drafts = ARRAY(Draft, draft_of(URL "1", "", "Go,schon,sık"),
                                        draft_of(URL "2", "", "GO,schön,sik")),
                        .no_fetch = true };

    CALL_AS(stranger, InsertReply, doc_insert,
            &(InsertArgs){ .drafts = ARRAY(Draft, draft_of(URL, "", "gO")), .no_fetch = true });
    const Inserted *results = CALL(InsertReply, doc_insert, &args)->results.results_val;

    assert_string_equal(tags_of(page(results[1].id)), "Go,schön,sik");
    for (int i = 0; i < 2; i++)
        edit_page(results[i].id, EDIT_TAGS, (Node){ 0 });
    assert_string_equal(tags_of(page(save_page(URL "3", "", "go"))), "go");
}

TEST(titles_are_in_alphabetical_order_from_page_to_page)
{
    static char *const titles[] = { "Äpfel", "apple", "Éclair", "Łódź",  "Mango", "Œuvre",
                                    "Øl",    "Zebra", "ёж",     "Жираф", "Яблоко" };
    enum { COUNT = G_N_ELEMENTS(titles) };
    Cursor list_at = NULL, search_at = NULL;

    for (int i = 0; i < COUNT; i++) {
        Draft draft = draft_of(until_teardown(g_strdup_printf(URL "%d", i)), "", "");

        draft.node.title = titles[i * 7 % COUNT];
        insert_one(INSERT_SAVE, draft);
    }
    for (int i = 0; i < COUNT; i++) {
        const NodeList *list =
            CALL(NodeList, doc_list, &(ListArgs){ .order = ORDER_TITLE, .paging = { list_at, 1 } });
        const NodeList *search =
            CALL(NodeList, doc_search,
                 &(SearchArgs){ "", .order = ORDER_TITLE, .paging = { search_at, 1 } });

        assert_string_equal(VAL(list, nodes)->title, titles[i]);
        assert_string_equal(VAL(search, nodes)->title, titles[i]);
        list_at = list->next;
        search_at = search->next;
    }
}

TEST(is_dead_finds_what_the_troubled_selection_lists)
{
    World *world = *state;
    InsertArgs args = { .drafts = ARRAY(Draft, draft_of(URL "failing", "", ""),
                                        draft_of(URL "logout", "", "")) };
    Id failing = CALL(InsertReply, doc_insert, &args)->results.results_val->id;

    save_page(URL "held", "", "");
    assert_true(web_await(world->web, URL "failing", 1));
    assert_soon(*page(failing)->problem);
    assert_string_equal(listed((ListArgs){ { SELECT_TROUBLED } }), URL "failing," URL "logout");
    assert_string_equal(found((SearchArgs){ "is:dead", .order = ORDER_TITLE }),
                        URL "failing," URL "logout");
}

static const char *placed(ListArgs args)
{
    return urls_of(CALL(NodeList, doc_list_placed, &(PlacedArgs){ 77, args }));
}

TEST(the_pages_of_a_fingerprint_take_every_filter_and_order)
{
    World *world = *state;
    g_autofree char *conninfo = world_conninfo(world);
    g_autoptr(DbPool) pool = db_pool_new(conninfo, 1, 1, NULL);
    g_autoptr(Db) db = db_pool_get(pool, NULL);
    Id ids[] = { save_find(URL "1", "A/B", 3), save_find(URL "2", "A", 1),
                 save_find(URL "3", "C", 2), save_find(URL "4", "A", 4) };

    save_find(URL "other", "A", 1);
    assert_ok(db_run(db, &error, "UPDATE placements SET fingerprint = 77 WHERE entry = ANY ($1)",
                     db_ids(ids, G_N_ELEMENTS(ids))));
    edit_page(ids[1], EDIT_ADD_TAGS | EDIT_UNREAD,
              (Node){ .tags = ARRAY(Label, "x"), .unread = true });
    CALL(NodeList, doc_remove, IDS(ids[3]));

    assert_string_equal(placed((ListArgs){ .order = ORDER_SCORE }), URL "2," URL "3," URL "1");
    assert_string_equal(placed((ListArgs){ .filter.cluster = folder("A") }), URL "1," URL "2");
    assert_string_equal(placed((ListArgs){ .filter.tag = "X" }), URL "2");
    assert_string_equal(placed((ListArgs){ .filter.unread = WITHOUT }), URL "1," URL "3");
    assert_string_equal(placed((ListArgs){ { SELECT_TRASH } }), URL "4");

    PlacedArgs counted = { 77, { .count = true, .paging.limit = 1 } };

    counted.list.paging.cursor = CALL(NodeList, doc_list_placed, &counted)->next;
    assert_int_equal(CALL(NodeList, doc_list_placed, &counted)->total, 3);
    assert_int_equal(CALL_AS(stranger, NodeList, doc_list_placed, &counted)->total, 0);

    json_auto_t *rows = world_json(
        world, WORDS("list", "--fingerprint=77", "--folder=A", "--sort=score", "--reverse"));

    assert_int_equal(json_array_size(rows), 2);
    assert_int_equal(json_integer_value(json_object_get(json_array_get(rows, 0), "id")), ids[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOCUMENTS_TEST(spellings_of_a_tag_are_one_tag),
        DOCUMENTS_TEST(a_spelling_holds_in_one_space_and_while_a_page_has_it),
        DOCUMENTS_TEST(titles_are_in_alphabetical_order_from_page_to_page),
        DOCUMENTS_TEST(is_dead_finds_what_the_troubled_selection_lists),
        DOCUMENTS_TEST(the_pages_of_a_fingerprint_take_every_filter_and_order),
    };

    return cmocka_run_group_tests(tests, world_setup, world_teardown);
}
