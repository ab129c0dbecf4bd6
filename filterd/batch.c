#include "filterd/batch.h"

Id strict_test(const Judge *judge, const Sketches *sketches, const Page *page, Verdict *verdict)
{
    judge_page(judge, page, verdict);

    Id original = LEN(verdict, placements) ? sketches_find_near(sketches, page->facts.sketch) : 0;

    if (original)
        Verdict_clear(verdict);
    return original;
}

unsigned batch_judge(const Judge *judge, const Sketches *sketches, const ApprovedList *batch,
                     JudgeArgs *verdicts)
{
    g_autoptr(GPtrArray) passed = g_ptr_array_new();

    FOR_EACH(approved, batch, pages) {
        Verdict *verdict = APPEND(verdicts, verdicts);
        g_autoptr(GError) damage = NULL;
        g_autoptr(Page) page = page_unpack(&approved->page, PART_WORDS, &damage);

        if (!page)
            g_warning("rejecting %s: %s", approved->page.facts.url, damage->message);
        else if (!page_repeats_any(&page->facts, passed))
            strict_test(judge, sketches, page, verdict);
        verdict->key = approved->key;
        if (LEN(verdict, placements))
            g_ptr_array_add(passed, &approved->page.facts);
    }
    return passed->len;
}
