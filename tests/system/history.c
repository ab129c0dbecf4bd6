/* Bookmarks are checked again: their changes are kept, and their failures counted. */

#include "tests/support/prose.h"
#include "tests/support/world.h"

static int start_impatient(void **state)
{
    World *world = world_new();

    world_set(world, "RECHECK_S", "1");
    world_set(world, "RETRY_MS", "50");
    world_run(world, WORDS("up"));
    *state = world;
    return 0;
}

static bool prints(World *world, const char *const *words, const char *part)
{
    g_auto(Run) run = world_try(world, NULL, words);

    return strstr(run.out, part) != NULL;
}

static bool has_state(World *world, const char *url, const char *state)
{
    json_auto_t *pages = world_json(world, WORDS("show", url));

    return strcmp(json_string_value(json_object_get(json_array_get(pages, 0), "state")), state) ==
           0;
}

static Id id_of(World *world, const char *url)
{
    json_auto_t *pages = world_json(world, WORDS("show", url));

    return (Id)json_integer_value(json_object_get(json_array_get(pages, 0), "id"));
}

static VersionList versions_of(World *world, const char *url)
{
    g_autoptr(RpcClient) documents = world_documents(world);
    VersionList list = { 0 };

    assert_ok(
        rpc_call(documents, doc_versions_1, &(HistoryArgs){ id_of(world, url) }, &list, &error));
    return list;
}

static void each_change_of_the_text_is_a_version_until_it_is_trimmed(void **state)
{
    World *world = *state;
    const char *url = "http://versions.test/";

    web_serve_article(world->web, url, NULL, "rye", "");
    world_run(world, WORDS("add", url));
    assert_soon(has_state(world, url, "ok"));
    web_serve_article(world->web, url, NULL, "rye", "<script>advert(2)</script>");
    assert_true(web_await(world->web, url, web_count(world->web, url) + 2));
    web_serve_article(world->web, url, NULL, "rye",
                      "<p>A last word has been added about spelt, too.");
    assert_soon(prints(world, WORDS("search", "spelt"), url));

    g_auto(VersionList) list = versions_of(world, url);
    const Version *second = VAL(&list, versions) + 1;

    assert_int_equal(LEN(&list, versions), 2);
    assert_true(second->percent > 0 && second->percent < 20);
    assert_true(second->percent_per_hour > second->percent);
    assert_true(prints(world, WORDS("diff", url), "spelt"));

    g_autoptr(RpcClient) documents = world_documents(world);
    VersionRef first = { id_of(world, url), 1 };
    g_auto(BodyReply) body = { 0 };
    g_auto(TextReply) text = { 0 };
    g_auto(Done) done = { 0 };

    assert_ok(rpc_call(documents, doc_body_1, &first, &body, &error));
    assert_null(g_strstr_len(VAL(&body.body, bytes), LEN(&body.body, bytes), "advert"));
    assert_ok(rpc_call(documents, doc_trim_versions_1, &(HistoryArgs){ first.id }, &done, &error));
    assert_fails(rpc_call(documents, doc_text_1, &first, &text, &error), STATUS_NOT_FOUND,
                 "no version 1");
    assert_true(prints(world, WORDS("show", url, "--text"), "spelt"));
    world_run(world, WORDS("remove", url));
}

static void a_recheck_is_conditional(void **state)
{
    World *world = *state;
    const char *url = "http://conditional.test/";

    web_serve_article(world->web, url, "ETag: \"one\"\n", "oats", "");
    world_run(world, WORDS("add", url));
    assert_true(web_await(world->web, url, 3));

    g_autoptr(GPtrArray) requests = web_requests(world->web, url);
    g_auto(VersionList) list = versions_of(world, url);

    assert_contains(((const WebRequest *)requests->pdata[requests->len - 1])->headers, "\"one\"");
    assert_int_equal(LEN(&list, versions), 1);
    assert_true(has_state(world, url, "ok"));
    world_run(world, WORDS("remove", url));
}

