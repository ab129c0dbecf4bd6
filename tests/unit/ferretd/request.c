/* Single requests, against servers that the test starts. */
#include "ferretd/request.h"

#include "common/base/clock.h"
#include "common/base/settings.h"
#include "tests/support/test.h"
#include "tests/support/web.h"

static Web *web;
static Requests *requests;
static Response response; /* the last one */

static int setup(G_GNUC_UNUSED void **state)
{
    settings = (Settings){ .fetch_connections = 1,
                           .fetch_timeout_ms = 20000,
                           .page_limit_kb = 256,
                           .allow_hosts = "127.0.0.1",
                           .contact = "",
                           .ca_file = "" };
    web = web_new();

    g_autofree char *proxy = g_strdup_printf("http://127.0.0.1:%d", web_port(web));

    g_setenv("http_proxy", proxy, TRUE);
    g_setenv("https_proxy", proxy, TRUE);
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    return 0;
}

static int teardown(G_GNUC_UNUSED void **state)
{
    response_clear(&response);
    g_clear_pointer(&requests, requests_free);
    web_free(web);
    return 0;
}

static const Response *send_request(const Request *request)
{
    if (!requests)
        requests = requests_new();
    requests_start(requests, request, web);
    response_clear(&response);
    while (!requests_collect(requests, &response))
        requests_run(requests, SECOND);
    return &response;
}

static const Response *fetch(const char *url, WebReply reply)
{
    web_script(web, url, &reply);
    return send_request(&(Request){ url });
}

static WebReply echo_headers(const WebRequest *request, G_GNUC_UNUSED void *unused)
{
    return (WebReply){ .body = request->headers };
}

static const char *headers_sent_to(const char *url, const char *cookies)
{
    web_script(web, url, &(WebReply){ .choose = echo_headers });
    return send_request(&(Request){ url, .cookies = cookies })->body->str;
}

TEST(cookies_go_only_with_the_jar_and_only_where_they_belong)
{
    const char *headers = "Location: /\nSet-Cookie: own=1; HttpOnly\n"
                          "Set-Cookie: shared=2; Domain=a.test\nSet-Cookie: deep=3; Path=/deep\n"
                          "Set-Cookie: foreign=4; Domain=b.test\nSet-Cookie: latin=\xe9\n";
    g_autofree char *jar = g_strdup(fetch("http://a.test/", (WebReply){ 302, headers })->cookies);

    assert_true(g_utf8_validate(jar, -1, NULL));
    assert_lacks(headers_sent_to("http://a.test/", NULL), "Cookie");
    assert_null(response.cookies);
    assert_contains(headers_sent_to("http://a.test/", jar), "own=1");
    assert_lacks(response.body->str, "deep");
    assert_contains(headers_sent_to("http://www.a.test/", jar), "Cookie: shared=2\n");
    assert_lacks(headers_sent_to("http://b.test/", jar), "Cookie");
    assert_contains(response.cookies, "own\t1");
    assert_lacks(headers_sent_to("http://a.test/", NULL), "Cookie");
}

TEST(a_later_hop_replaces_and_removes_cookies)
{
    g_autofree char *jar = g_strdup(
        fetch("http://a.test/", (WebReply){ 302, "Set-Cookie: a=1\nSet-Cookie: b=1\n" })->cookies);

    web_script(web, "http://a.test/",
               &(WebReply){ 302, "Set-Cookie: a=2\nSet-Cookie: b=; Max-Age=0\n" });

    g_autofree char *next =
        g_strdup(send_request(&(Request){ "http://a.test/", .cookies = jar })->cookies);

    assert_contains(headers_sent_to("http://a.test/", next), "Cookie: a=2\n");
}

TEST(the_jar_has_a_limit_and_is_left_behind_where_nothing_leads_on)
{
    g_autofree char *value = g_strnfill(3000, 'v');
    g_autoptr(GString) headers = g_string_new(NULL);

    for (int i = 0; i < 20; i++)
        g_string_append_printf(headers, "Set-Cookie: c%d=%s\n", i, value);
    assert_in_range(strlen(fetch("http://a.test/", (WebReply){ 302, headers->str })->cookies),
                    15000, 16384);
    assert_null(fetch("http://a.test/", (WebReply){ 404, headers->str })->cookies);
    assert_lacks(headers_sent_to("http://a.test/", NULL), "Cookie");
}

#define WITH_WEB(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WEB(cookies_go_only_with_the_jar_and_only_where_they_belong),
        WITH_WEB(a_later_hop_replaces_and_removes_cookies),
        WITH_WEB(the_jar_has_a_limit_and_is_left_behind_where_nothing_leads_on),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
