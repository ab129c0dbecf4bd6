#include "webpagedbd/policy/items.h"
#include "tests/support/test.h"

#define FEED(...)                                                                                  \
    (&(FeedDocument){ .items = { sizeof((FeedItem[]){ __VA_ARGS__ }) / sizeof(FeedItem),           \
                                 (FeedItem[]){ __VA_ARGS__ } } })
#define SHOW "http://a.test/show"

static unsigned count_new(const FeedDocument *before, const FeedDocument *now)
{
    g_autoptr(GArray) known = items_of_feed(before);
    g_autoptr(GArray) listed = items_of_feed(now);
    unsigned count = 0;

    /* The store dates an item that has no date. */
    for (guint i = 0; i < known->len; i++)
        if (!g_array_index(known, PolledItem, i).published)
            g_array_index(known, PolledItem, i).published = 999;
    items_pair(listed, known);
    for (guint i = 0; i < listed->len; i++)
        count += !g_array_index(listed, PolledItem, i).paired;
    return count;
}

TEST(an_edited_item_is_not_new)
{
    const FeedDocument *before = FEED({ SHOW, "One", "text", 1 });

    assert_int_equal(count_new(before, FEED({ SHOW, "One!", "other", 1 })), 0);
    assert_int_equal(count_new(before, FEED({ SHOW "?utm_source=2#reply", "One", "other", 2 })), 0);
    assert_int_equal(count_new(before, FEED({ SHOW, "One!", "other" })), 0);
    assert_int_equal(count_new(before, FEED({ SHOW, "Two", "other", 2 })), 1);
}

TEST(items_with_one_link_are_told_apart_as_the_feed_moves_on)
{
    assert_int_equal(count_new(FEED({ SHOW, "One", "" }, { SHOW, "Two", "" }),
                               FEED({ SHOW, "Two", "" }, { SHOW, "Three", "" })),
                     1);
    assert_int_equal(count_new(FEED({ SHOW, "News", "", 1 }, { SHOW, "News", "", 2 }),
                               FEED({ SHOW, "News", "", 2 }, { SHOW, "News", "", 3 })),
                     1);
    assert_int_equal(count_new(FEED({ SHOW "#1", "Log", "" }),
                               FEED({ SHOW "#2", "Log", "" }, { SHOW "#1", "Log", "" },
                                    { SHOW "#2", "Log", "" })),
                     1);
}

/* Whatever a feed lists, listing it again adds nothing; nor does it where each poll has new dates.
 */
TEST(a_feed_that_stays_as_it_is_has_nothing_new)
{
    static char *const urls[] = { "", SHOW, SHOW "#1", "http://a.test/other" };
    static char *const texts[] = { "", "a", "b" };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int round = 0; round < 500; round++) {
        FeedItem items[8], redated[G_N_ELEMENTS(items)];
        FeedDocument feed = { .items = { G_N_ELEMENTS(items), items } };

        for (size_t i = 0; i < G_N_ELEMENTS(items); i++) {
            items[i].url = urls[g_rand_int_range(random, 0, G_N_ELEMENTS(urls))];
            items[i].title = texts[g_rand_int_range(random, 0, G_N_ELEMENTS(texts))];
            items[i].summary = texts[g_rand_int_range(random, 0, G_N_ELEMENTS(texts))];
            items[i].published = g_rand_int_range(random, 0, 3);
            redated[i] = items[i];
            redated[i].published = 50;
        }
        assert_int_equal(count_new(&feed, &feed), 0);
        assert_int_equal(
            count_new(&feed, &(FeedDocument){ .items = { G_N_ELEMENTS(redated), redated } }), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_item_is_not_new),
        cmocka_unit_test(items_with_one_link_are_told_apart_as_the_feed_moves_on),
        cmocka_unit_test(a_feed_that_stays_as_it_is_has_nothing_new),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
