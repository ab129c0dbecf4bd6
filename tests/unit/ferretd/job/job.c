/* From a request, against servers that the test starts, to the result that would be stored. */
#include "ferretd/job/job.h"

#include "common/base/clock.h"
#include "common/base/compress.h"
#include "common/base/settings.h"
#include "common/extract/page.h"
#include "ferretd/http/client.h"
#include "ferretd/job/read.h"
#include "tests/support/test.h"
#include "tests/support/web.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <glib/gstdio.h>
#include <netdb.h>
#include <zlib.h>

#define ARTICLE                                                                                    \
    "<title>Rye</title><p>Rye flour holds much water, so the dough stays sticky however long it "  \
    "is kneaded. Bake it in a tin, and let it rest for a day. See <a href=/oven>the oven</a>."

static Web *web;

/* Stands in for the system's, in libcurl too, so that no name is ever looked up. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");

    if (g_str_equal(name, "inside.direct") || g_str_equal(name, "127.0.0.1"))
        return real("127.0.0.1", service, hints, found);
    return g_str_equal(name, "gone.direct") ? EAI_NONAME : EAI_AGAIN;
}

static void use_proxy(int port)
{
    g_autofree char *proxy = g_strdup_printf("http://127.0.0.1:%d", port);

    g_setenv("http_proxy", proxy, TRUE);
    g_setenv("https_proxy", proxy, TRUE);
    g_setenv("no_proxy", "127.0.0.1,direct", TRUE);
}

static int setup(G_GNUC_UNUSED void **state)
{
    settings = (Settings){ .fetch_connections = 1,
                           .fetch_timeout_ms = 20000,
                           .page_limit_kb = 256,
                           .allow_hosts = "127.0.0.1",
                           .contact = "me@a.test",
                           .ca_file = "" };
    web = web_new();
    use_proxy(web_port(web));
    return 0;
}

static int teardown(G_GNUC_UNUSED void **state)
{
    web_free(web);
    return 0;
}

/* The job is made without the guard, so that the request's own is what the tests see. */
static Job *run(const char *url, Errand errand)
{
    g_autoptr(Requests) requests = requests_new();

    errand.url = g_strdup(url);

    Job *job = job_new(&errand, &(RouteRules){ .allow_hosts = "127.0.0.1" });
    FetchRequest request = { job->url, job->errand.purpose == FOR_FEED ? WANT_LIST : WANT_PAGE,
                             job->errand.etag, job->errand.last_modified };

    requests_start(requests, &request, job);
    while (!requests_collect(requests, &job->response))
        requests_run(requests, SECOND);
    job_read(job);
    return job;
}

static Job *fetch(WebReply reply)
{
    web_script(web, "http://a.test/", &reply);
    return run("http://a.test/", (Errand){ 0 });
}

/* Frees the job. */
static void assert_outcome(Job *job, Outcome outcome, const char *words)
{
    const Fetched *result = &job->result;
    const char *text = result->location ? result->location : result->problem ? result->problem : "";

    if (result->outcome != outcome)
        fail_msg("outcome %d, not %d: %s", result->outcome, outcome, text);
    assert_contains(text, words);
    job_free(job);
}

TEST(a_page_is_read_and_its_body_kept_as_sent)
{
    g_autoptr(Job) job = fetch((WebReply){ .body = ARTICLE });
    size_t size;
    g_autoptr(Page) page = page_unpack(&job->result.page, PART_TEXT, NULL);
    g_autofree char *body = decompress_bytes(page->text, VAL(&job->result, body),
                                             LEN(&job->result, body), BODY_MAX, &size, NULL);

    assert_int_equal(job->result.outcome, FETCH_PAGE);
    assert_true(job->result.approved && job->result.requested);
    assert_string_equal(job->result.page.facts.title, "Rye");
    assert_string_equal(body, ARTICLE);
}

TEST(a_request_says_who_we_are_and_nothing_about_the_user)
{
    for (int i = 0; i < 2; i++)
        job_free(fetch((WebReply){ .body = ARTICLE, .headers = "Set-Cookie: a=b\n" }));

    g_autoptr(GPtrArray) seen = web_requests(web, "");
    const char *headers = ((WebRequest *)seen->pdata[1])->headers;

    assert_contains(headers, "User-Agent: Fossick/");
    assert_contains(headers, "+me@a.test");
    assert_contains(headers, "gzip");
    assert_lacks(headers, "Cookie");
    assert_lacks(headers, "Referer");
}

