#include "tests/support/packed.h"
#include "tests/support/records.h"

#include <zlib.h>

static void add_record(GString *file, const char *type, const char *url, const char *block,
                       size_t size)
{
    g_string_append_printf(file,
                           "WARC/1.0\r\nWARC-Type: %s\r\nwarc-target-uri: %s\r\n"
                           "WARC-Date: 2020-09-13T12:26:40Z\r\nContent-Type: %s\r\n"
                           "Content-Length: %zu\r\n\r\n",
                           type, url, *block == '<' ? "text/html" : "application/http", size);
    g_string_append(g_string_append_len(file, block, (gssize)size), "\r\n\r\n");
}

#define ADD(file, type, url, block) add_record(file, type, url, block, strlen(block))
#define HTML "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
#define AS_HTML " @2020-09-13T12:26:40Z text/html:"

static GString *capture(void)
{
    GString *file = g_string_new(NULL);
    g_autoptr(GString) packed = g_string_new(HTML "Content-Encoding: deflate\r\n\r\n");
    Bytef bytes[64];
    uLongf size = sizeof bytes;

    compress(bytes, &size, (const Bytef *)"<p>Packed", strlen("<p>Packed"));
    g_string_append_len(packed, (char *)bytes, (gssize)size);
    ADD(file, "request", "<http://a.test/>", "GET / HTTP/1.1\r\n\r\n");
    ADD(file, "response", "<http://a.test/>",
        HTML "Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n5;x\r\nParts\r\n0\r\n\r\n");
    add_record(file, "response", "http://b.test/", packed->str, packed->len);
    ADD(file, "response", "http://c.test/", "HTTP/1.1 404 No\r\nContent-Type: text/html\r\n\r\nx");
    ADD(file, "response", "http://d.test/", "HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\nx");
    ADD(file, "resource", "http://e.test/", "<p>Bare");
    return file;
}

static const char lines[] = "http://a.test/" AS_HTML "<p>Parts\nhttp://b.test/" AS_HTML
                            "<p>Packed\nhttp://e.test/" AS_HTML "<p>Bare\n";

TEST(pages_are_decoded_and_the_rest_is_counted)
{
    g_autoptr(GString) file = capture();
    g_auto(Outcome) outcome = convert_bytes(file->str, file->len, NULL);

    assert_string_equal(outcome.out->str, lines);
    assert_int_equal(outcome.totals.skipped, 2);
    assert_int_equal(LEN(&outcome.totals.why_skipped, tags), 2);
}

TEST(ours_keeps_the_bodies)
{
    g_autoptr(GString) file = capture();
    g_auto(Outcome) ours = convert_bytes(file->str, file->len, "warc");
    g_auto(Outcome) again = convert_bytes(ours.out->str, ours.out->len, NULL);

    assert_null(again.error);
    assert_string_equal(again.out->str, lines);
}

TEST(a_cut_is_named_gzipped_or_not)
{
    g_autoptr(GString) file = capture();
    g_auto(Outcome) ours = convert_bytes(file->str, file->len, "warc");
    g_auto(Outcome) plain = convert_bytes(file->str, file->len - 6, NULL);
    g_auto(Outcome) packed = convert_bytes(ours.out->str, ours.out->len - 30, NULL);

    assert_contains(plain.error->message, "cut short");
    assert_int_equal(plain.totals.added, 2);
    assert_contains(packed.error->message, "cut short");
    assert_contains(packed.out->str, "<p>Packed");
}

static GString *page_record(const char *url, const char *headers, const char *body, size_t size)
{
    GString *record = g_string_new(NULL);
    g_autoptr(GString) block = g_string_new(HTML);

    g_string_append_printf(block, "%s\r\n", headers);
    g_string_append_len(block, body, (gssize)size);
    add_record(record, "response", url, block->str, block->len);
    return record;
}

static GString *small_record(const char *url)
{
    return page_record(url, "", "<p>Rye", strlen("<p>Rye"));
}

/* Frees the record. */
static GString *gzipped(GString *record)
{
    g_autoptr(GString) plain = record;

    return packed_as("gzip", plain->str, plain->len);
}

