#include "ferretd/pipeline/ferret.h"

void wake_intake(Ferret *ferret, bool news)
{
    ferret->news |= news;
    if (ferret->intake)
        worker_wake(ferret->intake);
}

void wake_fetcher(Ferret *ferret)
{
    if (ferret->requests)
        requests_wake(ferret->requests);
}

bool batch_is_ready(const Ferret *ferret)
{
    return ferret->results.length >= BATCH_FULL || ferret->requesting + ferret->reading == 0;
}

void wake_writer(Ferret *ferret)
{
    if (!ferret->writer || (ferret->waiting_since && !batch_is_ready(ferret)))
        return;
    if (ferret->writing->len > 0 && ferret->results.length >= BATCH_FULL)
        worker_wake(ferret->second_writer);
    if (!ferret->waiting_since)
        ferret->waiting_since = clock_now();
    worker_wake(ferret->writer);
}

void *ferret_detach(Ferret *ferret, void *field)
{
    FERRET_LOCKED(ferret);

    return g_steal_pointer((void **)field);
}