TEST(each_status_has_its_outcome)
{
    assert_outcome(fetch((WebReply){ .status = 404 }), FETCH_FAILED, "404");
    assert_outcome(fetch((WebReply){ .status = 500 }), FETCH_FAILED, "500");
    assert_outcome(fetch((WebReply){ .status = 304 }), FETCH_FAILED, "304");
    assert_outcome(fetch((WebReply){ .status = 302 }), FETCH_FAILED, "302");
    assert_outcome(fetch((WebReply){ .status = 401 }), FETCH_BLOCKED, "login");
    assert_outcome(fetch((WebReply){ .status = 429 }), FETCH_POSTPONED, "429");
    assert_outcome(fetch((WebReply){ .status = 503, .headers = "Retry-After: 9\n" }),
                   FETCH_POSTPONED, "503");
    assert_outcome(fetch((WebReply){ .hang_up = true }), FETCH_FAILED, "connection");
}

TEST(a_redirect_is_reported_but_never_followed)
{
    assert_outcome(fetch((WebReply){ .status = 301, .headers = "Location: /kö ln#x\n" }),
                   FETCH_REDIRECT, "http://a.test/k%C3%B6%20ln");
    assert_outcome(fetch((WebReply){ .body = "<meta http-equiv=refresh content='0;url=/new'>" }),
                   FETCH_REDIRECT, "http://a.test/new");
    assert_outcome(fetch((WebReply){ .status = 302, .headers = "Location: file:///x\n" }),
                   FETCH_BLOCKED, "not a web address");
    assert_outcome(fetch((WebReply){ .status = 302, .headers = "Location: /logout\n" }),
                   FETCH_BLOCKED, "log out");
    assert_int_equal(web_count(web, "http://a.test/"), 4);
}

TEST(a_page_that_stands_in_for_another_is_not_kept)
{
    const char *check = "<title>Just a moment...</title><p>Checking your browser before "
                        "accessing a.test. Enable JavaScript and cookies to continue.";

    assert_outcome(fetch((WebReply){ .body = check }), FETCH_BLOCKED, "bot check");
    assert_outcome(fetch((WebReply){ .status = 429, .body = check }), FETCH_BLOCKED, "bot check");
    assert_outcome(
        fetch((WebReply){ .body = "<title>404 Not Found</title><h1>Page not found</h1>" }),
        FETCH_FAILED, "not found");
    assert_outcome(fetch((WebReply){ .body = "<title>a.test</title><h1>This domain is for sale" }),
                   FETCH_FAILED, "for sale");
}

TEST(a_robots_header_withholds_approval_and_marks_the_links)
{
    g_autoptr(Job) job = fetch((WebReply){ .body = ARTICLE, .headers = "X-Robots-Tag: none\n" });
    g_autoptr(Page) page = page_unpack(&job->result.page, PART_LINKS, NULL);

    assert_true(page->facts.noindex);
    assert_false(job->result.approved);
    assert_true(VAL(&page->links, items)[0].flags & LINK_NOFOLLOW);
}

TEST(validators_are_kept_and_sent_unless_they_lie_in_the_future)
{
    g_autoptr(Job) job = fetch((WebReply){
        .body = ARTICLE,
        .headers = "ETag: \"7\"\nLast-Modified: Fri, 01 Jan 2145 00:00:00 GMT\n",
    });

    assert_null(job->result.last_modified);
    assert_outcome(run("http://a.test/", (Errand){ .etag = g_strdup(job->result.etag) }),
                   FETCH_UNCHANGED, "");
}

TEST(bodies_stop_at_the_limits)
{
    g_autofree char *block = g_strnfill(1 << 20, 'a');
    size_t size;
    g_autofree char *bomb = compress_bytes("", block, 1 << 20, &size);

    assert_outcome(fetch((WebReply){ .body = block }), FETCH_SKIPPED, "page_limit_kb");
    assert_outcome(fetch((WebReply){ .body = block, .size = 9000, .repeat = 1 }), FETCH_SKIPPED,
                   "page_limit_kb");
    assert_outcome(
        fetch((WebReply){ .body = bomb, .size = size, .headers = "Content-Encoding: zstd\n" }),
        FETCH_SKIPPED, "page_limit_kb");
    assert_outcome(
        fetch((WebReply){ .body = "x", .repeat = HOUR, .headers = "Content-Type: video/mp4\n" }),
        FETCH_SKIPPED, "video/mp4");
    settings.fetch_timeout_ms = 300;
    assert_outcome(fetch((WebReply){ .body = "x", .repeat = 20 * MILLISECOND }), FETCH_FAILED,
                   "fetch_timeout_ms");
}

