#include "filterd/batch.h"

#include "common/extract/page.h"
#include "common/fingerprint/model.h"
#include "tests/support/essays.h"
#include "tests/support/test.h"

static Approved *add(ApprovedList *batch, unsigned number, const char *more)
{
    g_autofree char *html = essay_html(BREAD, number, more, "");
    g_autoptr(Page) page = page_read("http://a.test/rye", "text/html", html, strlen(html), NULL);
    Approved *approved = APPEND(batch, pages);

    approved->key.bytes[0] = (char)LEN(batch, pages);
    page_pack(page, &approved->page);
    return approved;
}

TEST(only_new_articles_pass_even_a_model_that_takes_anything)
{
    static const bool passes[] = { true, false, false, false, false, false, true };
    g_auto(FingerprintSet) set = { 0 };
    StoredFingerprint *stored = APPEND(&set, fingerprints);

    VAL(stored, filter) = model_encode(&(Model){ .bias = 1 }, &LEN(stored, filter));

    g_autoptr(Judge) judge = judge_new(&set, NULL);
    g_autoptr(Sketches) sketches = sketches_new();
    g_auto(ApprovedList) batch = { 0 };
    g_auto(JudgeArgs) verdicts = { 0 };

    add(&batch, 1, "");
    add(&batch, 1, "");

    uint64_t sketch = VAL(&batch, pages)->page.facts.sketch;

    add(&batch, 2, "")->page.facts.sketch = sketch ^ 5;
    sketches_set(sketches, (PageSketch){ 17, add(&batch, 3, "")->page.facts.sketch });
    add(&batch, 4, "")->page.facts.kind = PAGE_INDEX;
    add(&batch, 5, "")->page.facts.noindex = true;
    add(&batch, 6, "");
    assert_int_equal(batch_judge(judge, sketches, &batch, &verdicts), 2);
    assert_int_equal(LEN(&verdicts, verdicts), G_N_ELEMENTS(passes));
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        assert_int_equal(VAL(&verdicts, verdicts)[i].key.bytes[0], i + 1);
        assert_int_equal(LEN(&VAL(&verdicts, verdicts)[i], placements), passes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_new_articles_pass_even_a_model_that_takes_anything),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
