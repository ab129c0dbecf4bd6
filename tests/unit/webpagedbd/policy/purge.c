#include "webpagedbd/policy/purge.h"
#include "common/base/clock.h"
#include "common/base/settings.h"
#include "tests/support/test.h"

TEST(the_cache_goes_before_any_find_that_has_not_expired)
{
    const Excess over = { true, DAY };

    assert_int_equal(purge_next_round(PURGE_EXPIRED, &(Excess){ 0 }), PURGE_DONE);
    assert_int_equal(purge_next_round(PURGE_EXPIRED, &over), PURGE_CACHE);
    assert_int_equal(purge_limits(PURGE_CACHE, &over, 9 * DAY).finds, 0);
    assert_int_equal(purge_next_round(PURGE_CACHE, &(Excess){ .over = true }), PURGE_DONE);
    assert_int_equal(purge_next_round(PURGE_CACHE, &over), PURGE_OLDEST_FINDS);
    assert_int_equal(purge_limits(PURGE_OLDEST_FINDS, &over, 9 * DAY).finds, DAY);
    assert_int_equal(purge_next_round(PURGE_OLDEST_FINDS, &over), PURGE_DONE);
}

TEST(a_limit_of_no_days_spares_all)
{
    settings.finds_days = 0;
    settings.trash_days = 2;

    PurgeLimits limits = purge_limits(PURGE_EXPIRED, &(Excess){ 0 }, 9 * DAY);

    assert_int_equal(limits.finds, 0);
    assert_int_equal(limits.trash, 7 * DAY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_goes_before_any_find_that_has_not_expired),
        cmocka_unit_test(a_limit_of_no_days_spares_all),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