/* After a full flush, the same input always packs to the same bytes, so they can be repeated. */
static GString *gzip_bomb(unsigned megabytes)
{
    enum { GZIP_FORMAT = 16, MEMORY_LEVEL = 8 };
    g_autofree char *block = g_strnfill(1 << 20, 'a');
    GString *bomb = g_string_new(NULL);
    z_stream stream = { 0 };
    char packed[8192];

    assert_int_equal(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                  MAX_WBITS + GZIP_FORMAT, MEMORY_LEVEL, Z_DEFAULT_STRATEGY),
                     Z_OK);
    for (unsigned i = 0; i < megabytes; i++) {
        if (i < 2) {
            stream.next_in = (Bytef *)block;
            stream.avail_in = 1 << 20;
            stream.next_out = (Bytef *)packed;
            stream.avail_out = sizeof packed;
            assert_int_equal(deflate(&stream, Z_FULL_FLUSH), Z_OK);
        }
        g_string_append_len(bomb, packed, (gssize)(sizeof packed - stream.avail_out));
    }
    deflateEnd(&stream);
    return bomb;
}

TEST(a_gzip_body_that_expands_to_a_gigabyte_stops_at_the_limit)
{
    g_autoptr(GString) bomb = gzip_bomb(1024);

    /* Its announced length is within the limit. */
    settings.page_limit_kb = 2048;
    assert_true(bomb->len < 2 << 20);
    assert_outcome(fetch((WebReply){ .body = bomb->str,
                                     .size = bomb->len,
                                     .headers = "Content-Encoding: gzip\n" }),
                   FETCH_SKIPPED, "page_limit_kb");
}

TEST(a_redirect_needs_no_sound_body)
{
    assert_outcome(
        fetch((WebReply){ 301, "Location: /new\nContent-Encoding: gzip\n", "Moved here" }),
        FETCH_REDIRECT, "/new");
}

TEST(a_refresh_header_leads_on_from_an_empty_page_alone)
{
    const char *onward = "Refresh: 0; url=/new\n";

    assert_outcome(fetch((WebReply){ .headers = onward, .body = "" }), FETCH_REDIRECT, "/new");
    assert_outcome(fetch((WebReply){ .headers = onward, .body = ARTICLE }), FETCH_PAGE, "");
    assert_outcome(fetch((WebReply){ .headers = "Refresh: 60\n", .body = "" }), FETCH_PAGE, "");
}

TEST(a_feed_is_read_or_found_through_its_page)
{
    web_serve(web, "http://a.test/", "<link rel=alternate type=application/rss+xml href=/rss>");
    web_serve(web, "http://a.test/rss",
              "<rss><channel><item><link>/p/1</link><title>One</title></item></channel></rss>");

    g_autoptr(Job) job = run("http://a.test/rss", (Errand){ .purpose = FOR_FEED });

    assert_int_equal(job->result.outcome, FETCH_FEED);
    assert_string_equal(VAL(&job->result.feed, items)[0].url, "http://a.test/p/1");
    assert_outcome(run("http://a.test/", (Errand){ .purpose = FOR_FEED }), FETCH_REDIRECT, "/rss");
}

TEST(a_local_server_sees_nothing_unless_it_is_listed)
{
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/", web_port(web));

    web_serve(web, url, ARTICLE);
    settings.allow_hosts = "";
    assert_outcome(run(url, (Errand){ 0 }), FETCH_BLOCKED, "allow_hosts");
    assert_int_equal(web_count(web, url), 0);
    settings.allow_hosts = "127.0.0.1";
    assert_outcome(run(url, (Errand){ 0 }), FETCH_PAGE, "");
}

TEST(a_name_that_leads_to_a_local_server_is_refused_at_the_socket)
{
    g_autofree char *url = g_strdup_printf("http://inside.direct:%d/", web_port(web));

    web_serve(web, url, ARTICLE);
    assert_outcome(run(url, (Errand){ 0 }), FETCH_BLOCKED, "allow_hosts");
    assert_int_equal(web_count(web, url), 0);
    settings.allow_hosts = "inside.direct";
    assert_outcome(run(url, (Errand){ 0 }), FETCH_PAGE, "");
}

TEST(a_name_that_is_gone_fails_but_a_silent_resolver_only_postpones)
{
    assert_outcome(run("http://gone.direct/", (Errand){ 0 }), FETCH_FAILED, "not found");
    assert_outcome(run("http://offline.direct/", (Errand){ 0 }), FETCH_POSTPONED, "network");
}

