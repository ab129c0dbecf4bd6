#include "common/daemon/worker.h"

#include "common/daemon/process.h"

#define FIRST_BACKOFF (50 * MILLISECOND)
#define LONGEST_BACKOFF (5 * SECOND)

struct Worker {
    const char *name;
    WorkerStep step;
    void *data;
    GThread *thread;
    GMutex lock;
    GCond signal;
    bool woken, stopping;
};

/* False once it is to stop. While it backs off, a wake has to wait. */
static bool rest(Worker *worker, int64_t pause, bool wakeable)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    int64_t until = g_get_monotonic_time() + pause;

    while (!worker->stopping && !(wakeable && worker->woken) &&
           g_cond_wait_until(&worker->signal, &worker->lock, until)) {
    }
    worker->woken = false;
    return !worker->stopping;
}

static void *run(void *data)
{
    Worker *worker = data;
    int64_t backoff = 0;
    int64_t pause;

    do {
        g_autoptr(GError) error = NULL;

        pause = WORKER_IDLE;
        if (worker->step(worker->data, &pause, &error)) {
            backoff = 0;
            continue;
        }
        /* One line for an outage, however long it lasts. */
        g_log(NULL, backoff ? G_LOG_LEVEL_DEBUG : G_LOG_LEVEL_WARNING, "%s: %s", worker->name,
              error ? error->message : "failed");
        pause = backoff = CLAMP(2 * backoff, FIRST_BACKOFF, LONGEST_BACKOFF);
    } while (rest(worker, pause, backoff == 0));
    return NULL;
}

Worker *worker_start(const char *name, WorkerStep step, void *data)
{
    Worker *worker = g_new0(Worker, 1);
    sigset_t signals, usual;

    *worker = (Worker){ .name = name, .step = step, .data = data };
    /* Signals are the main thread's business, whenever it chooses to wait for them. */
    signals_to_stop(&signals);
    sigaddset(&signals, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &signals, &usual);
    worker->thread = g_thread_new(name, run, worker);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return worker;
}

static void raise_flag(Worker *worker, bool *flag)
{
    g_mutex_lock(&worker->lock);
    *flag = true;
    g_cond_signal(&worker->signal);
    g_mutex_unlock(&worker->lock);
}

void worker_wake(Worker *worker)
{
    raise_flag(worker, &worker->woken);
}

void worker_stop(Worker *worker)
{
    if (!worker)
        return;
    raise_flag(worker, &worker->stopping);
    g_thread_join(worker->thread);
    g_free(worker);
}
