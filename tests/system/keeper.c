#include "common/base/clock.h"
#include "common/pg/pool.h"
#include "proto/keeper-owned.h"
#include "tests/support/world.h"

#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

enum { LONG_MS = 600000, RACERS = 64, RACE_UNITS = 10000, RACE_BATCH = 250 };

static World *world;
static RpcClient *keeper;

typedef enum clnt_stat (*LeaseStub)(LeaseArgs *, LeaseReply *, CLIENT *);

static Unit grab(const char *key, const char *claimant, unsigned lease_ms)
{
    GrabArgs args = { (char *)key, .claimant = (char *)claimant, .lease_ms = lease_ms };
    g_auto(UnitList) reply = { 0 };
    Unit unit = { 0 };

    SET(&args, instances, ((char *[]){ "1" }), 1);
    assert_ok(rpc_call(keeper, keeper_grab_1, &args, &reply, &error));
    XDR_COPY(Unit, &unit, VAL(&reply, units));
    return unit;
}

static uint64_t token_of(const char *key, const char *claimant, unsigned lease_ms)
{
    g_auto(Unit) unit = grab(key, claimant, lease_ms);

    return unit.token;
}

static bool accepts(LeaseStub stub, uint64_t token, uint64_t ms)
{
    LeaseArgs args = { { 1, &token }, ms };
    g_auto(LeaseReply) reply = { 0 };

    assert_ok(rpc_call(keeper, stub, &args, &reply, &error));
    return LEN(&reply, stale) == 0;
}

static bool wait_for(const char *key, unsigned limit_ms, GError **error)
{
    g_auto(WaitReply) reply = { 0 };

    return rpc_call(keeper, keeper_wait_1, (&(WaitArgs){ (char *)key, "1", 10, limit_ms }), &reply,
                    error);
}

static unsigned pollers(void)
{
    g_auto(UnitList) reply = { 0 };

    assert_ok(rpc_call(keeper, keeper_list_1, &(UnitsArgs){ 0 }, &reply, &error));
    return reply.pollers;
}

static size_t run_sql(const char *sql)
{
    g_autofree char *conninfo = world_conninfo(world);
    g_autoptr(DbPool) pool = db_pool_new(conninfo, 1, 1, NULL);
    g_autoptr(Db) db = db_pool_get(pool, NULL);
    g_autoptr(Rows) rows = NULL;

    assert_ok(rows = db_query(db, &error, sql));
    return rows_count(rows);
}

TEST(the_first_wins_and_a_loser_learns_who)
{
    uint64_t token = token_of("first", "ann", LONG_MS);
    g_auto(Unit) lost = grab("first", "bob", LONG_MS);

    assert_true(token > 0);
    assert_int_equal(lost.token, 0);
    assert_string_equal(lost.winner, "ann");
    assert_int_equal(token_of("first", "ann", LONG_MS), token);
}

TEST(a_released_unit_is_won_again_and_a_completed_one_is_not)
{
    uint64_t first = token_of("again", "ann", LONG_MS);

    assert_true(accepts(keeper_renew_1, first, LONG_MS));
    assert_true(accepts(keeper_release_1, first, 0));

    uint64_t second = token_of("again", "bob", LONG_MS);

    assert_true(second > first);
    assert_true(accepts(keeper_complete_1, second, LONG_MS));
    assert_true(accepts(keeper_complete_1, second, LONG_MS));
    assert_false(accepts(keeper_release_1, second, 0));

    g_auto(Unit) unit = grab("again", "bob", LONG_MS);

    assert_true(unit.complete && unit.token == 0);
}

TEST(a_silent_winner_is_replaced_and_its_late_result_refused)
{
    uint64_t late = token_of("late", "ann", 1);

    assert_ok(wait_for("late", 0, &error));
    assert_false(accepts(keeper_renew_1, late, LONG_MS));
    assert_true(token_of("late", "bob", LONG_MS) > late);
    assert_false(accepts(keeper_complete_1, late, LONG_MS));
    assert_false(accepts(keeper_release_1, late, 0));
    assert_false(accepts(keeper_renew_1, UINT64_MAX, LONG_MS));
}

