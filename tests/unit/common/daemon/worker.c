#include "common/daemon/worker.h"

#include "tests/support/test.h"

typedef struct {
    GAsyncQueue *began, *may_end;
    int failures;
} Steps;

static bool step(void *data, int64_t *pause, GError **error)
{
    Steps *steps = data;

    g_async_queue_push(steps->began, steps);
    g_async_queue_pop(steps->may_end);
    *pause = DAY;
    return steps->failures-- <= 0 || fail(error, STATUS_UNAVAILABLE, "away, as the test wants");
}

static void expect_steps(int failures, int wakes, int count)
{
    g_autoptr(GAsyncQueue) began = g_async_queue_new();
    g_autoptr(GAsyncQueue) may_end = g_async_queue_new();
    Worker *worker = worker_start("test", step, &(Steps){ began, may_end, failures });

    for (int i = 0; i < count; i++) {
        assert_non_null(g_async_queue_timeout_pop(began, MINUTE));
        for (; wakes > 0; wakes--)
            worker_wake(worker);
        g_async_queue_push(may_end, worker);
    }
    g_async_queue_push(may_end, worker);
    assert_null(g_async_queue_timeout_pop(began, 50 * MILLISECOND));
    worker_stop(worker);
}

TEST(wakes_during_a_step_bring_one_more)
{
    expect_steps(0, 3, 2);
}

TEST(a_failed_step_is_repeated_until_it_works)
{
    expect_steps(2, 0, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wakes_during_a_step_bring_one_more),
        cmocka_unit_test(a_failed_step_is_repeated_until_it_works),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
