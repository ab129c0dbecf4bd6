#include "webpagedbd/policy/redirect.h"
#include "tests/support/test.h"

static LinkResult vet(Purpose purpose, const char *location, bool ruled_out,
                      Destination destination)
{
    CrawlLink link = { .url = "http://a.test/",
                       .location = "",
                       .purpose = purpose,
                       .result = { FETCH_REDIRECT, .location = location } };

    redirect_vet(&link, ruled_out, &destination);
    return link.result;
}

TEST(no_redirect_leads_to_a_site_that_is_ruled_out)
{
    const Destination any = { 0 };

    assert_int_equal(vet(FOR_BOOKMARK, "http://b.test/", false, any).outcome, FETCH_REDIRECT);
    assert_int_equal(vet(FOR_BOOKMARK, "http://b.test/", true, any).outcome, FETCH_SKIPPED);
}

TEST(only_the_host_that_hands_out_a_secret_gets_it)
{
    const Destination any = { 0 };

    assert_int_equal(vet(FOR_BOOKMARK, "http://a.test/?token=s3cr3t", false, any).outcome,
                     FETCH_REDIRECT);
    assert_int_equal(vet(FOR_BOOKMARK, "http://b.test/?token=s3cr3t", false, any).outcome,
                     FETCH_BLOCKED);
}

TEST(a_discovery_passes_over_known_pages_other_hosts_and_slow_sites)
{
    LinkResult known = vet(FOR_DISCOVERY, "http://b.test/", false,
                           (Destination){ .known = true, .far_off = true });
    LinkResult away =
        vet(FOR_DISCOVERY, "http://b.test/", false, (Destination){ .off_site = true });
    LinkResult slow = vet(FOR_DISCOVERY, "http://b.test/", false, (Destination){ .far_off = true });

    assert_true(known.outcome == FETCH_SKIPPED && known.duplicate);
    assert_true(away.outcome == FETCH_SKIPPED && !away.duplicate);
    assert_true(slow.outcome == FETCH_POSTPONED && slow.beyond_discovery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_redirect_leads_to_a_site_that_is_ruled_out),
        cmocka_unit_test(only_the_host_that_hands_out_a_secret_gets_it),
        cmocka_unit_test(a_discovery_passes_over_known_pages_other_hosts_and_slow_sites),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