TEST(a_batch_is_answered_in_order_with_its_repeats)
{
    GrabArgs args = { "batch", { 4, (char *[]){ "z", "1", "a'\"", "z" } }, "bob", LONG_MS };
    g_auto(UnitList) reply = { 0 };

    token_of("batch", "ann", LONG_MS);
    assert_ok(rpc_call(keeper, keeper_grab_1, &args, &reply, &error));
    assert_int_equal(LEN(&reply, units), 4);
    for (int i = 0; i < 4; i++) {
        assert_string_equal(VAL(&reply, units)[i].instance, VAL(&args, instances)[i]);
        assert_int_equal(VAL(&reply, units)[i].token != 0, i != 1);
    }
}

TEST(a_failed_insert_is_an_error_and_no_loss)
{
    GrabArgs args = { "broken", { 1, (char *[]){ "1" } }, "ann", LONG_MS };
    g_auto(UnitList) reply = { 0 };

    run_sql("ALTER TABLE leases ADD CHECK (key <> 'broken')");
    assert_fails(rpc_call(keeper, keeper_grab_1, &args, &reply, &error), STATUS_FAILED, "check");
}

TEST(finished_rows_are_tidied_and_live_ones_stay)
{
    assert_true(accepts(keeper_complete_1, token_of("old", "ann", LONG_MS), 1));
    token_of("young", "ann", LONG_MS);
    assert_soon(run_sql("SELECT FROM leases WHERE key = 'old'") == 0);
    assert_int_equal(run_sql("SELECT FROM leases WHERE key = 'young'"), 1);
}

TEST(a_loser_waits_is_counted_and_runs_nothing)
{
    uint64_t token = token_of("wait", "ann", LONG_MS);
    Job job = world_start(world, NULL,
                          WORDS("keeper", "run", "wait", "1", "--poll=0.02", "--", "echo", "ran"));

    assert_soon(pollers() == 1);
    assert_fails(wait_for("wait", 30, &error), STATUS_TIMED_OUT, "ann");
    assert_true(accepts(keeper_complete_1, token, LONG_MS));

    g_auto(Run) run = world_finish(job);

    assert_int_equal(run.status, 0);
    assert_string_equal(run.out, "");
    assert_contains(run.err, "ann has won");
    assert_int_equal(pollers(), 0);
}

TEST(a_wait_with_a_limit_ends_in_an_error)
{
    token_of("limit", "ann", LONG_MS);

    g_auto(Run) run =
        world_try(world, NULL, WORDS("keeper", "run", "limit", "1", "--limit=0.05", "--", "true"));
    g_auto(Run) list = world_try(world, NULL, WORDS("keeper", "list"));

    assert_int_equal(run.status, 1);
    assert_contains(run.err, "ann has not finished");
    assert_contains(list.out, "limit 1: held by ann");
}

TEST(of_many_runs_one_does_the_job)
{
    Job jobs[5];
    int ran = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        jobs[i] = world_start(world, NULL,
                              WORDS("keeper", "run", "many", "1", "--poll=0.02", "--", "sh", "-c",
                                    "echo $FENCING_TOKEN"));
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_auto(Run) run = world_finish(jobs[i]);

        assert_int_equal(run.status, 0);
        ran += g_ascii_isdigit(*run.out);
    }
    assert_int_equal(ran, 1);
}

TEST(a_failed_job_passes_on_its_status_and_can_be_run_again)
{
    g_auto(Run) failed =
        world_try(world, NULL, WORDS("keeper", "run", "fail", "1", "--", "sh", "-c", "exit 7"));
    g_auto(Run) again = world_try(world, "in", WORDS("keeper", "run", "fail", "1", "--", "cat"));

    assert_int_equal(failed.status, 7);
    assert_string_equal(again.out, "in");
}

