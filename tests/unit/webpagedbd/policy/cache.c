#include "webpagedbd/policy/cache.h"
#include "common/base/clock.h"
#include "common/base/settings.h"
#include "tests/support/test.h"

TEST(a_young_copy_answers_all_but_rechecks_and_retries)
{
    const CacheEntry young = { .snapshot = 1, .age = MINUTE };

    assert_true(cache_answers(&(CrawlLink){ .cached = young }));
    assert_false(cache_answers(&(CrawlLink){ .cached = young, .afresh = true }));
    assert_false(cache_answers(&(CrawlLink){ .cached = young, .purpose = FOR_RECHECK }));
    assert_false(cache_answers(&(CrawlLink){ .cached = { .snapshot = 1, .age = HOUR } }));
    assert_false(cache_answers(&(CrawlLink){ 0 }));
}

TEST(every_eighth_poll_and_each_retry_ask_outright)
{
    CrawlLink poll = { .purpose = FOR_FEED };

    for (; poll.cached.unchanged < 7; poll.cached.unchanged++)
        assert_true(cache_revalidates(&poll));
    assert_false(cache_revalidates(&poll));
    assert_false(cache_revalidates(&(CrawlLink){ .afresh = true }));
}

TEST(a_copy_stands_while_only_its_markup_changes)
{
    Fetched fetched = { .page.facts = { .kind = PAGE_ARTICLE, .title = "Ferns" } };
    CrawlLink link = { .cached = { .snapshot = 1, .title = "Ferns" } };

    memset(&fetched.body_key, 1, sizeof fetched.body_key);
    link_take_report(&link, &fetched);
    assert_true(cached_copy_stands(&link));
    link.afresh = true;
    assert_false(cached_copy_stands(&link));
    link.afresh = false;
    fetched.page.facts.text_key = fetched.body_key;
    assert_false(cached_copy_stands(&link));
    fetched.outcome = FETCH_UNCHANGED;
    link_take_report(&link, &fetched);
    assert_true(cached_copy_stands(&link));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_young_copy_answers_all_but_rechecks_and_retries),
        cmocka_unit_test(every_eighth_poll_and_each_retry_ask_outright),
        cmocka_unit_test(a_copy_stands_while_only_its_markup_changes),
    };

    settings.cache_s = HOUR / SECOND;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
