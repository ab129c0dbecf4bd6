#include "filterd/batch.h"

#include "common/page/packed.h"

static bool repeats(const PageFacts *facts, const GPtrArray *passed)
{
    for (guint i = 0; i < passed->len; i++)
        if (pages_are_duplicates(facts, passed->pdata[i]))
            return true;
    return false;
}

unsigned batch_judge(const Judge *judge, const ApprovedList *batch, JudgeArgs *verdicts)
{
    g_autoptr(GPtrArray) passed = g_ptr_array_new();

    FOR_EACH(approved, batch, pages) {
        Verdict *verdict = APPEND(verdicts, verdicts);

        verdict->key = approved->key;
        if (approved->twin || repeats(&approved->page.facts, passed))
            continue;

        g_autoptr(GError) damage = NULL;
        g_autoptr(Page) page = page_unpack(&approved->page, PART_WORDS, &damage);

        if (page)
            judge_page(judge, page, verdict);
        else
            g_warning("rejecting %s: %s", approved->page.facts.url, damage->message);
        if (LEN(verdict, placements))
            g_ptr_array_add(passed, &approved->page.facts);
    }
    return passed->len;
}
