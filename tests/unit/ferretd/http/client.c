/* Single requests, against servers that the test starts. */
#include "ferretd/http/client.h"

#include "common/base/clock.h"
#include "common/base/settings.h"
#include "ferretd/http/proxy.h"
#include "tests/support/packed.h"
#include "tests/support/raw-server.h"
#include "tests/support/test.h"
#include "tests/support/web.h"

#define PROBE_URL "http://" PROBE_HOST "/"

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

static const Response *send_request(const FetchRequest *request)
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
    return send_request(&(FetchRequest){ url });
}

static WebReply echo_headers(const WebRequest *request, G_GNUC_UNUSED void *unused)
{
    return (WebReply){ .body = request->headers };
}

static const char *headers_sent_to(const char *url, const char *cookies)
{
    web_script(web, url, &(WebReply){ .choose = echo_headers });
    return send_request(&(FetchRequest){ url, .cookies = cookies })->body->str;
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
        g_strdup(send_request(&(FetchRequest){ "http://a.test/", .cookies = jar })->cookies);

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

TEST(a_request_names_the_users_language)
{
    g_setenv("LANGUAGE", "de_AT", TRUE);
    assert_contains(headers_sent_to("http://a.test/", NULL), "Accept-Language: de-AT,de;q=0.9,en;");
    assert_contains(response.body->str, "Accept-Encoding: gzip, deflate, br, zstd\n");
}

static int64_t pause_for(const char *value)
{
    g_autofree char *headers = g_strdup_printf("Retry-After: %s\n", value);

    return fetch("http://a.test/", (WebReply){ 429, headers })->retry_after;
}

TEST(retry_after_holds_for_up_to_a_day)
{
    assert_int_equal(pause_for("120"), 2 * MINUTE);
    assert_int_equal(pause_for("72000"), 20 * HOUR);
    assert_int_equal(pause_for("20300101"), DAY);
    assert_int_equal(pause_for("99999999999999999999999"), DAY);
    assert_int_equal(pause_for("Fri, 01 Jan 2145 00:00:00 GMT"), DAY);
    assert_int_equal(pause_for("Sun, 06 Nov 1994 08:49:37 GMT"), 0);
    assert_int_equal(pause_for("-5"), 0);
    assert_int_equal(pause_for("soon"), 0);
}

static Fault fault_at(const char *url)
{
    return send_request(&(FetchRequest){ url })->fault;
}

static WebReply refuse(const WebRequest *request, void *status)
{
    static _Thread_local char page[256];

    g_snprintf(page, sizeof page, "<h1>Not through here</h1>%s at %" G_GINT64_FORMAT, request->url,
               request->began);
    return (WebReply){ *(int *)status, .body = page, .hang_up = *(int *)status == 0 };
}

TEST(a_proxy_that_refuses_everything_is_not_taken_for_the_sites)
{
    static const char *const urls[] = { "http://a.test/", "http://b.test/x", PROBE_URL };
    static int statuses[] = { 503, 500, 403, 401, 400, 451, 407, 511, 0 };

    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        bool silent = statuses[i] == 503 || statuses[i] == 500;

        for (size_t j = 0; j < G_N_ELEMENTS(urls); j++)
            web_script(web, urls[j], &(WebReply){ .choose = refuse, .data = &statuses[i] });
        for (size_t j = 0; j < 2; j++) {
            assert_int_equal(fault_at(urls[j]), silent ? FAULT_SILENCE : FAULT_OURS);
            assert_false(response.online);
            assert_contains(response.problem, "proxy");
        }
    }
}

TEST(an_earlier_answer_does_not_vouch_for_a_proxy_that_has_begun_to_refuse)
{
    static int status = 503;

    fetch("http://a.test/", (WebReply){ .body = "Rye" });
    web_script(web, PROBE_URL, &(WebReply){ .choose = refuse, .data = &status });
    fetch("http://a.test/", (WebReply){ .choose = refuse, .data = &status });
    assert_int_equal(fault_at("http://a.test/"), FAULT_SILENCE);
    assert_false(response.online);
}

