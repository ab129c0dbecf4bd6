#include "common/base/date.h"

#include "common/base/clock.h"
#include "tests/support/test.h"

#define THEN (1600000000 * SECOND)
#define THAT_DAY (THEN - THEN % DAY)
#define NOW (1800000000 * SECOND)

static void assert_all(Instant expected, const char *const *texts)
{
    for (; *texts; texts++)
        if (date_read(*texts, DATES_UNKNOWN, NOW) != expected)
            fail_msg("\"%s\" gave %" G_GINT64_FORMAT, *texts,
                     date_read(*texts, DATES_UNKNOWN, NOW));
}

#define ASSERT_ALL(expected, ...) assert_all(expected, (const char *const[]){ __VA_ARGS__, NULL })

TEST(every_unit_and_spelling_gives_the_same_instant)
{
    ASSERT_ALL(THEN, "1600000000", "1600000000000", "1600000000000000", "1600000000000000000",
               "13244473600000000", " 1600000000.0 ", "1,6E+09", "1,600,000,000",
               "2020-09-13T12:26:40Z", "2020-09-13 14:26:40+02:00", "2020-09-13T12:26:40.000",
               "Sun, 13 Sep 2020 12:26:40 GMT", "13/Sep/2020:15:26:40 +0300", "13.09.2020 12:26:40",
               "9/13/2020 12:26:40 PM", "September 13, 2020 at 12:26:40");
    ASSERT_ALL(THAT_DAY, "2020-09-13", "20200913", "13/09/20", "13-Sep-20", "44087");
    ASSERT_ALL(THEN + 123457, "2020-09-13T12:26:40.123457Z", "1600000000123457");
}

TEST(an_absurd_date_is_none)
{
    ASSERT_ALL(0, "", "0", "1", "-1600000000", "9999999999", "99999999999999999999999", "1e999",
               "never", "2020-02-30", "1970-01-01T00:00:00Z", "0001-01-01", "2999-01-01");
}

TEST(a_field_is_not_taken_for_another)
{
    assert_int_equal(date_parse("2020-09-13+02:00"), THAT_DAY);
    assert_int_equal(date_parse("Sun Sep 13 12:26:40 2020"), 0);
    assert_int_equal(date_parse("Mon, 01 Jan 0001 00:00:00 +0000"), 0);
}

TEST(an_ambiguous_date_needs_an_order)
{
    ASSERT_ALL(0, "01/02/2020");
    assert_int_equal(date_read("01/02/2020", DAY_FIRST, NOW) -
                         date_read("01/02/2020", MONTH_FIRST, NOW),
                     30 * DAY);
    assert_int_equal(date_order("13/02/2020"), DAY_FIRST);
    assert_int_equal(date_order("2/13/20 8:00"), MONTH_FIRST);
    assert_int_equal(date_order("13.02.2020"), DATES_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unit_and_spelling_gives_the_same_instant),
        cmocka_unit_test(an_absurd_date_is_none),
        cmocka_unit_test(a_field_is_not_taken_for_another),
        cmocka_unit_test(an_ambiguous_date_needs_an_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
