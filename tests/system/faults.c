/*
 * A crawl of a finite web, under a seeded series of faults. FAULTS sets how many (one of each kind
 * unless given), and FAULT_SEED which. The web's size is fixed when the last fault is over, so
 * that every fault strikes a running crawl; a calm installation then crawls the same web. Two more
 * users are at work all the while: one saves bookmarks, and one curates a library.
 */
#include "common/base/clock.h"
#include "tests/support/curator.h"
#include "tests/support/fleet.h"

#include <signal.h>

#define LEASE (2 * SECOND)
/* A faster crawl would hold the vectors back. */
#define HOST_DELAY (300 * MILLISECOND)
#define LATE_WORD "overdue"

enum { SITES = 4, LINKS = 4, WORDS_A_PAGE = 60 };

static Fleet *fleet;
static GRand *dice;
static Curator *curator;

static struct {
    GMutex lock;
    int highest_linked, last_page;
    bool trap; /* the next page that is asked for cuts the ferrets off, and holds LATE_WORD */
} web = { .last_page = INT_MAX };

static void isolate_ferrets(bool cut)
{
    fleet_isolate(fleet, 2 * FERRETD, cut);
    fleet_isolate(fleet, 2 * FERRETD + 1, cut);
}

/* Page n of a site links to the next few; ever more, or a long crawl would look like a trap. */
static char *make_page(const char *url, G_GNUC_UNUSED void *data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&web.lock);
    const char *name = strstr(url, ".test/page-");

    if (!name)
        return NULL;

    int number = (int)g_ascii_strtoll(name + strlen(".test/page-"), NULL, 10);
    g_autoptr(GRand) words = g_rand_new_with_seed(g_str_hash(url));
    GString *page = g_string_new(NULL);

    g_string_printf(page, "<title>%s</title><p>", url);
    for (int i = 0; i < WORDS_A_PAGE * 6; i++)
        g_string_append_c(page, i % 6 == 5 ? ' ' : (char)g_rand_int_range(words, 'a', 'z' + 1));
    if (web.trap) {
        isolate_ferrets(true);
        g_string_append(page, LATE_WORD);
        web.trap = false;
    }
    g_string_append(page, "</p>");
    for (int next = number + 1; next <= MIN(number + LINKS + number / 32, web.last_page); next++) {
        g_string_append_printf(page, "<a href=page-%d>more</a> ", next);
        web.highest_linked = MAX(web.highest_linked, next);
    }
    return g_string_free(page, FALSE);
}

/* ---- The faults ---- */

static int any_daemon(void)
{
    int daemon = g_rand_int_range(dice, 0, DAEMONS);

    print_message("  %s %d\n", service_name(daemon / 2), daemon % 2);
    return daemon;
}

static void outlast_a_lease(void)
{
    g_usleep(LEASE + g_rand_int_range(dice, LEASE / 10, LEASE / 2));
}

static void kill_daemon(void)
{
    fleet_restart_daemon(fleet, any_daemon(), SIGKILL);
}

static void kill_ferret(void)
{
    fleet_restart_daemon(fleet, 2 * FERRETD + g_rand_int_range(dice, 0, 2), SIGKILL);
}

static void drain_daemon(void)
{
    fleet_restart_daemon(fleet, any_daemon(), SIGTERM);
}

static void pause_daemon(void)
{
    int pid = fleet->pids[any_daemon()];

    kill(pid, SIGSTOP);
    outlast_a_lease();
    kill(pid, SIGCONT);
}

static void partition_daemon(void)
{
    int daemon = any_daemon();

    fleet_isolate(fleet, daemon, true);
    outlast_a_lease();
    fleet_isolate(fleet, daemon, false);
}

static bool trap_is_set(bool set)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&web.lock);

    return web.trap |= set;
}

/* A ferret sends a page while its lease holds, and the network delivers it once that is over. */
static void deliver_late(void)
{
    trap_is_set(true);
    assert_soon(!trap_is_set(false));
    outlast_a_lease();
    assert_soon(fleet_count(fleet, "SELECT FROM leases WHERE key = 'site' AND expires > now()") ==
                0);
    for (int i = 0; i < 4; i++)
        relay_cut(fleet->relays[2 * FERRETD + i / 2][2 * WEBPAGEDBD + i % 2], false);
    g_usleep(LEASE / 4);
    isolate_ferrets(false);
}

static void crash_database(void)
{
    fleet_crash_primary(fleet);
}

static void fail_over(void)
{
    fleet_fail_over(fleet);
}

static const struct {
    const char *name;
    void (*strike)(void);
} faults[] = {
    { "kill -9", kill_daemon },           { "kill -9 of a ferret", kill_ferret },
    { "SIGTERM", drain_daemon },          { "SIGSTOP", pause_daemon },
    { "partition", partition_daemon },    { "late delivery", deliver_late },
    { "database crash", crash_database }, { "database failover", fail_over },
};

static unsigned count_requests(void)
{
    g_autoptr(GPtrArray) requests = web_requests(fleet->world->web, "http://site");

    return requests->len;
}

