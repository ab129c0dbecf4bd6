#include "webpagedbd/policy/link.h"
#include "common/base/clock.h"
#include "common/base/settings.h"
#include "tests/support/test.h"

static const PageFacts article = { .url = "http://a.test/1" };

static bool advance(CrawlLink *link, Outcome outcome, bool changed, NodeState *state)
{
    link->result =
        (LinkResult){ .outcome = outcome, .changed = changed, .snapshot = 5, .facts = &article };
    link->stage = STAGE_WAITING;
    link_advance(link);
    return link_entry_state(link, state);
}

TEST(only_failures_in_a_row_make_a_link_dead)
{
    CrawlLink link = { .purpose = FOR_RECHECK };
    NodeState entry;

    assert_false(advance(&link, FETCH_FAILED, false, &entry));
    assert_int_equal(link.delay, HOUR);
    assert_false(advance(&link, FETCH_FAILED, false, &entry));
    assert_true(advance(&link, FETCH_PAGE, false, &entry));
    assert_int_equal(entry, STATE_OK);
    for (int i = 1; i < FAILURES_UNTIL_DEAD; i++)
        assert_false(advance(&link, FETCH_FAILED, false, &entry));
    assert_true(advance(&link, FETCH_FAILED, false, &entry));
    assert_int_equal(entry, STATE_DEAD);
    assert_int_equal(link.snapshot, 5);
}

TEST(our_own_lost_connection_never_counts)
{
    CrawlLink link = { .purpose = FOR_BOOKMARK };
    NodeState entry;

    for (int i = 0; i < 100; i++) {
        assert_false(advance(&link, FETCH_POSTPONED, false, &entry));
        assert_int_equal(link.stage, STAGE_WAITING);
        assert_in_range(link.delay, SECOND, HOUR);
    }
    assert_int_equal(link.failures, 0);
}

TEST(checks_come_sooner_where_a_page_changes)
{
    CrawlLink lively = { .purpose = FOR_RECHECK };
    CrawlLink still = lively;
    NodeState entry;

    for (int i = 0; i < 20; i++) {
        advance(&lively, FETCH_PAGE, true, &entry);
        advance(&still, FETCH_PAGE, false, &entry);
    }
    assert_int_equal(lively.delay, DAY);
    assert_int_equal(still.delay, 84 * DAY);
}

TEST(a_discovery_soon_goes_on_without_a_postponed_link)
{
    CrawlLink link = { .purpose = FOR_DISCOVERY, .discovery = 1 };
    NodeState entry;
    int64_t waited = 0;

    for (advance(&link, FETCH_POSTPONED, false, &entry); link.stage == STAGE_WAITING;
         advance(&link, FETCH_POSTPONED, false, &entry))
        waited += link.delay;
    assert_int_equal(link.stage, STAGE_POSTPONED);
    assert_in_range(waited, SECOND, 10 * SECOND);
}

TEST(a_loop_of_redirects_ends)
{
    CrawlLink link = { .purpose = FOR_BOOKMARK,
                       .result = { FETCH_REDIRECT, .location = "http://www.b.test/" } };

    while (link.stage == STAGE_WAITING)
        link_advance(&link);
    assert_int_equal(link.hops, REDIRECTS_MAX);
    assert_string_equal(link.site, "b.test");
    assert_string_equal(link.result.problem, "too many redirects");
    g_free(link.site);
    g_free(link.location);
}

TEST(a_front_page_is_nobodys_canonical_url)
{
    PageFacts facts = { .url = "http://a.test/1?print", .canonical = "http://a.test/1" };

    assert_string_equal(page_address(&facts), "http://a.test/1");
    facts.canonical = "http://a.test/";
    assert_string_equal(page_address(&facts), "http://a.test/1?print");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_failures_in_a_row_make_a_link_dead),
        cmocka_unit_test(our_own_lost_connection_never_counts),
        cmocka_unit_test(checks_come_sooner_where_a_page_changes),
        cmocka_unit_test(a_discovery_soon_goes_on_without_a_postponed_link),
        cmocka_unit_test(a_loop_of_redirects_ends),
        cmocka_unit_test(a_front_page_is_nobodys_canonical_url),
    };

    settings.retry_ms = HOUR / MILLISECOND;
    settings.recheck_s = 7 * DAY / SECOND;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
