#include "advisord/service/scheduler.h"

#include "advisord/frontier/budget.h"
#include "advisord/learn/round.h"
#include "advisord/service/feeds.h"
#include "advisord/service/follower.h"
#include "common/base/clock.h"
#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "common/daemon/peers.h"

METRIC(training_rounds_total, "Rounds in which fingerprints were trained.");
METRIC(training_microseconds_total, "Time spent on them.");
METRIC(links_released_total, "Links that were handed to the ferrets.");
METRIC(verdicts_revised_total, "Finds that were re-ranked, withdrawn or accepted late.");

/* A link that takes longer no longer holds up the next round. */
#define SLOW_LINK (2 * SECOND)

/* Outside a discovery, changes gather for a moment, and learning takes a tenth of the time at most.
 */
#define DEBOUNCE SECOND
enum { REST_FACTOR = 9 };

/* The state of a quiet space is dropped, and rebuilt on demand. */
#define MEMORY_SPAN (15 * SECOND)

/* Finds are re-ranked in mid-discovery too, since a polite crawl may take hours. */
#define REVIEW_PERIOD (10 * SECOND)

/* A discovery that has no link left waits this long for the first items of new feeds. */
#define FEED_WAIT (10 * SECOND)
#define FEED_POLL (200 * MILLISECOND)

enum { BREADTH_FIRST_UNDERWAY = 4000 };

JudgeCache published_judges = { .strict = true };

struct SpaceScheduler {
    Id space;
    Leases *leases;
    uint64_t lease;  /* 0 unless it has won the space */
    GArray *lineage; /* NULL until read under that lease */

    ChangeFollower *follower;
    uint64_t change; /* the last that has been learnt from */
    uint64_t digest; /* of the state at the last review */
    int64_t due;     /* of learning outside a discovery; 0 if nothing waits */
    int64_t rest_until, busy, reviewed;

    Id discovery;
    int64_t feeds_followed;   /* when; 0 if not yet */
    bool no_links;            /* the last round found no link */
    uint64_t no_links_digest; /* of the state then */
    BreadthFirst *breadth_first;
    char *trail_cursor;
};

SpaceScheduler *scheduler_new(Id space, Leases *leases)
{
    SpaceScheduler *scheduler = g_new0(SpaceScheduler, 1);

    scheduler->space = space;
    scheduler->leases = leases;
    return scheduler;
}

static void set_discovery(SpaceScheduler *scheduler, Id discovery)
{
    if (discovery == scheduler->discovery)
        return;
    scheduler->discovery = discovery;
    scheduler->feeds_followed = 0;
    scheduler->no_links = false;
    g_clear_pointer(&scheduler->breadth_first, breadth_first_free);
    g_clear_pointer(&scheduler->trail_cursor, g_free);
    if (scheduler->follower)
        g_hash_table_remove_all(scheduler->follower->state->released);
}

/* If the keeper cannot be told, the lease expires. */
static void release_lease(SpaceScheduler *scheduler)
{
    if (scheduler->lease)
        leases_release(scheduler->leases, &scheduler->lease, 1, NULL);
    scheduler->lease = 0;
    g_clear_pointer(&scheduler->lineage, g_array_unref);
    set_discovery(scheduler, 0);
}

void scheduler_free(SpaceScheduler *scheduler)
{
    release_lease(scheduler);
    g_clear_pointer(&scheduler->follower, follower_free);
    g_free(scheduler);
}

static bool win_lease(SpaceScheduler *scheduler, GError **error)
{
    g_autofree char *instance = g_strdup_printf("%u", scheduler->space);

    if (scheduler->lease && !leases_deadline(scheduler->leases, scheduler->lease))
        release_lease(scheduler);
    return scheduler->lease || leases_grab(scheduler->leases, (const char *const *)&instance, 1,
                                           &scheduler->lease, error);
}

static bool follow(SpaceScheduler *scheduler, GError **error)
{
    if (scheduler->follower && scheduler->discovery && !scheduler->follower->with_links)
        g_clear_pointer(&scheduler->follower, follower_free);
    if (!scheduler->follower)
        scheduler->follower = follower_new(scheduler->space, scheduler->discovery != 0);
    return follower_follow(scheduler->follower, error);
}

