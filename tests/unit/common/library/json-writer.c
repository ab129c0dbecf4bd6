#include "common/library/json-writer.h"

#include "common/base/clock.h"
#include "tests/support/test.h"

TEST(each_letter_of_a_shape_takes_its_type)
{
    g_autoptr(GString) out = g_string_new(NULL);
    char *names[] = { "A", "\"B\"" };
    FolderPath path = { .names = { 2, names } };

    put_object(out, NULL, "s:s i:i big:I b:b f:f t:t list:L path:P j:j", "x\n", -1,
               INT64_C(1) << 40, true, 2.0, DAY, names, 1, &path, "{}");
    assert_string_equal(out->str,
                        "{\"s\":\"x\\n\",\"i\":-1,\"big\":1099511627776,\"b\":true,\"f\":2.0,"
                        "\"t\":\"1970-01-02T00:00:00Z\",\"list\":[\"A\"],"
                        "\"path\":[\"A\",\"\\\"B\\\"\"],\"j\":{}}");
}

TEST(what_is_absent_is_null_only_where_the_letter_says_so)
{
    g_autoptr(GString) out = g_string_new(NULL);

    put_members(out, "s:s z:z i:i n:n t:t p:P j:j", NULL, NULL, 0, 0, (Instant)0, NULL, NULL);
    assert_string_equal(
        out->str, "\"s\":\"\",\"z\":null,\"i\":0,\"n\":null,\"t\":null,\"p\":null,\"j\":null");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_letter_of_a_shape_takes_its_type),
        cmocka_unit_test(what_is_absent_is_null_only_where_the_letter_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