/* Between two sound records, it is skipped with these words and costs nothing else. It is freed. */
static void assert_costs_itself(GString *bad, bool packed, const char *words)
{
    g_autoptr(GString) middle = bad;
    g_autoptr(GString) file = small_record("http://a.test/");
    g_autoptr(GString) last = small_record("http://c.test/");

    if (packed) {
        file = gzipped(file);
        last = gzipped(last);
    }
    g_string_append_len(file, middle->str, (gssize)middle->len);
    g_string_append_len(file, last->str, (gssize)last->len);

    g_auto(Outcome) outcome = convert_bytes(file->str, file->len, NULL);

    assert_string_equal(outcome.error ? outcome.error->message : outcome.out->str,
                        "http://a.test/" AS_HTML "<p>Rye\nhttp://c.test/" AS_HTML "<p>Rye\n");
    assert_contains(outcome.messages->str, words);
    assert_int_equal(outcome.totals.skipped, 1);
}

TEST(an_oversized_record_is_named_and_skipped)
{
    const size_t size = BODY_MAX + (2 << 20);
    const char *words = "http://b.test/ is skipped: its body is larger than 32 MB";
    g_autofree char *text = g_strnfill(size, 'a');
    g_autoptr(GString) bomb = packed_as("zstd", text, size);

    assert_costs_itself(page_record("http://b.test/", "", text, size), false, words);
    assert_costs_itself(page_record("http://b.test/", "", text, BODY_MAX + 1), false, words);
    assert_costs_itself(
        page_record("http://b.test/", "Content-Encoding: zstd\r\n", bomb->str, bomb->len), false,
        words);
    text[2 << 20] = '\0';
    assert_costs_itself(small_record(text), false, "record 2 is skipped");
}

TEST(a_damaged_record_is_named_and_skipped)
{
    static const char *const damages[][2] = {
        { "Length: 50", "Length: 45" },  { "Length: 50", "Length: 90" },
        { "Length: 50", "Length: 900" }, { "Length: 50", "Length: 99999999999" },
        { "Length: 50", "Length: x" },   { "Content-Length", "Size" },
        { "WARC/1.0", "WA?C/1.0" },      { "Rye\r\n\r\n", "" },
    };

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(damages); i++) {
        GString *record = small_record("http://b.test/");

        assert_int_equal(g_string_replace(record, damages[i / 2][0], damages[i / 2][1], 1), 1);
        assert_costs_itself(i % 2 ? gzipped(record) : record, i % 2,
                            "http://b.test/ is skipped: its record is damaged");
    }
}

TEST(damage_anywhere_in_a_gzip_member_costs_that_record_alone)
{
    enum { UNCHECKED_FROM = 3, UNCHECKED_TO = 10 }; /* flags, a date and the like */
    g_autoptr(GString) sound = gzipped(small_record("http://b.test/"));

    for (size_t at = 1; at < sound->len; at++) {
        GString *changed = g_string_new_len(sound->str, (gssize)sound->len);

        changed->str[at] ^= 0x55;
        if (at < UNCHECKED_FROM || at >= UNCHECKED_TO)
            assert_costs_itself(changed, true, "is skipped: its record is damaged");
        else
            g_string_free(changed, TRUE);
        assert_costs_itself(g_string_new_len(sound->str, (gssize)at), true, "is damaged");
    }
}

TEST(json_under_the_pages_own_uri_is_read_too)
{
    const char *json = "{\"url\":\"http://a.test/\",\"kind\":\"bookmark\",\"note\":\"Mine\"}";
    g_autoptr(GString) file = g_string_new(NULL), page = small_record("http://a.test/");

    ADD(file, "metadata", "http://a.test/", json);
    g_string_replace(file, "application/http", "application/json", 1);
    g_string_append(file, page->str);
    assert_reads(file->str, "warc", "http://a.test/ (Mine) text/html:<p>Rye\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_are_decoded_and_the_rest_is_counted),
        cmocka_unit_test(ours_keeps_the_bodies),
        cmocka_unit_test(a_cut_is_named_gzipped_or_not),
        cmocka_unit_test(an_oversized_record_is_named_and_skipped),
        cmocka_unit_test(a_damaged_record_is_named_and_skipped),
        cmocka_unit_test(damage_anywhere_in_a_gzip_member_costs_that_record_alone),
        cmocka_unit_test(json_under_the_pages_own_uri_is_read_too),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