static void a_page_that_goes_bad_is_flagged_and_its_good_copy_stays(void **state)
{
    static const WebReply replacements[] = {
        { 404, .body = "gone" },
        { 301, "Location: /\n", "" },
        { .body = "<title>Log in</title><form><input name=u><input type=password name=p></form>" },
        { .body =
              "<title>This domain is for sale</title><h1>This domain is for sale</h1>Buy this domain." },
    };
    World *world = *state;

    web_serve(world->web, "http://bad1.test/",
              "<title>Welcome</title><p>This is the front page of our shop, which sells ovens.");
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++) {
        g_autofree char *url = g_strdup_printf("http://bad%zu.test/page", i);

        web_serve_article(world->web, url, NULL, "barley", "");
        world_run(world, WORDS("add", url));
        assert_soon(has_state(world, url, "ok"));

        unsigned before = web_count(world->web, url);

        web_script(world->web, url, &replacements[i]);
        assert_soon(has_state(world, url, "dead"));
        assert_true(web_count(world->web, url) >= before + 3);
        assert_true(prints(world, WORDS("show", url, "--text"), "barley"));
        web_serve_article(world->web, url, NULL, "barley", "");
        world_run(world, WORDS("retry", url));
        assert_soon(has_state(world, url, "ok"));
        world_run(world, WORDS("remove", url));
    }
}

static void a_new_title_is_taken_and_is_no_version(void **state)
{
    static const char *const titles[] = { "Draft", "Finished" };
    World *world = *state;
    const char *url = "http://retitled.test/";

    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        g_autofree char *html = g_strdup_printf(
            "<title>%s</title><article><p>%s</article>", titles[i],
            "The dough rests overnight in a cool room. It is then shaped, and baked in a hot oven until the crust is dark. "
            "A loaf that sounds hollow is done. It should cool on a rack for a whole day before anyone cuts it.");

        web_serve(world->web, url, html);
        world_run(world, WORDS("add", url));
        assert_soon(prints(world, WORDS("search", titles[i]), url));
    }

    g_auto(VersionList) list = versions_of(world, url);

    assert_int_equal(LEN(&list, versions), 1);
    assert_true(prints(world, WORDS("show", url, "--html"), "Finished"));
    world_run(world, WORDS("remove", url));
}

static void a_new_url_brings_its_own_copy_whatever_that_holds(void **state)
{
    static const char *const urls[] = { "http://moved.test/article", "http://moved.test/planner",
                                        "http://moved.test/sketchpad" };
    World *world = *state;

    web_serve_article(world->web, urls[0], NULL, "quinoa", "");
    web_serve(world->web, urls[1],
              "<title>Almanac</title><div id=app></div><script src=a.js></script>");
    web_serve(world->web, urls[2],
              "<title>Easel</title><div id=app></div><script src=a.js></script>");
    world_run(world, WORDS("add", urls[0]));
    assert_soon(has_state(world, urls[0], "ok"));
    world_run(world, WORDS("edit", urls[0], "--url", urls[1]));
    assert_soon(prints(world, WORDS("search", "almanac"), urls[1]));
    world_run(world, WORDS("edit", urls[1], "--url", urls[2]));
    assert_soon(prints(world, WORDS("search", "easel"), urls[2]));

    g_auto(VersionList) list = versions_of(world, urls[2]);

    assert_int_equal(LEN(&list, versions), 3);
    world_run(world, WORDS("remove", urls[2]));
}

static void an_upload_gives_way_to_a_retry_and_stays_as_a_version(void **state)
{
    World *world = *state;
    char *url = "http://uploaded.test/";
    char saved[] = "<title>Teff</title><!-- saved by hand --><p>Teff is the smallest of grains.";
    g_autoptr(RpcClient) documents = world_documents(world);
    Draft draft = { .node.url = url,
                    .body = { .content_type = "text/html", .bytes = { strlen(saved), saved } } };
    InsertArgs args = { .drafts = { 1, &draft } };
    g_auto(InsertReply) reply = { 0 };

    web_serve(world->web, url,
              "<title>Teff</title><!-- served --><p>Teff is the smallest of grains.");
    assert_ok(rpc_call(documents, doc_insert_1, &args, &reply, &error));
    assert_true(prints(world, WORDS("show", url, "--html"), "by hand"));
    world_run(world, WORDS("retry", url));
    assert_soon(prints(world, WORDS("show", url, "--html"), "served"));

    g_auto(VersionList) list = versions_of(world, url);

    assert_int_equal(LEN(&list, versions), 2);
    world_run(world, WORDS("remove", url));
}

