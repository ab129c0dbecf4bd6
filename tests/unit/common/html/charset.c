#include "common/html/charset.h"

#include "tests/support/test.h"

#define assert_reads(bytes, type, expected) check(bytes, sizeof(bytes) - 1, type, expected)

static void check(const char *bytes, size_t size, const char *type, const char *part)
{
    size_t length;
    g_autofree char *text = bytes_to_utf8(bytes, size, type, &length);

    assert_true(g_utf8_validate_len(text, length, NULL));
    assert_true(g_str_has_suffix(text, part));
    assert_false(g_str_has_prefix(text, "\ufeff"));
}

TEST(the_declared_charset_is_used)
{
    assert_reads("<meta charset=iso-8859-1>Gr\xfc\xdf\x65 \x93", NULL, "Grüße “");
    assert_reads("<META content='text/html; CHARSET=koi8-r' HTTP-EQUIV=Content-Type>\xc4\xc1",
                 "text/html", "да");
    assert_reads("<?xml version='1.0' encoding = 'Shift_JIS'?>\x83\x70\x83\x93", NULL, "パン");
    assert_reads("<meta charset=koi8-r>\xe4\xe0", "text/html; charset=\"windows-1251\"", "да");
    assert_reads("\x81\x40\xc3\xe6", "text/plain;charset=gb2312", "丂面");
}

TEST(a_label_means_what_browsers_take_it_for)
{
    assert_reads("\x80", "text/html; charset=US-ASCII", "€");
    assert_reads("\x80\xf0", "text/html; charset=latin5", "€ğ");
    assert_reads("\x81\x41", "text/html; charset=ks_c_5601-1987", "갂");
    assert_reads("\x87\x40", "text/html; charset=x-sjis", "①");
    assert_reads("\xa4\xa4\xa3\xe1", "text/html; charset=big5", "中€");
    assert_reads("G\0\xfc\0", "text/html; charset=utf-16", "Gü");
    assert_reads("<meta charset=utf-16>ü", NULL, "ü");
    assert_reads("<meta charset=utf-7>+ADw-", NULL, "+ADw-");
    assert_reads("+/v8-+ADw-", NULL, "+/v8-+ADw-");
    assert_reads("abc", "text/html; charset=ibm037", "abc");
}

TEST(the_mark_outranks_the_header_and_that_the_markup)
{
    assert_reads("\xef\xbb\xbf<meta charset=koi8-r>ü", "text/html; charset=latin1", "ü");
    assert_reads("\xff\xfeG\0\xfc\0", "text/html; charset=latin1", "Gü");
    assert_reads("\xfe\xff\0G\0\xfc", NULL, "Gü");
    assert_reads("\0<\0?\0x\0m\0l\0>\0\xfc", NULL, "<?xml>ü");
    assert_reads("<meta charset=latin1>ü", "text/html; charset=utf8", "ü");
    assert_reads("<?xml encoding='koi8-r'?><meta charset=latin1>\xfc", NULL, "ü");
    assert_reads("<meta charset=none><meta charset=latin1>\xfc", "text/html; charset=none", "ü");
}

TEST(the_content_is_never_asked)
{
    assert_reads("<meta charset=latin1>ü", NULL, "Ã¼");
    assert_reads("K\xf6ln", NULL, "K\ufffdln");
}

TEST(a_declaration_may_come_late)
{
    g_autofree char *page = g_strdup_printf("Note<body><p>%*s<meta charset=latin1>\xfc", 90000, "");

    check(page, strlen(page), "text/html", "ü");
}

TEST(what_only_speaks_of_a_charset_declares_none)
{
    assert_reads("<!-- <meta charset=latin1> -->ü", NULL, "ü");
    assert_reads("<script>w('<meta charset=latin1>')</script>ü", NULL, "ü");
    assert_reads("<p title='<meta charset=latin1>'>ü", NULL, "ü");
    assert_reads("<meta name=description content='On charset=latin1'>ü", NULL, "ü");
    assert_reads("<metadata charset=latin1><script charset=latin1></script>ü", NULL, "ü");
    assert_reads("<rss><item><![CDATA[<head><meta charset=latin1>]]>ü", "text/html", "ü");
    assert_reads("url,note\nhttp://a.test/,<meta charset=latin1> ü", NULL, "ü");
    assert_reads("<meta charset=latin1> is a tag ü", "text/plain", "ü");
    assert_reads("<pre>&lt;?xml encoding='latin1'?>ü", NULL, "ü");
}

TEST(bad_bytes_cost_only_themselves)
{
    assert_reads("Köln K\xf6ln\0!\xe2\x82", NULL, "Köln K\ufffdln !\ufffd");
    assert_reads("\xed\xa0\x80<", NULL, "\ufffd<");
    assert_reads("\xe9\0b", "text/html; charset=latin1", "é b");
    assert_reads("\xff\xfe\0\xd8G\0", NULL, "\ufffdG");
    assert_reads("", NULL, "");
}

typedef struct {
    const char *at, *end;
    GRand *random;
} Trickle;

static gssize trickle(void *source, char *buffer, size_t size, G_GNUC_UNUSED GError **error)
{
    Trickle *t = source;
    size_t most = g_rand_int_range(t->random, 1, 9000);

    size = MIN(MIN(size, most), (size_t)(t->end - t->at));
    memcpy(buffer, t->at, size);
    t->at += size;
    return (gssize)size;
}

TEST(a_stream_gives_what_the_whole_gives)
{
    const char *starts[] = { "\xef\xbb\xbf", "\xff\xfe", "<meta charset=euc-jp>\xff",
                             "<meta charset=utf-8>" };
    const char *pieces[] = { "a", "ü", "面", "🙂", "\xff", "\xa4\xa2" };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (size_t i = 0; i < 3 * G_N_ELEMENTS(starts); i++) {
        g_autoptr(GString) bytes = g_string_new(starts[i % G_N_ELEMENTS(starts)]);
        g_autoptr(GString) streamed = g_string_new(NULL);
        char buffer[1000];

        while (bytes->len < 200000)
            g_string_append(bytes, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        Trickle source = { bytes->str, bytes->str + bytes->len, random };
        g_autoptr(Utf8Reader) reader = utf8_reader_new(trickle, &source);
        g_autofree char *whole = bytes_to_utf8(bytes->str, bytes->len, NULL, NULL);

        for (gssize got; (got = utf8_reader_read(reader, buffer, sizeof buffer, NULL)) > 0;)
            g_string_append_len(streamed, buffer, got);
        assert_true(g_utf8_validate_len(streamed->str, streamed->len, NULL));
        assert_true(g_str_equal(streamed->str, whole));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_declared_charset_is_used),
        cmocka_unit_test(a_label_means_what_browsers_take_it_for),
        cmocka_unit_test(the_mark_outranks_the_header_and_that_the_markup),
        cmocka_unit_test(the_content_is_never_asked),
        cmocka_unit_test(a_declaration_may_come_late),
        cmocka_unit_test(what_only_speaks_of_a_charset_declares_none),
        cmocka_unit_test(bad_bytes_cost_only_themselves),
        cmocka_unit_test(a_stream_gives_what_the_whole_gives),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