static Round *train(SpaceScheduler *scheduler, GError **error)
{
    FingerprintArgs wanted = { scheduler->space, .filter = true };
    g_auto(FingerprintReply) earlier = { 0 };
    g_auto(FingerprintReply) published = { 0 };

    if (!follower_read_pages(scheduler->follower, error) ||
        (!scheduler->lineage &&
         !rpc_call(peer_crawl(), crawl_fingerprints_1, &wanted, &earlier, error)))
        return NULL;
    if (!scheduler->lineage)
        scheduler->lineage = lineage_of(&earlier.set);

    int64_t began = clock_now();
    g_autoptr(Round) round = round_train(scheduler->follower->state, scheduler->lineage);
    PublishArgs args = { scheduler->lease, round->set };

    training_rounds_total.value++;
    training_microseconds_total.value += clock_now() - began;
    args.set.space = scheduler->space;
    if (!rpc_call(peer_crawl(), crawl_publish_1, &args, &published, error))
        return NULL;
    g_array_unref(scheduler->lineage);
    scheduler->lineage = round_adopt(round, &published.set);
    return g_steal_pointer(&round);
}

static bool review(SpaceScheduler *scheduler, const Round *round, GError **error)
{
    g_autoptr(Judge) judge = judge_new(&round->set, error);
    g_autoptr(GArray) verdicts =
        judge ? review_verdicts(round->interests, &round->corpus, judge) : NULL;

    for (guint done = 0; verdicts && done < verdicts->len; done += BATCH_MAX) {
        JudgeArgs args = { .space = scheduler->space };
        g_auto(Done) reply = { 0 };

        SET(&args, leases, &scheduler->lease, 1);
        SET(&args, verdicts, &g_array_index(verdicts, Verdict, done),
            MIN(verdicts->len - done, BATCH_MAX));
        if (!rpc_call(peer_crawl(), crawl_judge_1, &args, &reply, error))
            return false;
        verdicts_revised_total.value += LEN(&args, verdicts);
    }
    if (!verdicts || !feeds_rate_items(scheduler->space, scheduler->lease, judge, false, error))
        return false;
    scheduler->digest = space_state_digest(scheduler->follower->state);
    scheduler->reviewed = clock_now();
    return true;
}

static bool rate_new_items(const SpaceScheduler *scheduler, GError **error)
{
    g_autoptr(Judge) judge = judge_cache_get(&published_judges, scheduler->space, error);

    return judge && feeds_rate_items(scheduler->space, scheduler->lease, judge, true, error);
}

/* ---- Between discoveries ---- */

static bool learn(SpaceScheduler *scheduler, const SpaceWork *work, GError **error)
{
    if (work->change != scheduler->change && !follow(scheduler, error))
        return false;
    if (work->change != scheduler->change &&
        space_state_digest(scheduler->follower->state) != scheduler->digest) {
        g_autoptr(Round) round = train(scheduler, error);

        if (!round || !review(scheduler, round, error))
            return false;
    }
    scheduler->change = work->change;
    return !work->unrated || rate_new_items(scheduler, error);
}

static void wake_at(int64_t *pause, int64_t time)
{
    *pause = CLAMP(time - clock_now(), 0, *pause);
}

static bool idle(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause, GError **error)
{
    int64_t now = clock_now();

    set_discovery(scheduler, 0);
    if (!scheduler->due && (work->change != scheduler->change || work->unrated))
        scheduler->due = MAX(now + DEBOUNCE, scheduler->rest_until);
    if (scheduler->due && now >= scheduler->due) {
        if (!win_lease(scheduler, error) || (scheduler->lease && !learn(scheduler, work, error)))
            return false;
        scheduler->busy = clock_now();
        scheduler->rest_until = scheduler->busy + REST_FACTOR * (scheduler->busy - now);
        scheduler->due = scheduler->lease ? 0 : now + settings.lease_ms * MILLISECOND;
    }
    release_lease(scheduler);
    if (!scheduler->due && now >= scheduler->busy + MEMORY_SPAN)
        g_clear_pointer(&scheduler->follower, follower_free);
    if (scheduler->due || scheduler->follower)
        wake_at(pause, scheduler->due ? scheduler->due : scheduler->busy + MEMORY_SPAN);
    return true;
}

