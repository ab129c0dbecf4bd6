#include "common/page/stand-in.h"

#include "common/base/key.h"
#include "tests/support/test.h"

#define STORY "http://paper.test/2020/story"

/* A text of about `size` bytes; those of different seeds have nothing in common. */
static Page *page_of(const char *url, PageKind kind, const char *title, unsigned seed, size_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    Page *page = g_new0(Page, 1);

    while (text->len < size)
        g_string_append_printf(text, "w%d ", g_rand_int_range(random, 0, 5000));
    page->facts = (PageFacts){ .url = g_strdup(url), .title = g_strdup(title), .kind = kind };
    page->facts.text_key = key_of(text->str, text->len);
    page->text = g_string_free(text, FALSE);
    return page;
}

typedef struct {
    const char *url;
    PageKind kind;
    const char *title;
    unsigned seed;
    size_t size;
    const char *problem; /* a part of it; NULL where it is the page */
} Case;

static void check(const char *asked, const Page *good, const Case *cases, size_t count)
{
    for (const Case *c = cases; c < cases + count; c++) {
        g_autoptr(Page) page = page_of(c->url, c->kind, c->title, c->seed, c->size);
        const StandIn *verdict = stand_in_of(asked, page, good);

        if (!verdict != !c->problem || (verdict && !strstr(verdict->problem, c->problem)))
            fail_msg("case %td, %s: %s", c - cases, c->url,
                     verdict ? verdict->problem : "the page");
        if (verdict && !good && c->kind != PAGE_NOT_FOUND)
            assert_true(may_stand_in(asked, &page->facts));
    }
}

TEST(without_a_copy_only_a_detour_to_a_gate_is_refused)
{
    static const Case cases[] = {
        { STORY, PAGE_GATE, "", 2, 300 },
        { "https://www.paper.test/2020/Story/", PAGE_GATE, "", 2, 300 },
        { "http://successor.test/2020/story", PAGE_UTILITY, "", 2, 300 },
        { "http://paper.test/s/1", PAGE_ARTICLE, "", 2, 300 },
        { "http://paper.test/scan.pdf", PAGE_EMPTY, "", 2, 0 },
        { "http://paper.test/terms", PAGE_UTILITY, "", 2, 9000 },
        { "http://paper.test/s/1?from=/2020/story", PAGE_ARTICLE, "", 2, 1000 },
        { "http://consent.paper.test/2020/story", PAGE_GATE, "", 2, 300, "consent" },
        { "http://x.test/?to=%2Fok%3Fto%3D%252F2020%252Fstory", PAGE_EMPTY, "", 2, 0, "consent" },
        { STORY, PAGE_NOT_FOUND, "", 2, 30, "not found" },
        { "http://consent.paper.test/m", PAGE_GATE, "", 2, 300, "consent" },
        { STORY "?error=cookies", PAGE_GATE, "", 2, 300, "consent" },
        { "http://paper.test/login", PAGE_UTILITY, "", 2, 100, "login" },
        { "http://x.test/ok?to=http%3A%2F%2Fpaper.test%2F2020%2Fstory", PAGE_EMPTY, "", 2, 0, "" },
    };

    check(STORY, NULL, cases, G_N_ELEMENTS(cases));
}

TEST(in_doubt_the_good_copy_stays)
{
    static const Case cases[] = {
        { STORY, PAGE_ARTICLE, "Story", 1, 400 },
        { STORY, PAGE_ARTICLE, "Rewritten", 2, 5000 },
        { STORY, PAGE_ARTICLE, "Story", 2, 2500 },
        { "http://archive.test/17", PAGE_ARTICLE, "Story, archived", 1, 7000 },
        { "http://paper.test/s/1", PAGE_GATE, "Story", 1, 6500 },
        { STORY, PAGE_GATE, "Story", 1, 300, "consent" },
        { STORY, PAGE_GATE, "Story", 2, 300, "consent" },
        { STORY, PAGE_EMPTY, "Story", 2, 0, "empty" },
        { STORY, PAGE_ARTICLE, "Story", 2, 200, "notice" },
        { STORY, PAGE_ARTICLE, "Suspended", 2, 2500, "notice" },
        { "http://paper.test/", PAGE_INDEX, "Paper", 1, 20000, "front page" },
        { "http://buyer.test/welcome", PAGE_ARTICLE, "Welcome", 2, 9000, "another text" },
    };
    g_autoptr(Page) good = page_of(STORY, PAGE_ARTICLE, "Story", 1, 6000);

    check(STORY, good, cases, G_N_ELEMENTS(cases));
}

TEST(an_address_for_the_latest_article_goes_on_changing)
{
    static const Case cases[] = {
        { "http://paper.test/2021/other", PAGE_ARTICLE, "Other", 2, 5000 },
        { "http://buyer.test/welcome", PAGE_ARTICLE, "Welcome", 2, 5000, "another text" },
    };
    g_autoptr(Page) good = page_of(STORY, PAGE_ARTICLE, "Story", 1, 6000);

    check("http://paper.test/latest", good, cases, G_N_ELEMENTS(cases));
}

TEST(only_a_short_page_may_be_a_portal)
{
    g_autoptr(Page) here = page_of(STORY, PAGE_ARTICLE, "", 1, 300);
    g_autoptr(Page) away = page_of("http://inn.test/", PAGE_ARTICLE, "", 2, 300);
    g_autoptr(Page) long_away = page_of("http://inn.test/", PAGE_ARTICLE, "", 2, 9000);

    assert_false(may_be_portal(STORY, here, NULL));
    assert_true(may_be_portal(STORY, here, away));
    assert_true(may_be_portal(STORY, away, NULL));
    assert_false(may_be_portal(STORY, long_away, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_copy_only_a_detour_to_a_gate_is_refused),
        cmocka_unit_test(in_doubt_the_good_copy_stays),
        cmocka_unit_test(an_address_for_the_latest_article_goes_on_changing),
        cmocka_unit_test(only_a_short_page_may_be_a_portal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
