/* Subscribing to feeds, and polling them. */

#include "tests/support/world.h"

#define ITEM(guid, path)                                                                           \
    "<item><guid>" guid "</guid><title>" path "</title><link>" path "</link></item>"

static int start_polling(void **state)
{
    World *world = world_new();

    world_set(world, "FEED_POLL_S", "1");
    world_run(world, WORDS("up"));
    *state = world;
    return 0;
}

static void serve_feed(World *world, const char *url, const char *headers, const char *items)
{
    g_autofree char *all = g_strconcat("Content-Type: application/rss+xml\n", headers, NULL);
    g_autofree char *body = g_strconcat("<rss version='2.0'><channel><title>News</title>", items,
                                        "</channel></rss>", NULL);

    web_script(world->web, url, &(WebReply){ .headers = all, .body = body });
}

static size_t count(World *world, const char *const *words)
{
    json_auto_t *lines = world_json(world, words);

    return json_array_size(lines);
}

static void an_item_is_known_by_its_link_whatever_its_guid(void **state)
{
    World *world = *state;
    const char *url = "http://guid.test/feed";

    serve_feed(world, url, "", ITEM("same", "/1") ITEM("same", "/2"));
    world_run(world, WORDS("feed", "add", url));
    assert_soon(count(world, WORDS("feed", "items", url)) == 2);
    serve_feed(world, url, "", ITEM("fresh", "/1") ITEM("other", "/2") ITEM("x", "/3"));
    assert_soon(count(world, WORDS("feed", "items", url)) > 2);
    assert_int_equal(count(world, WORDS("feed", "items", url)), 3);
    world_run(world, WORDS("feed", "remove", url));
}

#define EPISODE(link, title) "<item><title>" title "</title><link>" link "</link></item>"

static void items_that_share_a_link_are_all_items(void **state)
{
    World *world = *state;
    const char *url = "http://radio.test/feed";

    serve_feed(world, url, "", EPISODE("/show", "One") EPISODE("/log#1", "Log"));
    world_run(world, WORDS("feed", "add", url));
    assert_soon(count(world, WORDS("feed", "items", url)) == 2);
    serve_feed(world, url, "",
               EPISODE("/show", "Two") EPISODE("/show", "One") EPISODE("/log#2", "Log")
                   EPISODE("/log#1", "Log"));
    assert_true(web_await(world->web, url, web_count(world->web, url) + 3));
    assert_int_equal(count(world, WORDS("feed", "items", url)), 4);
    world_run(world, WORDS("feed", "remove", url));
}

static void a_home_page_and_its_feed_are_one_subscription(void **state)
{
    static const char *const urls[] = { "http://blog.test/rss", "http://blog.test/" };
    World *world = *state;

    serve_feed(world, urls[0], "", ITEM("1", "/1"));
    web_serve(world->web, urls[1], "<link rel=alternate type=application/rss+xml href=/rss>Blog");
    for (int first = 0; first < 2; first++) {
        world_new_user(world);
        world_run(world, WORDS("feed", "add", urls[first]));
        assert_soon(count(world, WORDS("feed", "items", urls[first])) == 1);
        world_run(world, WORDS("feed", "add", urls[!first]));
        assert_soon(count(world, WORDS("feed", "list")) == 1);
        assert_int_equal(count(world, WORDS("feed", "items", urls[!first])), 1);
        world_run(world, WORDS("feed", "remove", urls[!first]));
        assert_int_equal(count(world, WORDS("feed", "list")), 0);
    }
}

static void a_feed_below_an_excluded_folder_is_not_polled(void **state)
{
    World *world = *state;
    const char *url = "http://clinic.test/feed";

    world_new_user(world);
    world_run(world, WORDS("exclude", "--folder", "Private"));
    world_run(world, WORDS("feed", "add", url, "--folder", "Private/Health"));
    world_run(world, WORDS("feed", "add", "http://ticks.test/feed"));
    assert_true(web_await(world->web, "http://ticks.test/feed", 2));
    world_run(world, WORDS("feed", "remove", "http://ticks.test/feed"));
    assert_int_equal(web_count(world->web, url), 0);

    json_auto_t *feeds = world_json(world, WORDS("feed", "list"));

    assert_contains(json_string_value(json_object_get(json_array_get(feeds, 0), "problem")),
                    "excluded");
    world_run(world, WORDS("exclude", "--folder", "Private", "--undo"));
    assert_true(web_await(world->web, url, 1));
    world_run(world, WORDS("feed", "remove", url));
}

static void each_user_has_the_items_of_their_own_url(void **state)
{
    static const char *const urls[] = { "http://letter.test/feed?mc_eid=X",
                                        "http://letter.test/feed" };
    World *world = *state;

    serve_feed(world, urls[0], "", ITEM("1", "/1") ITEM("2", "/for-x"));
    serve_feed(world, urls[1], "", ITEM("1", "/1"));
    for (size_t i = 0; i < 2; i++) {
        world_new_user(world);
        world_run(world, WORDS("feed", "add", urls[i]));
        assert_soon(count(world, WORDS("feed", "items", urls[i])) > 0);
        assert_int_equal(count(world, WORDS("feed", "items", urls[i])), 2 - i);
    }
}