TEST(a_sites_refusal_counts_through_a_working_proxy)
{
    static const int statuses[] = { 503, 500, 403, 404, 410 };

    web_script(web, PROBE_URL, &(WebReply){ 503, "Server: relay\n", "<h1>No such host</h1>" });
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        fetch("http://a.test/", (WebReply){ statuses[i], "Server: site\n", "<h1>Sorry</h1>" });
        assert_int_equal(response.fault, FAULT_NONE);
        assert_int_equal(response.status, statuses[i]);
        assert_string_equal(response.body->str, "<h1>Sorry</h1>");
    }
    assert_int_equal(fetch("http://a.test/", (WebReply){ .hang_up = true })->fault, FAULT_SITE);
    assert_in_range(web_count(web, PROBE_URL), 1, 4);
}

TEST(a_proxy_that_signs_its_refusal_needs_no_probe)
{
    fetch("http://a.test/", (WebReply){ 403, "X-Squid-Error: ERR_ACCESS_DENIED 0\n" });
    assert_int_equal(response.fault, FAULT_OURS);
    fetch("http://a.test/", (WebReply){ 503, "Proxy-Status: relay; error=dns_error\n" });
    assert_int_equal(response.fault, FAULT_SILENCE);
    assert_int_equal(web_count(web, PROBE_URL), 0);
}

TEST(a_refused_tunnel_is_the_proxys_doing_while_plain_http_works)
{
    static const int statuses[] = { 403, 404, 405, 407, 302, 502, 503 };

    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        fetch("http://a.test/", (WebReply){ .body = "Rye" });
        web_script(web, "a.test:443", &(WebReply){ statuses[i] });
        assert_int_equal(fault_at("https://a.test/"),
                         statuses[i] >= 500 ? FAULT_SILENCE : FAULT_OURS);
        assert_false(response.online);
        assert_contains(response.problem, "proxy");
    }
}

TEST(a_captive_portal_is_as_good_as_no_network)
{
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/", web_port(web));

    assert_int_equal(fetch(url, (WebReply){ 511, .body = "Log in" })->fault, FAULT_OURS);
    assert_false(response.online);
}

TEST(a_request_can_be_cancelled_during_its_probe)
{
    web_script(web, "http://a.test/", &(WebReply){ 503 });
    web_script(web, PROBE_URL, &(WebReply){ .delay = HOUR });
    requests = requests_new();

    Transfer *transfer = requests_start(requests, &(FetchRequest){ "http://a.test/" }, web);

    while (web_count(web, PROBE_URL) == 0)
        requests_run(requests, 10 * MILLISECOND);
    requests_cancel(requests, transfer);
    assert_int_equal(fetch("http://a.test/", (WebReply){ .body = "Rye" })->status, 200);
}

#define PAGE "<title>Rye</title><p>Rye flour holds much water."
#define OK "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"

/* Over TLS, which ends without close_notify. */
static const Response *fetch_raw(const char *head, const char *body, size_t size)
{
    g_autofree char *certificate = NULL;
    g_autoptr(GString) answer = g_string_append_len(g_string_new(head), body, (gssize)size);

    close(g_file_open_tmp(NULL, &certificate, NULL));

    g_autoptr(RawServer) server = raw_server_new(certificate, answer);
    g_autofree char *url = g_strdup_printf("https://127.0.0.1:%d/", raw_server_port(server));

    settings.ca_file = certificate;
    send_request(&(FetchRequest){ url });
    g_clear_pointer(&requests, requests_free);
    settings.ca_file = "";
    unlink(certificate);
    return &response;
}

static void assert_is_page(const Response *got)
{
    assert_string_equal(got->fault ? got->problem : got->body->str, PAGE);
}