static void a_retry_renews_a_copy_whose_image_alone_has_changed(void **state)
{
    World *world = *state;
    const char *url = "http://pictured.test/";

    web_serve_article(world->web, url, NULL, "emmer", "<img src=old.png>");
    world_run(world, WORDS("add", url));
    assert_soon(has_state(world, url, "ok"));
    web_serve_article(world->web, url, NULL, "emmer", "<img src=new.png>");
    assert_true(web_await(world->web, url, web_count(world->web, url) + 2));
    assert_true(prints(world, WORDS("show", url, "--html"), "old.png"));
    world_run(world, WORDS("retry", url));
    assert_soon(prints(world, WORDS("show", url, "--html"), "new.png"));

    g_auto(VersionList) list = versions_of(world, url);

    assert_int_equal(LEN(&list, versions), 1);
    world_run(world, WORDS("remove", url));
}

static void a_secret_is_sent_once_for_each_time_that_the_user_asks(void **state)
{
    World *world = *state;
    const char *url = "http://secret.test/report?access_token=9f8a7b6c5d4e3f2a";
    const char *clock = "http://clock.test/";

    web_serve_article(world->web, url, NULL, "einkorn", "");
    web_serve_article(world->web, clock, NULL, "time", "");
    world_run(world, WORDS("add", url, clock));
    assert_true(web_await(world->web, clock, 2));
    assert_int_equal(web_count(world->web, url), 0);
    world_run(world, WORDS("retry", url));
    assert_soon(has_state(world, url, "ok"));
    assert_true(web_await(world->web, clock, web_count(world->web, clock) + 2));
    assert_int_equal(web_count(world->web, url), 1);
    assert_true(has_state(world, url, "ok"));
    world_run(world, WORDS("remove", url, clock));
}

static void another_user_sees_no_copy_and_no_history(void **state)
{
    World *world = *state;
    const char *url = "http://private.test/";

    web_serve_article(world->web, url, NULL, "millet", "");
    world_run(world, WORDS("add", url));
    assert_soon(has_state(world, url, "ok"));

    VersionRef ref = { id_of(world, url) };
    HistoryArgs history = { ref.id };

    world_new_user(world);

    g_autoptr(RpcClient) documents = world_documents(world);
    g_auto(BodyReply) body = { 0 };
    g_auto(TextReply) text = { 0 };
    g_auto(VersionList) list = { 0 };
    g_auto(Done) done = { 0 };

    assert_fails(rpc_call(documents, doc_body_1, &ref, &body, &error), STATUS_NOT_FOUND, "");
    assert_fails(rpc_call(documents, doc_text_1, &ref, &text, &error), STATUS_NOT_FOUND, "");
    assert_fails(rpc_call(documents, doc_versions_1, &history, &list, &error), STATUS_NOT_FOUND,
                 "");
    assert_fails(rpc_call(documents, doc_trim_versions_1, &history, &done, &error),
                 STATUS_NOT_FOUND, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_of_the_text_is_a_version_until_it_is_trimmed),
        cmocka_unit_test(a_recheck_is_conditional),
        cmocka_unit_test(a_page_that_goes_bad_is_flagged_and_its_good_copy_stays),
        cmocka_unit_test(a_new_title_is_taken_and_is_no_version),
        cmocka_unit_test(a_new_url_brings_its_own_copy_whatever_that_holds),
        cmocka_unit_test(an_upload_gives_way_to_a_retry_and_stays_as_a_version),
        cmocka_unit_test(a_retry_renews_a_copy_whose_image_alone_has_changed),
        cmocka_unit_test(a_secret_is_sent_once_for_each_time_that_the_user_asks),
        cmocka_unit_test(another_user_sees_no_copy_and_no_history),
    };

    return cmocka_run_group_tests(tests, start_impatient, world_teardown);
}