static void polls_are_conditional_but_a_date_in_the_future_hides_nothing(void **state)
{
    static const char future[] = "Last-Modified: Sun, 01 Jan 2045 00:00:00 GMT\n";
    World *world = *state;
    const char *url = "http://future.test/feed";

    serve_feed(world, url, future, ITEM("1", "/1"));
    world_run(world, WORDS("feed", "add", url));
    assert_soon(count(world, WORDS("feed", "items", url)) == 1);
    serve_feed(world, url, future, ITEM("1", "/1") ITEM("2", "/2"));
    assert_soon(count(world, WORDS("feed", "items", url)) == 2);
    serve_feed(world, url, "ETag: \"e\"\n", ITEM("1", "/1") ITEM("2", "/2"));
    assert_true(web_await(world->web, url, web_count(world->web, url) + 2));

    g_autoptr(GPtrArray) requests = web_requests(world->web, url);

    assert_contains(((const WebRequest *)requests->pdata[requests->len - 1])->headers, "\"e\"");
    world_run(world, WORDS("feed", "remove", url));
}

static void a_feed_is_followed_through_a_redirect_and_says_when_it_fails(void **state)
{
    World *world = *state;

    web_script(world->web, "http://moved.test/feed",
               &(WebReply){ 301, "Location: http://elsewhere.test/feed\n", "" });
    serve_feed(world, "http://elsewhere.test/feed", "", ITEM("1", "/1"));
    world_run(world, WORDS("feed", "add", "http://moved.test/feed"));
    assert_soon(count(world, WORDS("feed", "items", "http://moved.test/feed")) == 1);
    world_run(world, WORDS("feed", "remove", "http://moved.test/feed"));
    world_run(world, WORDS("feed", "add", "http://missing.test/feed"));
    assert_true(web_await(world->web, "http://missing.test/feed", 2));

    json_auto_t *feeds = world_json(world, WORDS("feed", "list"));

    assert_int_equal(json_array_size(feeds), 1);
    assert_contains(json_string_value(json_object_get(json_array_get(feeds, 0), "problem")), "404");
}

static void a_private_feed_is_fetched_with_its_token(void **state)
{
    World *world = *state;
    const char *url = "http://private.test/feed?token=a1b2c3d4";

    web_script(world->web, url, &(WebReply){ 301, "Location: /rss?token=a1b2c3d4\n", "" });
    serve_feed(world, "http://private.test/rss?token=a1b2c3d4", "", ITEM("1", "/1"));
    world_run(world, WORDS("feed", "add", url));
    assert_soon(count(world, WORDS("feed", "items", url)) == 1);
    world_run(world, WORDS("feed", "remove", url));
}

static void an_import_polls_only_if_asked_and_undoes_no_removal(void **state)
{
    World *world = *state;
    const char *url = "http://imported.test/feed";
    g_autofree char *path =
        world_file(world, "feeds.opml",
                   "<opml><body><outline text='News'><outline text='F' "
                   "xmlUrl='http://imported.test/feed'/></outline></body></opml>");

    world_new_user(world);
    world_run(world, WORDS("import", "--no-fetch", path));
    world_run(world, WORDS("feed", "add", "http://clock.test/feed"));
    assert_true(web_await(world->web, "http://clock.test/feed", 2));
    world_run(world, WORDS("feed", "remove", "http://clock.test/feed"));
    assert_int_equal(web_count(world->web, url), 0);
    world_run(world, WORDS("import", path));
    assert_true(web_await(world->web, url, 1));
    world_run(world, WORDS("feed", "remove", url));
    world_run(world, WORDS("folder", "remove", "News"));
    world_run(world, WORDS("import", path));
    assert_int_equal(count(world, WORDS("feed", "list")), 0);
    assert_int_equal(count(world, WORDS("folder", "list")), 0);
    world_run(world, WORDS("feed", "add", url));
    assert_int_equal(count(world, WORDS("feed", "list")), 1);
}

static void a_subscription_is_its_users_alone(void **state)
{
    World *world = *state;
    char *url = "http://mine.test/feed";

    serve_feed(world, url, "", ITEM("1", "/1"));
    world_run(world, WORDS("feed", "add", url));
    world_new_user(world);

    g_autoptr(RpcClient) documents = world_documents(world);
    g_auto(ItemList) items = { 0 };
    g_auto(Done) done = { 0 };
    g_auto(FeedList) list = { 0 };

    assert_int_equal(count(world, WORDS("feed", "list")), 0);
    assert_fails(rpc_call(documents, doc_feed_items_1, &(ItemArgs){ url }, &items, &error),
                 STATUS_NOT_FOUND, "do not follow");
    assert_fails(rpc_call(documents, doc_feed_remove_1, &(Feed){ .url = url }, &done, &error),
                 STATUS_NOT_FOUND, "do not follow");
    assert_fails(
        rpc_call(documents, doc_feed_add_1, &(Feed){ .url = "file:///etc/passwd" }, &list, &error),
        STATUS_INVALID, "cannot be followed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_item_is_known_by_its_link_whatever_its_guid),
        cmocka_unit_test(polls_are_conditional_but_a_date_in_the_future_hides_nothing),
        cmocka_unit_test(a_feed_is_followed_through_a_redirect_and_says_when_it_fails),
        cmocka_unit_test(a_private_feed_is_fetched_with_its_token),
        cmocka_unit_test(an_import_polls_only_if_asked_and_undoes_no_removal),
        cmocka_unit_test(items_that_share_a_link_are_all_items),
        cmocka_unit_test(a_home_page_and_its_feed_are_one_subscription),
        cmocka_unit_test(a_feed_below_an_excluded_folder_is_not_polled),
        cmocka_unit_test(each_user_has_the_items_of_their_own_url),
        cmocka_unit_test(a_subscription_is_its_users_alone),
    };

    return cmocka_run_group_tests(tests, start_polling, world_teardown);
}
