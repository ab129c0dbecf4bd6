/* What becomes a bookmark's copy: past redirects and stand-ins, over several pages, for one user.
 */
#include "tests/support/prose.h"
#include "tests/support/world.h"

#define CONSENT                                                                                    \
    "<title>Innan du fortsätter</title><h1>Innan du fortsätter</h1><p>Vi och våra partner "     \
    "sparar uppgifter på din enhet för att mäta besök och välja annonser åt dig.<form "      \
    "method=post><button>Avvisa alla</button> <button>Godkänn alla</button></form>"
#define LOBBY                                                                                      \
    "<title>Seaside Inn</title><p>Our guests get their network code at the front desk, which is "  \
    "open from seven until midnight. We wish you a pleasant stay with us."

static void redirect(World *world, const char *from, const char *to, const char *more)
{
    g_autofree char *headers = g_strconcat("Location: ", to, "\n", more, NULL);

    web_script(world->web, from, &(WebReply){ .status = 302, .headers = headers });
}

/* Runs a command, and waits for the first attempt at each fetch that it causes. */
static void fetch(World *world, const char *const *words)
{
    world_run(world, words);
    world_run(world, WORDS("discover", "--pages", "0"));
}

static bool shows(World *world, const char *url, const char *field, const char *part)
{
    json_auto_t *rows = world_json(world, WORDS("show", url));
    const char *value = json_string_value(json_object_get(json_array_get(rows, 0), field));

    return value && strstr(value, part);
}

static bool has_text(World *world, const char *url, const char *part)
{
    g_auto(Run) run = world_try(world, NULL, WORDS("show", url, "--text"));

    return strstr(run.out, part) != NULL;
}

static void no_user_gets_what_anothers_request_brought(void **state)
{
    World *world = *state;
    const char *bare = "http://letter.test/7", *personal = "http://letter.test/7?mc_eid=X";

    web_serve_article(world->web, personal, "ETag: \"x\"\n", "subscriber X", "");
    web_serve_article(world->web, bare, NULL, "everybody", "");
    web_serve(world->web, "http://letter.test/", "<a href=/7>the seventh letter</a>");
    fetch(world, WORDS("add", personal));

    world_new_user(world);
    fetch(world, WORDS("add", bare));
    assert_true(has_text(world, bare, "everybody"));

    world_new_user(world);
    world_run(world, WORDS("add", "http://letter.test/"));
    world_run(world, WORDS("discover", "--keep-all", "--same-site"));
    assert_true(has_text(world, bare, "everybody"));
    assert_false(shows(world, bare, "url", "mc_eid"));

    g_autoptr(GPtrArray) seen = web_requests(world->web, bare);

    assert_int_equal(seen->len, 3);
    assert_lacks(((WebRequest *)seen->pdata[1])->headers, "If-None-Match");
    assert_int_equal(web_count(world->web, "http://letter.test/robots.txt"), 3);
}

static void a_consent_page_gives_no_copy_and_replaces_none(void **state)
{
    World *world = *state;
    const char *old = "http://paper.test/old", *fresh = "http://paper.test/new";

    web_serve_article(world->web, old, NULL, "wombats", "");
    fetch(world, WORDS("add", old));
    web_serve(world->web, "http://consent.paper.test/", CONSENT);
    redirect(world, old, "http://consent.paper.test/", "");
    redirect(world, fresh, "http://consent.paper.test/", "");
    fetch(world, WORDS("retry", old));
    fetch(world, WORDS("add", fresh));
    assert_true(shows(world, old, "state", "blocked"));
    assert_true(has_text(world, old, "wombats"));
    assert_true(shows(world, fresh, "problem", "consent"));
    assert_false(shows(world, fresh, "title", "Innan"));
    assert_false(has_text(world, fresh, "partner"));

    fetch(world, WORDS("add", "http://consent.paper.test/"));
    assert_true(shows(world, "http://consent.paper.test/", "title", "Innan"));
}

