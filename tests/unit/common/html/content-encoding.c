#include "common/html/content-encoding.h"

#include "tests/support/packed.h"
#include "tests/support/test.h"

enum { LIMIT = 1 << 20 };

static const struct {
    const char *how, *name;
} codings[] = {
    { "gzip", "gzip" }, { "zlib", "deflate" }, { "raw", "deflate" },
    { "br", "br" },     { "zstd", "zstd" },
};

static GString *random_text(GRand *dice, int words)
{
    static const char *const pieces[] = { "<p>", "rye ", "{\"a\": ", "K\xf6ln", "\r\n", "; ", "7" };
    GString *text = g_string_new(NULL);

    while (words-- > 0)
        g_string_append(text, pieces[g_rand_int_range(dice, 0, G_N_ELEMENTS(pieces))]);
    return text;
}

/* Frees the body. */
static void assert_decodes(GString *body, const char *encodings, const GString *text)
{
    assert_int_equal(content_decode(&body, encodings, LIMIT), DECODED_WHOLE);
    assert_true(g_string_equal(body, text));
    g_string_free(body, TRUE);
}

TEST(any_stack_is_undone_whatever_follows_it)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (int round = 0; round < 200; round++) {
        g_autoptr(GString) text = random_text(dice, g_rand_int_range(dice, 50, 20000));
        g_autoptr(GString) names = g_string_new("identity");
        GString *body = g_string_new(text->str);

        for (int layers = g_rand_int_range(dice, 1, 4); layers > 0; layers--) {
            g_autoptr(GString) inner = body;
            int i = g_rand_int_range(dice, 0, G_N_ELEMENTS(codings));

            body = packed_as(codings[i].how, inner->str, inner->len);
            g_string_append_len(body, "\0\n<!-- cached -->", g_rand_int_range(dice, 0, 17));
            g_string_append_printf(names, ", %s", codings[i].name);
        }
        assert_decodes(body, names->str, text);
    }
}

TEST(plain_text_stays_under_any_name)
{
    static const char *const names[] = { "gzip", "deflate", "br", "zstd", "gzip,br", "UTF-8", "" };
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);

    for (unsigned round = 0; round < 3000; round++) {
        g_autoptr(GString) text = random_text(dice, g_rand_int_range(dice, 10, 200));

        g_string_prepend_c(text, (char)g_rand_int_range(dice, ' ', '~'));
        assert_decodes(g_string_new(text->str), names[round % G_N_ELEMENTS(names)], text);
    }
}

TEST(a_mistaken_name_a_second_member_and_a_bad_checksum_do_no_harm)
{
    g_autoptr(GString) text = g_string_new("<p>Rye"), twice = g_string_new("<p>Rye<p>Rye");
    g_autoptr(GString) gzip = packed_as("gzip", text->str, text->len);
    g_autoptr(GString) zstd = packed_as("zstd", text->str, text->len);

    assert_decodes(packed_as("gzip", text->str, text->len), "Deflate", text);
    assert_decodes(packed_as("gzip", text->str, text->len), "br", text);
    assert_decodes(packed_as("gzip", text->str, text->len), "X-GZIP, gzip", text);
    assert_decodes(packed_as("zlib", text->str, text->len), "gzip", text);
    assert_decodes(
        g_string_append_len(packed_as("gzip", text->str, text->len), gzip->str, (gssize)gzip->len),
        "gzip", twice);
    assert_decodes(
        g_string_append_len(packed_as("zstd", text->str, text->len), zstd->str, (gssize)zstd->len),
        "zstd", twice);
    assert_decodes(g_string_new_len(gzip->str, (gssize)gzip->len - 8), "gzip", text);
    gzip->str[gzip->len - 6] ^= 1;
    assert_decodes(g_steal_pointer(&gzip), "gzip", text);
}

TEST(a_cut_stream_is_broken)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    g_autoptr(GString) text = random_text(dice, 2000);

    for (size_t i = 0; i < G_N_ELEMENTS(codings); i++) {
        g_autoptr(GString) packed = packed_as(codings[i].how, text->str, text->len);

        for (size_t size = 40; size < packed->len - 8; size += 7) {
            g_autoptr(GString) body = g_string_new_len(packed->str, (gssize)size);

            assert_int_equal(content_decode(&body, codings[i].name, LIMIT), DECODED_BROKEN);
        }
    }
}

TEST(decoding_stops_at_the_limit)
{
    g_autofree char *text = g_strnfill(LIMIT, 'a');

    for (size_t i = 0; i < G_N_ELEMENTS(codings); i++) {
        for (size_t limit = LIMIT - 1; limit <= LIMIT; limit++) {
            g_autoptr(GString) body = packed_as(codings[i].how, text, LIMIT);

            assert_int_equal(content_decode(&body, codings[i].name, limit),
                             limit < LIMIT ? DECODED_TOO_LARGE : DECODED_WHOLE);
            assert_int_equal(body->len, limit);
        }
    }
}

TEST(damage_never_takes_a_body_past_the_limit)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(4);
    g_autoptr(GString) text = random_text(dice, 500);

    for (unsigned round = 0; round < 2000; round++) {
        size_t i = round % G_N_ELEMENTS(codings);
        g_autoptr(GString) body = packed_as(codings[i].how, text->str, text->len);

        body->str[g_rand_int_range(dice, 0, (int)body->len)] = (char)g_rand_int(dice);
        content_decode(&body, codings[i].name, text->len);
        assert_in_range(body->len, 0, text->len);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_stack_is_undone_whatever_follows_it),
        cmocka_unit_test(plain_text_stays_under_any_name),
        cmocka_unit_test(a_mistaken_name_a_second_member_and_a_bad_checksum_do_no_harm),
        cmocka_unit_test(a_cut_stream_is_broken),
        cmocka_unit_test(decoding_stops_at_the_limit),
        cmocka_unit_test(damage_never_takes_a_body_past_the_limit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