/* ---- During one ---- */

static unsigned affordable(const Discovery *discovery)
{
    unsigned spent = discovery->fetched + discovery->underway;

    return discovery->pages ? discovery->pages - MIN(spent, discovery->pages) : UINT_MAX;
}

/* Sets *underway to how many links are, with these. */
static bool release(const SpaceScheduler *scheduler, ReleaseArgs *args, unsigned *underway,
                    GError **error)
{
    g_auto(DiscoveryReply) reply = { 0 };

    args->lease = scheduler->lease;
    args->discovery = scheduler->discovery;
    if (!rpc_call(peer_crawl(), crawl_release_1, args, &reply, error))
        return false;
    links_released_total.value += LEN(args, links);
    *underway = reply.discovery.underway;
    return true;
}

/* A refusal means that there is news, and another step follows. */
static bool finish(SpaceScheduler *scheduler, uint64_t change, const char *remark, int64_t *pause,
                   GError **error)
{
    FinishArgs args = { scheduler->lease, scheduler->discovery, change, (char *)remark };
    g_auto(Done) reply = { 0 };
    g_autoptr(GError) refusal = NULL;

    *pause = 0;
    if (rpc_call(peer_crawl(), crawl_finish_1, &args, &reply, &refusal) ||
        error_code(refusal) == STATUS_CONFLICT)
        return true;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

static const char *remark_on(const Discovery *discovery, const char *obstacle)
{
    if (obstacle || !discovery->pages || !affordable(discovery))
        return obstacle;
    return _("No link is left to follow.");
}

static bool crawl_breadth_first(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause,
                                GError **error)
{
    Discovery discovery = work->discovery;

    if (!scheduler->breadth_first) {
        g_autoptr(BreadthFirst) fresh =
            breadth_first_new(discovery.same_site, (size_t)settings.frontier_links);

        if (!follower_bookmarks(scheduler->space, fresh, error))
            return false;
        scheduler->breadth_first = g_steal_pointer(&fresh);
    }

    BreadthFirst *crawl = scheduler->breadth_first;

    if (!follower_links(scheduler->space, crawl, &scheduler->trail_cursor, error))
        return false;
    if (breadth_first_waiting(crawl) && affordable(&discovery)) {
        ReleaseArgs args = { 0 };

        if (discovery.underway >= BREADTH_FIRST_UNDERWAY)
            return true;
        breadth_first_peek(crawl, MIN(affordable(&discovery), BATCH_MAX), &args);
        if (!release(scheduler, &args, &discovery.underway, error))
            return false;
        breadth_first_advance(crawl, LEN(&args, links));
        if (breadth_first_waiting(crawl) || !discovery.underway)
            *pause = 0;
        return true;
    }

    const char *obstacle =
        breadth_first_bookmarks(crawl) ? breadth_first_omission(crawl) : advice_on_starting();

    return discovery.underway || discovery.bookmarks_waiting ||
           finish(scheduler, work->change, remark_on(&discovery, obstacle), pause, error);
}

/* The review's verdicts are changes too, but none that is worth another round. */
static bool conclude(SpaceScheduler *scheduler, const Round *round, const Discovery *discovery,
                     int64_t *pause, GError **error)
{
    g_auto(WorkList) latest = { 0 };

    return review(scheduler, round, error) &&
           rpc_call(peer_crawl(), crawl_work_1, &(WorkArgs){ scheduler->space }, &latest, error) &&
           (!LEN(&latest, spaces) ||
            finish(scheduler, VAL(&latest, spaces)->change,
                   remark_on(discovery, round_obstacle(round)), pause, error));
}

/* Feeds are asked about before their items are read, so that no poll falls in between. */
static Round *prepare_round(SpaceScheduler *scheduler, bool *feeds_pending, GError **error)
{
    bool first = !scheduler->feeds_followed;

    if ((!first && clock_now() < scheduler->feeds_followed + FEED_WAIT &&
         !feeds_unpolled(scheduler->space, feeds_pending, error)) ||
        !follower_read_items(scheduler->follower, error))
        return NULL;

    g_autoptr(Round) round = train(scheduler, error);

    if (round && first) {
        if (!feeds_follow_announced(scheduler->space, &round->corpus, error))
            return NULL;
        scheduler->reviewed = scheduler->feeds_followed = clock_now();
        *feeds_pending = true;
    }
    return g_steal_pointer(&round);
}

static bool run_round(SpaceScheduler *scheduler, const Discovery *discovery, unsigned size,
                      int64_t *pause, GError **error)
{
    bool feeds_pending = false;
    g_autoptr(Round) round = prepare_round(scheduler, &feeds_pending, error);
    Budget budget = { MIN(size, affordable(discovery)), 2 * size, discovery->same_site,
                      g_get_real_time(), clock_now() };
    g_auto(ReleaseArgs) args = { 0 };
    unsigned underway = discovery->underway;

    if (!round)
        return false;
    if (budget.count)
        budget_spend(&budget, &round->corpus, round->interests, &args);
    scheduler->no_links = !LEN(&args, links);
    scheduler->no_links_digest = space_state_digest(scheduler->follower->state);
    if (!scheduler->no_links) {
        if (!release(scheduler, &args, &underway, error))
            return false;
        /* No news will come of links that the store has dropped. */
        if (underway <= discovery->underway)
            *pause = 0;
    } else if (feeds_pending && budget.count) {
        *pause = MIN(*pause, FEED_POLL);
    } else if (!underway && !discovery->bookmarks_waiting) {
        return conclude(scheduler, round, discovery, pause, error);
    }
    return clock_now() < scheduler->reviewed + REVIEW_PERIOD || review(scheduler, round, error);
}

/* The next round starts while half of the last is still out, so that the ferrets never wait. */
static bool crawl_focused(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause,
                          GError **error)
{
    const Discovery *discovery = &work->discovery;

    if (discovery->underway && !affordable(discovery))
        return true;
    if (!follow(scheduler, error))
        return false;

    SpaceState *state = scheduler->follower->state;
    unsigned size = round_size(state, scheduler->lineage ? scheduler->lineage->len : 0);

    if (!discovery->underway)
        space_state_drop_underway(state);
    if (discovery->underway || discovery->bookmarks_waiting) {
        unsigned lately = space_state_underway(state, clock_now() - SLOW_LINK);

        if (MIN(lately, discovery->underway) > size / 2 || discovery->underway > 16 * size ||
            (scheduler->no_links && space_state_digest(state) == scheduler->no_links_digest))
            return true;
    }
    return run_round(scheduler, discovery, size, pause, error) &&
           (!work->unrated || rate_new_items(scheduler, error));
}

static bool discover(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause,
                     GError **error)
{
    if (!win_lease(scheduler, error))
        return false;
    if (!scheduler->lease) {
        g_clear_pointer(&scheduler->follower, follower_free);
        return true;
    }
    set_discovery(scheduler, work->discovery.id);
    scheduler->due = 0;
    scheduler->busy = clock_now();
    return work->discovery.keep_all ? crawl_breadth_first(scheduler, work, pause, error)
                                    : crawl_focused(scheduler, work, pause, error);
}

bool scheduler_step(SpaceScheduler *scheduler, const SpaceWork *work, int64_t *pause,
                    GError **error)
{
    const Discovery *discovery = &work->discovery;
    bool waits = !discovery->keep_all && discovery->bookmarks_waiting &&
                 discovery->fetched + discovery->underway == 0;

    if (discovery->id)
        *pause = MIN(*pause, SLOW_LINK);
    if (discovery->id && !waits ? discover(scheduler, work, pause, error)
                                : idle(scheduler, work, pause, error))
        return true;
    /* Links that were chosen may not have been released, so the next step starts afresh. */
    release_lease(scheduler);
    return false;
}
