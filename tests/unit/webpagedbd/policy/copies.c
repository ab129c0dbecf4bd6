#include "webpagedbd/policy/copies.h"
#include "tests/support/test.h"

static const PageFacts facts = { .text_key = { "text" } };
static const Fetched fetched = { .body_key = { "new body" } };
static const LinkResult page = {
    .outcome = FETCH_PAGE, .snapshot = 2, .facts = &facts, .fetched = &fetched
};
static const Copy same = { .snapshot = 1,
                           .kind = PAGE_ARTICLE,
                           .text_key = { "text" },
                           .body_key = { "old body" },
                           .same_url = true,
                           .same_heading = true };

TEST(the_same_text_is_replaced_only_on_request)
{
    assert_int_equal(copy_succession(&same, &page, false), COPY_STAYS);
    assert_int_equal(copy_succession(&same, &page, true), COPY_REPLACED);
}

TEST(another_text_is_a_version_unless_the_fetch_failed)
{
    Copy old = same;
    LinkResult refused = page;

    old.text_key = (Key){ "other" };
    refused.outcome = FETCH_BLOCKED;
    assert_int_equal(copy_succession(&old, &page, false), COPY_SUCCEEDED);
    assert_int_equal(copy_succession(&old, &refused, false), COPY_STAYS);
}

TEST(a_better_reading_of_the_same_body_is_no_version)
{
    Copy old = same;

    old.text_key = (Key){ "other" };
    old.body_key = fetched.body_key;
    assert_int_equal(copy_succession(&old, &page, false), COPY_REPLACED);
}

TEST(an_upload_and_a_copy_of_a_former_url_are_never_overwritten)
{
    Copy uploaded = same, former = same;

    uploaded.uploaded = true;
    former.edited = EDITED_AWAY;
    assert_int_equal(copy_succession(&uploaded, &page, true), COPY_SUCCEEDED);
    assert_int_equal(copy_succession(&former, &page, true), COPY_SUCCEEDED);
}

TEST(an_articles_new_heading_is_no_version)
{
    Copy old = same;

    old.same_heading = false;
    assert_int_equal(copy_succession(&old, &page, false), COPY_REPLACED);
}

TEST(only_a_fetched_copy_of_the_refused_page_is_a_stand_in)
{
    Copy uploaded = same;
    LinkResult refused = page;

    uploaded.uploaded = refused.stand_in = true;
    assert_true(copy_is_stand_in(&same, &refused));
    assert_false(copy_is_stand_in(&same, &page));
    assert_false(copy_is_stand_in(&uploaded, &refused));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_text_is_replaced_only_on_request),
        cmocka_unit_test(another_text_is_a_version_unless_the_fetch_failed),
        cmocka_unit_test(a_better_reading_of_the_same_body_is_no_version),
        cmocka_unit_test(an_upload_and_a_copy_of_a_former_url_are_never_overwritten),
        cmocka_unit_test(an_articles_new_heading_is_no_version),
        cmocka_unit_test(only_a_fetched_copy_of_the_refused_page_is_a_stand_in),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