static void assert_signal_ends_children(int number, const char *instance)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *mark = g_build_filename(folder, "started", NULL);
    Job job = world_start(
        world, NULL,
        WORDS(
            "keeper", "run", "killed", instance, "--", "sh", "-c",
            "(trap '' TERM; exec setsid sleep 600) & echo $! >\"$0.new\"; mv \"$0.new\" \"$0\"; wait",
            mark));
    g_autofree char *child = NULL;

    assert_soon(g_file_get_contents(mark, &child, NULL, NULL));

    /* A zombie has no working folder. */
    g_autofree char *alive = g_strdup_printf("/proc/%s/cwd/.", g_strchomp(child));

    assert_int_equal(access(alive, F_OK), 0);
    kill(job.pid, number);

    g_auto(Run) run = world_finish(job);

    assert_soon(access(alive, F_OK) != 0);
    unlink(mark);
    rmdir(folder);
}

TEST(a_job_ends_with_its_children_when_its_runner_is_killed)
{
    assert_signal_ends_children(SIGKILL, "outright");
    assert_signal_ends_children(SIGTERM, "politely");
}

TEST(a_job_may_read_a_terminal_and_still_ends_with_its_children)
{
    g_autofree char *mark = g_build_filename(world->folder, "child", NULL);
    g_autofree char *child = NULL;
    int terminal, status;
    pid_t runner = forkpty(&terminal, NULL, NULL, NULL);

    if (runner == 0) {
        execve(BUILD_FOLDER "/bin/fossick",
               (char **)WORDS("fossick", "keeper", "run", "terminal", "1", "--", "sh", "-c",
                              "trap '' HUP; sleep 600 & echo $! >\"$0\"; read -r n; exit $n", mark),
               world->environment);
        _exit(EXIT_FAILURE);
    }
    assert_int_equal(write(terminal, "7\n", 2), 2);
    assert_int_equal(waitpid(runner, &status, 0), runner);
    close(terminal);
    assert_int_equal(WEXITSTATUS(status), 7);
    assert_ok(g_file_get_contents(mark, &child, NULL, &error));
    assert_int_equal(kill((pid_t)g_ascii_strtoll(child, NULL, 10), 0), -1);
}

TEST(a_job_that_loses_its_lease_is_stopped_with_its_children)
{
    world_set(world, "lease_ms", "2000");

    Job job = world_start(
        world, NULL, WORDS("keeper", "run", "lose", "1", "--", "sh", "-c", "sleep 600; echo late"));

    world_set(world, "lease_ms", "15000");
    assert_soon(run_sql("DELETE FROM leases WHERE key = 'lose' RETURNING 1") == 1);

    g_auto(Run) run = world_finish(job);

    assert_int_equal(run.status, 1);
    assert_contains(run.err, "the command was stopped");
}

TEST(a_loser_outwaits_an_outage_and_takes_over)
{
    uint64_t token = token_of("outage", "ann", LONG_MS);
    Job job = world_start(
        world, NULL, WORDS("keeper", "run", "outage", "1", "--poll=0.02", "--", "echo", "ran"));

    assert_soon(pollers() == 1);
    world_run(world, WORDS("down"));
    g_usleep(4 * SECOND); /* longer than one call's patience */
    world_run(world, WORDS("up", "postgres", "keeperd"));
    assert_true(accepts(keeper_release_1, token, 0));

    g_auto(Run) run = world_finish(job);

    assert_string_equal(run.out, "ran\n");
}

typedef struct {
    int number;
    const char *address;
    uint64_t tokens[RACE_UNITS];
    int winners[RACE_UNITS];
    GError *error;
} Racer;

/* Each asks for every unit, in an order of its own. */
static void *race(void *data)
{
    Racer *racer = data;
    g_autoptr(RpcClient) client =
        rpc_client_new(&(RpcTarget){ "keeperd", racer->address, .program = KEEPER_PROGRAM,
                                     .timeout = HOUR, .patience = MINUTE });
    g_autofree char *name = g_strdup_printf("%d", racer->number);
    static const int strides[] = { 1, 3, 7, RACE_UNITS - 1 };

    for (int done = 0; done < RACE_UNITS && !racer->error; done += RACE_BATCH) {
        g_auto(GrabArgs) args = { g_strdup("race"), .claimant = g_strdup(name), LONG_MS };
        g_auto(UnitList) reply = { 0 };

        for (int i = done; i < done + RACE_BATCH; i++)
            *APPEND(&args, instances) =
                g_strdup_printf("%d", i * strides[racer->number / 2 % 4] % RACE_UNITS);
        rpc_call(client, keeper_grab_1, &args, &reply, &racer->error);
        FOR_EACH(unit, &reply, units) {
            int64_t number = g_ascii_strtoll(unit->instance, NULL, 10);

            racer->tokens[number] = unit->token;
            racer->winners[number] = (int)g_ascii_strtoll(unit->winner, NULL, 10);
        }
    }
    return NULL;
}