/* It grows with each batch of vectors that is stored. */
static int64_t vectors_change(void)
{
    return world_sql(fleet->databases[fleet->primary], "fossick",
                     "SELECT max(vectors_change) FROM spaces");
}

/* The crawl and the curator have recovered from the last fault. */
static void await_progress(void)
{
    unsigned requests = count_requests(), rounds = curator_rounds(curator);

    assert_soon(count_requests() >= requests + 2 * SITES);
    assert_soon(curator_rounds(curator) > rounds);
}

/* Each round has every kind once, in an order of its own. */
static void strike(int count)
{
    int order[G_N_ELEMENTS(faults)] = { 0 }, kinds = G_N_ELEMENTS(faults);
    int64_t vectors = 0;

    for (int n = 0; n < count; n++) {
        for (int i = 0; n % kinds == 0 && i < kinds; i++) {
            int other = g_rand_int_range(dice, 0, i + 1);

            order[i] = order[other];
            order[other] = i;
        }
        await_progress();
        print_message("fault %d, after %u requests: %s\n", n + 1, count_requests(),
                      faults[order[n % kinds]].name);
        faults[order[n % kinds]].strike();
        /* Vectors have a low priority, and so have a whole round in which to make progress. */
        if (n % kinds == kinds - 1) {
            assert_soon(vectors_change() > vectors);
            vectors = vectors_change();
        }
    }
}

/* ---- Another user, who saves bookmarks all the while ---- */

typedef struct {
    RpcClient *client;
    GPtrArray *acknowledged;
    _Atomic bool stop;
} Writer;

static void *keep_writing(void *data)
{
    Writer *writer = data;

    for (int n = 0; !writer->stop; n++) {
        g_autofree char *url = g_strdup_printf("http://saved.test/%d", n);
        InsertArgs args = { .drafts = { 1, &(Draft){ .node.url = url } }, .no_fetch = true };
        g_auto(InsertReply) reply = { 0 };

        if (rpc_call(writer->client, doc_insert_1, &args, &reply, NULL))
            g_ptr_array_add(writer->acknowledged, g_steal_pointer(&url));
        g_usleep(50 * MILLISECOND);
    }
    return NULL;
}

static RpcClient *new_user_client(const char *name, const Tls *tls)
{
    g_autofree char *credential = g_strconcat("user:", name, NULL);
    const char *addresses = g_environ_getenv(fleet->world->environment, "FOSSICK_WEBPAGEDBD");
    RpcClient *client = rpc_client_new(&(RpcTarget){ "webpagedbd", addresses, 0, DOCUMENT_PROGRAM,
                                                     tls, MINUTE, .suspicion = LEASE / 4 });

    world_run(fleet->world, WORDS("user", "add", name));
    rpc_client_act_as(client, credential);
    return client;
}

/* ---- What must hold ---- */

/* Each URL's state. None may be there twice. */
static json_t *pages_of(World *world, const char *const *words)
{
    json_auto_t *rows = world_json(world, words);
    json_t *pages = json_object();

    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);

        json_object_set(pages, json_string_value(json_object_get(row, "url")),
                        json_object_get(row, "state"));
    }
    assert_int_equal(json_object_size(pages), json_array_size(rows));
    return pages;
}

static void assert_nothing_acknowledged_is_lost(const GPtrArray *urls)
{
    json_auto_t *pages = pages_of(fleet->world, WORDS("--user", "writer", "list"));

    assert_true(urls->len > 0);
    for (guint i = 0; i < urls->len; i++)
        if (!json_object_get(pages, urls->pdata[i]))
            fail_msg("%s was acknowledged, and is lost", (char *)urls->pdata[i]);
}

static void assert_nothing_late_is_stored(void)
{
    json_auto_t *pages = world_json(fleet->world, WORDS("search", "--exact", LATE_WORD));

    if (json_array_size(pages) > 0)
        fail_msg("%zu pages were stored under a stale lease", json_array_size(pages));
}

/* The ids that one webpagedbd gives. */
static json_t *answer_of(int instance, const char *const *words)
{
    g_autofree char *both =
        g_strdup(g_environ_getenv(fleet->world->environment, "FOSSICK_WEBPAGEDBD"));
    g_auto(GStrv) addresses = g_strsplit(both, ",", -1);

    world_set(fleet->world, "webpagedbd", addresses[instance]);

    json_auto_t *rows = world_json(fleet->world, words);
    json_t *ids = json_array();

    world_set(fleet->world, "webpagedbd", both);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(ids, json_object_get(json_array_get(rows, i), "id"));
    return ids;
}

static bool instances_agree(const char *const *words)
{
    json_auto_t *first = answer_of(0, words);
    json_auto_t *second = answer_of(1, words);

    return json_array_size(first) > 0 && json_equal(first, second);
}

static void assert_every_post_has_vectors(void)
{
    assert_int_equal(fleet_count(fleet,
                                 "SELECT FROM entries e WHERE url LIKE '%/post' AND NOT EXISTS"
                                 " (SELECT FROM meanings WHERE entry = e.id AND passages <> '')"),
                     0);
    /* The posts are alike in their words, so their vectors rank them. */
    assert_soon(instances_agree(WORDS("--user", "curator", "search", "rye bread")));
}