TEST(a_dead_site_fails_but_a_dead_proxy_only_postpones)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    int deaf = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(bind(deaf, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(deaf, (struct sockaddr *)&address, &size), 0);
    use_proxy(ntohs(address.sin_port));
    assert_outcome(run(g_getenv("http_proxy"), (Errand){ 0 }), FETCH_FAILED, "connection failed");
    assert_outcome(run("http://a.test/", (Errand){ 0 }), FETCH_POSTPONED, "proxy");
    assert_outcome(run("https://a.test/", (Errand){ 0 }), FETCH_POSTPONED, "proxy");
    close(deaf);
}

TEST(https_needs_a_trusted_certificate)
{
    g_autofree char *certificate = NULL;

    close(g_file_open_tmp(NULL, &certificate, NULL));

    g_autoptr(Web) secure = web_new_secure(certificate);
    g_autofree char *url = g_strdup_printf("https://127.0.0.1:%d/", web_port(secure));

    web_serve(secure, url, ARTICLE);
    assert_outcome(run(url, (Errand){ 0 }), FETCH_FAILED, "certificate");
    assert_int_equal(web_count(secure, url), 0);
    settings.ca_file = certificate;
    assert_outcome(run(url, (Errand){ 0 }), FETCH_PAGE, "");
    g_unlink(certificate);
}

TEST(a_bad_gateway_counts_only_while_some_site_answers)
{
    g_autoptr(Requests) requests = requests_new();
    const char *urls[] = { "http://down.test/", "http://down.test/", "http://a.test/",
                           "http://down.test/" };

    assert_outcome(fetch((WebReply){ .status = 502, .body = "" }), FETCH_POSTPONED, "502");
    web_script(web, "http://a.test/", &(WebReply){ .body = ARTICLE });
    web_script(web, "http://down.test/", &(WebReply){ .status = 504, .body = "" });
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        g_auto(Response) response = { 0 };

        requests_start(requests, &(FetchRequest){ urls[i], WANT_PAGE }, web);
        while (!requests_collect(requests, &response))
            requests_run(requests, SECOND);
        assert_int_equal(response.online, i >= 2);
    }
}

TEST(an_unknown_content_encoding_is_passed_over)
{
    assert_outcome(fetch((WebReply){ .body = ARTICLE, .headers = "Content-Encoding: UTF-8\n" }),
                   FETCH_PAGE, "");
    assert_outcome(fetch((WebReply){ .body = ARTICLE, .headers = "Content-Encoding: none\n" }),
                   FETCH_PAGE, "");
}

TEST(a_part_is_no_page_and_the_last_content_type_counts)
{
    assert_outcome(fetch((WebReply){ 206, .body = ARTICLE }), FETCH_FAILED, "only a part");
    assert_outcome(
        fetch((WebReply){ .body = ARTICLE,
                          .headers = "Content-Type: image/png\nContent-Type: text/html\n" }),
        FETCH_PAGE, "");
}

#define WITH_WEB(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WEB(a_page_is_read_and_its_body_kept_as_sent),
        WITH_WEB(a_request_says_who_we_are_and_nothing_about_the_user),
        WITH_WEB(each_status_has_its_outcome),
        WITH_WEB(a_redirect_is_reported_but_never_followed),
        WITH_WEB(a_page_that_stands_in_for_another_is_not_kept),
        WITH_WEB(a_robots_header_withholds_approval_and_marks_the_links),
        WITH_WEB(validators_are_kept_and_sent_unless_they_lie_in_the_future),
        WITH_WEB(bodies_stop_at_the_limits),
        WITH_WEB(a_gzip_body_that_expands_to_a_gigabyte_stops_at_the_limit),
        WITH_WEB(a_redirect_needs_no_sound_body),
        WITH_WEB(a_refresh_header_leads_on_from_an_empty_page_alone),
        WITH_WEB(a_feed_is_read_or_found_through_its_page),
        WITH_WEB(a_local_server_sees_nothing_unless_it_is_listed),
        WITH_WEB(a_name_that_leads_to_a_local_server_is_refused_at_the_socket),
        WITH_WEB(a_name_that_is_gone_fails_but_a_silent_resolver_only_postpones),
        WITH_WEB(a_dead_site_fails_but_a_dead_proxy_only_postpones),
        WITH_WEB(https_needs_a_trusted_certificate),
        WITH_WEB(a_bad_gateway_counts_only_while_some_site_answers),
        WITH_WEB(a_part_is_no_page_and_the_last_content_type_counts),
        WITH_WEB(an_unknown_content_encoding_is_passed_over),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