/* Three sites with a copy and three without lead to `portal`, one after the other. */
static void assert_as_if_offline(World *world, const char *name, const char *portal)
{
    g_autoptr(GPtrArray) urls = g_ptr_array_new_with_free_func(g_free);

    for (int i = 0; i < 6; i++) {
        g_ptr_array_add(urls, g_strdup_printf("http://%s%d.test/page", name, i));
        web_serve_article(world->web, urls->pdata[i], NULL, "axolotls", "");
        if (i % 2)
            fetch(world, WORDS("add", urls->pdata[i]));
    }
    for (int i = 0; i < 6; i++) {
        g_autofree char *location = g_strdup_printf("%s?visitor=%d", portal, i);

        web_serve(world->web, location, LOBBY);
        redirect(world, urls->pdata[i], location, "");
        fetch(world, WORDS(i % 2 ? "retry" : "add", urls->pdata[i]));
    }
    for (int i = 0; i < 6; i++) {
        assert_soon(shows(world, urls->pdata[i], "problem", "several sites"));
        assert_true(shows(world, urls->pdata[i], "state", i % 2 ? "ok" : "pending"));
        assert_int_equal(has_text(world, urls->pdata[i], "axolotls"), i % 2);
        assert_false(shows(world, urls->pdata[i], "title", "Seaside"));
    }

    /* Nor does any other failure count meanwhile. */
    fetch(world, WORDS("add", "http://unreachable.test/"));
    assert_true(shows(world, "http://unreachable.test/", "problem", "several sites"));

    for (int i = 0; i < 6; i++)
        web_serve_article(world->web, urls->pdata[i], NULL, "newts", "");
    for (int i = 0; i < 6; i++)
        assert_soon(has_text(world, urls->pdata[i], "newts"));
    assert_soon(shows(world, "http://unreachable.test/", "problem", "404"));
}

static void behind_a_portal_it_is_as_if_offline(void **state)
{
    assert_as_if_offline(*state, "inn", "http://wifi.hotel.test/welcome");
}

/* The ferret refuses this name by itself, without a connection. */
static void so_it_is_where_the_portal_may_not_be_requested(void **state)
{
    assert_as_if_offline(*state, "lodge", "http://wifi.localhost/welcome");
}

static void short_links_to_different_pages_are_no_portal(void **state)
{
    World *world = *state;

    for (int i = 0; i < 4; i++) {
        g_autofree char *url = g_strdup_printf("http://short%d.test/x", i);
        g_autofree char *video = g_strdup_printf("http://video.test/watch?v=%d", i);

        web_serve_article(world->web, video, NULL, url, "");
        redirect(world, url, video, "");
        fetch(world, WORDS("add", url));
        assert_true(has_text(world, url, url));
    }
}

static WebReply demand_cookie(const WebRequest *request, void *detour)
{
    return strstr(request->headers, "seen=1") ? (WebReply){ .body = "<title>Let in</title>" }
                                              : (WebReply){ .status = 302, .headers = detour };
}

static void a_cookie_lasts_for_its_chain_of_redirects_alone(void **state)
{
    World *world = *state;
    const char *url = "http://journal.test/story";

    web_script(world->web, url,
               &(WebReply){ .choose = demand_cookie, .data = "Location: http://id.test/\n" });
    redirect(world, "http://id.test/", "http://www.journal.test/hello", "Set-Cookie: id=2\n");
    redirect(world, "http://www.journal.test/hello", "http://id.test/back",
             "Set-Cookie: seen=1; Domain=journal.test; Max-Age=99999\n");
    redirect(world, "http://id.test/back", url, "");
    fetch(world, WORDS("add", url));
    assert_true(shows(world, url, "title", "Let in"));
    fetch(world, WORDS("retry", url));

    g_autoptr(GPtrArray) seen = web_requests(world->web, url);

    assert_int_equal(seen->len, 4);
    assert_lacks(((WebRequest *)seen->pdata[1])->headers, "id=2");
    assert_lacks(((WebRequest *)seen->pdata[2])->headers, "Cookie");
}

