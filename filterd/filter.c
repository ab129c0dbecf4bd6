#include "filterd/filter.h"

#include "common/base/clock.h"
#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "common/daemon/lease.h"
#include "common/daemon/peers.h"
#include "filterd/batch.h"

METRIC(pages_judged_total, "Pages that were given the strict test.");
METRIC(pages_passed_total, "Those that passed it.");

enum { PAGES_AT_ONCE = 200 };

/* How long the judges are kept after the last page. */
#define MEMORY_SPAN (10 * SECOND)

typedef struct {
    unsigned round;
    Judge *judge;
} Seat;

struct PageFilter {
    Leases *leases;
    GHashTable *seats; /* by space */
    int64_t busy;
};

static void seat_free(Seat *seat)
{
    judge_free(seat->judge);
    g_free(seat);
}

PageFilter *page_filter_new(void)
{
    PageFilter *filter = g_new0(PageFilter, 1);

    filter->leases = leases_new("approved");
    filter->seats = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)seat_free);
    return filter;
}

void page_filter_free(PageFilter *filter)
{
    leases_free(filter->leases);
    g_hash_table_unref(filter->seats);
    g_free(filter);
}

/* Without readable fingerprints every page is rejected, so that the discovery goes on. The advisor
 * then publishes new ones, and accepts what deserves it. */
static const Judge *judge_of(PageFilter *filter, Id space, GError **error)
{
    Seat *seat = g_hash_table_lookup(filter->seats, GUINT_TO_POINTER(space));
    FingerprintArgs args = { .space = space, .known = seat ? seat->round : 0, .filter = true };
    g_auto(FingerprintReply) reply = { 0 };
    g_autoptr(GError) damage = NULL;

    if (!rpc_call(peer_crawl(), crawl_fingerprints_1, &args, &reply, error))
        return NULL;
    if (seat && seat->round == reply.set.round)
        return seat->judge;
    seat = g_new(Seat, 1);
    *seat = (Seat){ reply.set.round, judge_new(&reply.set, &damage) };
    if (damage) {
        g_warning("space %u: %s", space, damage->message);
        seat->judge = judge_new(&(FingerprintSet){ 0 }, NULL);
    }
    g_hash_table_insert(filter->seats, GUINT_TO_POINTER(space), seat);
    return seat->judge;
}

static bool judge_batch(PageFilter *filter, ApprovedArgs *wanted, JudgeArgs *verdicts,
                        GError **error)
{
    g_auto(ApprovedList) batch = { 0 };
    g_auto(Done) reply = { 0 };

    if (!rpc_call(peer_crawl(), crawl_approved_1, wanted, &batch, error))
        return false;
    if (!LEN(&batch, pages))
        return true;

    const Judge *judge = judge_of(filter, wanted->space, error);
    unsigned passed = judge ? batch_judge(judge, &batch, verdicts) : 0;

    if (!judge || !rpc_call(peer_crawl(), crawl_judge_1, verdicts, &reply, error))
        return false;
    pages_judged_total.value += LEN(&batch, pages);
    pages_passed_total.value += passed;
    return true;
}

/* Judges one batch from those of a space's shares that it wins. */
static bool judge_space(PageFilter *filter, const ShareList *list, Id space, bool *won,
                        GError **error)
{
    g_autoptr(GPtrArray) instances = g_ptr_array_new_with_free_func(g_free);
    g_autofree uint64_t *tokens = g_new0(uint64_t, LEN(list, shares));
    g_auto(ApprovedArgs) wanted = { .space = space, .limit = PAGES_AT_ONCE };
    g_auto(JudgeArgs) verdicts = { .space = space };
    const uint64_t *token = tokens;

    FOR_EACH(share, list, shares)
        if (share->space == space)
            g_ptr_array_add(instances, g_strdup_printf("%u/%u", space, share->part));
    if (!leases_grab(filter->leases, (const char *const *)instances->pdata, instances->len, tokens,
                     error))
        return false;
    FOR_EACH(share, list, shares) {
        if (share->space == space && *token++) {
            *APPEND(&wanted, parts) = share->part;
            *APPEND(&verdicts, leases) = token[-1];
        }
    }
    if (!LEN(&wanted, parts))
        return true;
    *won = true;

    bool ok = judge_batch(filter, &wanted, &verdicts, error);

    return leases_release(filter->leases, VAL(&verdicts, leases), LEN(&verdicts, leases),
                          ok ? error : NULL) &&
           ok;
}

bool page_filter_step(void *data, int64_t *pause, GError **error)
{
    PageFilter *filter = data;
    g_auto(ShareList) list = { 0 };
    g_autoptr(GHashTable) spaces = g_hash_table_new(NULL, NULL);
    bool ok = true, won = false;

    if (!rpc_call(peer_crawl(), crawl_shares_1, &(Nothing){ 0 }, &list, error))
        return false;
    FOR_EACH(share, &list, shares)
        if (g_hash_table_add(spaces, GUINT_TO_POINTER(share->space)))
            ok &= judge_space(filter, &list, share->space, &won, ok ? error : NULL);
    if (won) {
        filter->busy = clock_now();
        *pause = 0;
    } else if (LEN(&list, shares)) {
        /* Their holder may have died. */
        *pause = MIN(settings.lease_ms * MILLISECOND / 4, SECOND);
    } else if (clock_now() < filter->busy + MEMORY_SPAN) {
        *pause = MEMORY_SPAN;
    } else {
        g_hash_table_remove_all(filter->seats);
    }
    return ok;
}