static void assert_one_winner_each(const Racer *racers)
{
    g_autoptr(GHashTable) tokens = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (int unit = 0; unit < RACE_UNITS; unit++) {
        int winner = racers[0].winners[unit];

        for (int i = 0; i < RACERS; i++) {
            assert_int_equal(racers[i].winners[unit], winner);
            assert_int_equal(racers[i].tokens[unit] != 0, i == winner);
        }
        assert_true(g_hash_table_add(tokens, (void *)&racers[winner].tokens[unit]));
    }
}

TEST(of_64_clients_at_two_keepers_each_of_10000_units_has_one_winner)
{
    g_autofree char *first = g_build_filename(world->home, "run/keeperd.sock", NULL);
    g_autofree char *second = g_build_filename(world->folder, "second.sock", NULL);
    g_autofree Racer *racers = g_new0(Racer, RACERS);
    int other = world_start_daemon(world, KEEPERD, second), status;
    GThread *threads[RACERS];

    assert_soon(g_file_test(second, G_FILE_TEST_EXISTS));
    for (int i = 0; i < RACERS; i++) {
        racers[i].number = i;
        racers[i].address = i % 2 ? first : second;
        threads[i] = g_thread_new("racer", race, &racers[i]);
    }
    for (int i = 0; i < RACERS; i++)
        g_thread_join(threads[i]);
    for (int i = 0; i < RACERS; i++)
        if (racers[i].error)
            fail_msg("%s", racers[i].error->message);
    assert_one_winner_each(racers);
    kill(other, SIGTERM);
    assert_true(waitpid(other, &status, 0) == other && status == 0);

    json_auto_t *listed = world_json(world, WORDS("keeper", "list"));

    assert_in_range(json_array_size(listed), RACE_UNITS, RACE_UNITS + 20);
}

static int start(void **state)
{
    *state = world = world_new();
    world_set(world, "keeper_tidy_s", "1");
    world_set(world, "pool_wait_ms", "300000");
    world_run(world, WORDS("up", "postgres", "keeperd"));
    keeper = world_client(world, KEEPERD, KEEPER_PROGRAM);
    return 0;
}

static int stop(void **state)
{
    rpc_client_free(keeper);
    return world_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_wins_and_a_loser_learns_who),
        cmocka_unit_test(a_released_unit_is_won_again_and_a_completed_one_is_not),
        cmocka_unit_test(a_silent_winner_is_replaced_and_its_late_result_refused),
        cmocka_unit_test(a_batch_is_answered_in_order_with_its_repeats),
        cmocka_unit_test(a_failed_insert_is_an_error_and_no_loss),
        cmocka_unit_test(finished_rows_are_tidied_and_live_ones_stay),
        cmocka_unit_test(a_loser_waits_is_counted_and_runs_nothing),
        cmocka_unit_test(a_wait_with_a_limit_ends_in_an_error),
        cmocka_unit_test(of_many_runs_one_does_the_job),
        cmocka_unit_test(a_failed_job_passes_on_its_status_and_can_be_run_again),
        cmocka_unit_test(a_job_ends_with_its_children_when_its_runner_is_killed),
        cmocka_unit_test(a_job_may_read_a_terminal_and_still_ends_with_its_children),
        cmocka_unit_test(a_job_that_loses_its_lease_is_stopped_with_its_children),
        cmocka_unit_test(a_loser_outwaits_an_outage_and_takes_over),
        cmocka_unit_test(of_64_clients_at_two_keepers_each_of_10000_units_has_one_winner),
    };

    return cmocka_run_group_tests(tests, start, stop);
}
