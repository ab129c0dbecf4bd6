#include "webpagedbd/policy/portal.h"
#include "tests/support/test.h"

static CrawlLink stopped_at(char *location, Outcome outcome)
{
    CrawlLink link = { .url = "http://a.test/", .location = location, .result = { outcome } };

    portal_examine_failure(&link);
    return link;
}

/* The outcome of the link, where a portal has stopped the links of several sites. */
static Outcome beside_portal(CrawlLink link, bool shut)
{
    g_autoptr(GArray) portals = g_array_new(FALSE, FALSE, sizeof(Key));
    Key place = stopped_at("http://hotel.test/login?guest=1", FETCH_BLOCKED).result.portal;

    g_array_append_val(portals, place);
    portal_postpone(&link, portals, shut);
    return link.result.outcome;
}

TEST(a_bookmark_waits_at_a_portal_for_a_while_or_until_pages_come_through)
{
    CrawlLink link = stopped_at("http://hotel.test/login?guest=2", FETCH_BLOCKED);

    assert_int_equal(beside_portal(link, false), FETCH_POSTPONED);
    link.attempts = 100;
    assert_int_equal(beside_portal(link, false), FETCH_BLOCKED);
    assert_int_equal(beside_portal(link, true), FETCH_POSTPONED);
}

TEST(a_failure_at_home_counts_unless_the_network_is_shut)
{
    CrawlLink link = stopped_at("", FETCH_FAILED);

    assert_false(link.result.maybe_portal);
    assert_int_equal(beside_portal(link, false), FETCH_FAILED);
    assert_int_equal(beside_portal(link, true), FETCH_POSTPONED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bookmark_waits_at_a_portal_for_a_while_or_until_pages_come_through),
        cmocka_unit_test(a_failure_at_home_counts_unless_the_network_is_shut),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