static void assert_pauses_were_kept(void)
{
    for (int site = 0; site < SITES; site++) {
        g_autofree char *prefix = g_strdup_printf("http://site%d.test/", site);
        g_autoptr(GPtrArray) requests = web_requests(fleet->world->web, prefix);

        for (guint i = 1; i < requests->len; i++) {
            const WebRequest *before = requests->pdata[i - 1], *after = requests->pdata[i];

            if (after->began - before->began < HOST_DELAY)
                fail_msg("%s came %d ms after %s", after->url,
                         (int)((after->began - before->began) / MILLISECOND), before->url);
        }
    }
}

static Job start_crawl(World *world)
{
    web_generate(world->web, make_page, NULL);
    for (int site = 0; site < SITES; site++) {
        g_autofree char *url = g_strdup_printf("http://site%d.test/page-0", site);

        world_run(world, WORDS("add", url));
    }
    return world_start(world, NULL, WORDS("discover", "--keep-all", "--same-site"));
}

/* The command may give up on an outage, as a user's would. The crawl itself goes on. */
static json_t *finish_crawl(World *world, Job job)
{
    g_auto(Run) run = world_finish(job);

    if (run.status != 0) {
        print_message("%s", run.err);
        world_run(world, WORDS("discover", "--keep-all", "--same-site"));
    }
    return pages_of(world, WORDS("list"));
}

static void assert_same_as_a_calm_crawl(json_t *pages)
{
    World *world = world_new();

    world_run(world, WORDS("up"));

    json_auto_t *calm = finish_crawl(world, start_crawl(world));

    world_free(world);
    assert_int_equal(json_object_size(calm), SITES * (web.last_page + 1));
    for (void *each = json_object_iter(calm); each; each = json_object_iter_next(calm, each))
        if (!json_equal(json_object_iter_value(each),
                        json_object_get(pages, json_object_iter_key(each))))
            fail_msg("%s is lost, or in another state", json_object_iter_key(each));
    assert_int_equal(json_object_size(pages), json_object_size(calm));
}

static int number_from(const char *variable, int usual)
{
    return g_getenv(variable) ? (int)g_ascii_strtoll(g_getenv(variable), NULL, 10) : usual;
}

TEST(no_fault_loses_a_page_stores_a_late_one_or_hurries_a_site)
{
    g_autoptr(Tls) tls =
        tls_with_key(g_environ_getenv(fleet->world->environment, "FOSSICK_KEY_FILE"), NULL);
    g_autoptr(RpcClient) client = new_user_client("writer", tls);
    g_autoptr(GPtrArray) acknowledged = g_ptr_array_new_with_free_func(g_free);
    static Writer writer;
    Job crawl = start_crawl(fleet->world);

    writer.client = client;
    writer.acknowledged = acknowledged;

    GThread *writing = g_thread_new("writer", keep_writing, &writer);

    curator = curator_start(new_user_client("curator", tls), fleet->world->web);
    strike(number_from("FAULTS", G_N_ELEMENTS(faults)));
    writer.stop = true;
    g_thread_join(writing);
    curator_stop(curator);
    g_mutex_lock(&web.lock);
    web.last_page = web.highest_linked;
    g_mutex_unlock(&web.lock);

    json_auto_t *pages = finish_crawl(fleet->world, crawl);

    print_message("%zu pages from %u requests; %u writes acknowledged\n", json_object_size(pages),
                  count_requests(), acknowledged->len);
    assert_nothing_late_is_stored();
    assert_nothing_acknowledged_is_lost(acknowledged);
    assert_pauses_were_kept();
    world_run(fleet->world, WORDS("--user", "curator", "wait"));
    curator_check(curator);
    curator_free(curator);
    assert_every_post_has_vectors();
    assert_soon(instances_agree(WORDS("search", "--exact", "site1", "--limit", "100")));
    /* Each instance takes its landmarks when it is first asked, with the vectors that it has. */
    world_run(fleet->world, WORDS("wait"));
    assert_soon(instances_agree(WORDS("similar", "http://site1.test/page-3")));
    assert_same_as_a_calm_crawl(pages);
    fleet_free(fleet);
}

static int start(G_GNUC_UNUSED void **state)
{
    World *world = world_new();
    g_autofree char *lease = g_strdup_printf("%d", (int)(LEASE / MILLISECOND));
    g_autofree char *delay = g_strdup_printf("%d", (int)(HOST_DELAY / MILLISECOND));

    dice = g_rand_new_with_seed(number_from("FAULT_SEED", 1));
    world_set(world, "lease_ms", lease);
    world_set(world, "host_delay_ms", delay);
    world_set(world, "cache_s", "1");
    world_set(world, "purge_s", "2");
    fleet = fleet_new(world);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fault_loses_a_page_stores_a_late_one_or_hurries_a_site),
    };

    return cmocka_run_group_tests(tests, start, NULL);
}