static WebReply reload_with_cookie(const WebRequest *request, G_GNUC_UNUSED void *data)
{
    return strstr(request->headers, "seen=1")
               ? (WebReply){ .body = "<title>Let in</title>" }
               : (WebReply){ .headers = "Set-Cookie: seen=1\n",
                             .body = "<meta http-equiv=refresh content='0; url=/'>" };
}

static void a_page_that_sets_a_cookie_and_reloads_is_fetched(void **state)
{
    World *world = *state;

    web_script(world->web, "http://reload.test/", &(WebReply){ .choose = reload_with_cookie });
    fetch(world, WORDS("add", "http://reload.test/"));
    assert_true(shows(world, "http://reload.test/", "title", "Let in"));
}

static void a_redirect_may_take_a_secret_only_to_the_host_that_gave_it(void **state)
{
    World *world = *state;
    const char *magic = "http://app.test/in?login_token=9f8a7b6c5d4e3f2a";

    web_serve_article(world->web, magic, NULL, "members", "");
    redirect(world, "http://clicks.test/1", magic, "");
    redirect(world, "http://app.test/guest", magic, "");
    fetch(world, WORDS("add", "http://clicks.test/1"));
    assert_true(shows(world, "http://clicks.test/1", "state", "blocked"));
    assert_int_equal(web_count(world->web, magic), 0);
    fetch(world, WORDS("add", "http://app.test/guest"));
    assert_true(shows(world, "http://app.test/guest", "state", "ok"));
    fetch(world, WORDS("retry", "http://clicks.test/1"));
    assert_true(shows(world, "http://clicks.test/1", "state", "ok"));
}

static void an_article_on_several_pages_is_one_copy_and_loses_none(void **state)
{
    World *world = *state;
    const char *url = "http://long.test/rye";

    web_serve_article(world->web, url, NULL, "otters", "<a rel=next href='?page=2'>Next</a>");
    redirect(world, "http://long.test/rye?page=2", "/rye/2/", "");
    web_serve_article(world->web, "http://long.test/rye/2/", NULL, "pangolins",
                      "<a rel=next href=/rye/3/>Next</a>");
    web_serve_article(world->web, "http://long.test/rye/3/", NULL, "quokkas",
                      "<a rel=next href=/spelt>Next</a>");
    fetch(world, WORDS("add", url));

    g_auto(Run) text = world_try(world, NULL, WORDS("show", url, "--text"));
    const char *second = strstr(text.out, "pangolins");

    assert_non_null(second);
    assert_contains(second, "quokkas");
    assert_lacks(second, "otters");
    assert_false(shows(world, url, "problem", "next page"));
    assert_int_equal(web_count(world->web, "http://long.test/spelt"), 0);

    web_serve_article(world->web, "http://long.test/subscribe", NULL, "our prices", "");
    redirect(world, "http://long.test/rye/3/", "/subscribe", "");
    fetch(world, WORDS("retry", url));
    assert_true(shows(world, url, "problem", "next page"));
    assert_true(has_text(world, url, "quokkas"));
}

static int start(void **state)
{
    World *world = *state = world_new();

    world_set(world, "retry_ms", "2000");
    world_run(world, WORDS("up"));
    return 0;
}

static int new_user(void **state)
{
    world_new_user(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(no_user_gets_what_anothers_request_brought, new_user),
        cmocka_unit_test_setup(a_consent_page_gives_no_copy_and_replaces_none, new_user),
        cmocka_unit_test_setup(behind_a_portal_it_is_as_if_offline, new_user),
        cmocka_unit_test_setup(so_it_is_where_the_portal_may_not_be_requested, new_user),
        cmocka_unit_test_setup(short_links_to_different_pages_are_no_portal, new_user),
        cmocka_unit_test_setup(a_cookie_lasts_for_its_chain_of_redirects_alone, new_user),
        cmocka_unit_test_setup(a_page_that_sets_a_cookie_and_reloads_is_fetched, new_user),
        cmocka_unit_test_setup(a_redirect_may_take_a_secret_only_to_the_host_that_gave_it,
                               new_user),
        cmocka_unit_test_setup(an_article_on_several_pages_is_one_copy_and_loses_none, new_user),
    };

    return cmocka_run_group_tests(tests, start, world_teardown);
}