TEST(https_may_end_abruptly_unless_the_body_shows_a_cut)
{
    g_autofree char *text = g_strnfill(200000, 'a');

    assert_string_equal(fetch_raw(OK "\r\n", text, strlen(text))->body->str, text);
    assert_is_page(fetch_raw(OK "\r\n", PAGE, strlen(PAGE)));
    assert_int_equal(fetch_raw(OK "Content-Length: 99\r\n\r\n", PAGE, strlen(PAGE))->fault,
                     FAULT_SITE);
    assert_int_equal(fetch_raw(OK "Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n", "", 0)->fault,
                     FAULT_SITE);
}

TEST(a_compressed_body_shows_whether_it_is_whole)
{
    g_autoptr(GString) packed = packed_as("gzip", PAGE, strlen(PAGE));
    g_autoptr(GString) flushed = packed_as("flushed", PAGE, strlen(PAGE));
    const char *unframed = OK "Content-Encoding: gzip\r\n\r\n";
    const char *gzip = "Content-Encoding: gzip\n";

    assert_is_page(fetch_raw(unframed, packed->str, packed->len));
    assert_contains(fetch_raw(unframed, packed->str, packed->len - 12)->problem, "cut short");
    assert_contains(fetch_raw(unframed, flushed->str, flushed->len)->problem, "cut short");
    assert_is_page(fetch("http://a.test/", (WebReply){ 200, gzip, flushed->str, flushed->len }));
    assert_int_equal(
        fetch("http://a.test/", (WebReply){ 200, gzip, packed->str, packed->len - 12 })->fault,
        FAULT_SITE);
}

TEST(a_length_from_before_compression_is_accepted)
{
    g_autofree char *text = g_strnfill(900, 'a');
    g_autoptr(GString) packed = packed_as("gzip", text, 900);

    fetch_raw(OK "Content-Encoding: gzip\r\nContent-Length: 900\r\n\r\n", packed->str, packed->len);
    assert_int_equal(response.fault, FAULT_NONE);
    assert_string_equal(response.body->str, text);
}

TEST(encodings_may_be_wrong_or_spread_over_several_headers)
{
    g_autoptr(GString) inner = packed_as("raw", PAGE, strlen(PAGE));
    g_autoptr(GString) outer = g_string_append(packed_as("br", inner->str, inner->len), "\r\n");
    const char *headers =
        "Content-Encoding: deflate\nContent-Encoding: UTF-8\nContent-Encoding: br\n";

    assert_is_page(fetch("http://a.test/", (WebReply){ 200, headers, outer->str, outer->len }));
    assert_is_page(fetch("http://a.test/", (WebReply){ 200, headers, PAGE }));
}

#define WITH_WEB(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WEB(cookies_go_only_with_the_jar_and_only_where_they_belong),
        WITH_WEB(a_later_hop_replaces_and_removes_cookies),
        WITH_WEB(the_jar_has_a_limit_and_is_left_behind_where_nothing_leads_on),
        WITH_WEB(a_request_names_the_users_language),
        WITH_WEB(retry_after_holds_for_up_to_a_day),
        WITH_WEB(a_proxy_that_refuses_everything_is_not_taken_for_the_sites),
        WITH_WEB(an_earlier_answer_does_not_vouch_for_a_proxy_that_has_begun_to_refuse),
        WITH_WEB(a_sites_refusal_counts_through_a_working_proxy),
        WITH_WEB(a_proxy_that_signs_its_refusal_needs_no_probe),
        WITH_WEB(a_refused_tunnel_is_the_proxys_doing_while_plain_http_works),
        WITH_WEB(a_captive_portal_is_as_good_as_no_network),
        WITH_WEB(a_request_can_be_cancelled_during_its_probe),
        WITH_WEB(https_may_end_abruptly_unless_the_body_shows_a_cut),
        WITH_WEB(a_compressed_body_shows_whether_it_is_whole),
        WITH_WEB(a_length_from_before_compression_is_accepted),
        WITH_WEB(encodings_may_be_wrong_or_spread_over_several_headers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
