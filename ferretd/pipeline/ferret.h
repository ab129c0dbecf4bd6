/*
 * What the ferret's threads share, and how they wake each other.
 *
 *   intake ──▶ each site's queue ──▶ fetcher ──▶ readers ──▶ results ──▶ writer
 *
 * The intake wins sites and takes their links; the writer stores. Neither the fetcher nor a
 * reader ever waits for the database, until too much is unstored.
 */
#pragma once

#include "common/daemon/lease.h"
#include "common/daemon/worker.h"
#include "ferretd/pipeline/site.h"

enum { BATCH_FULL = 256 };

typedef struct {
    Leases *leases;

    GMutex lock;          /* for all below, and for each site */
    GCond changed;        /* something was stored */
    GPtrArray *sites;     /* which only the intake adds and removes */
    unsigned queue_limit; /* for each site */
    unsigned requesting, reading;
    GQueue results;                  /* of finished Job */
    size_t unstored, unstored_bytes; /* jobs that have left their site's queue */
    bool stopping;

    /* Each is NULL once its thread stops. */
    Worker *intake, *writer, *second_writer;
    Requests *requests; /* the fetcher's */

    bool news;                /* links may have come that the intake does not know of */
    int64_t waiting_since;    /* for the writer; 0 if nothing is known to wait */
    const GPtrArray *writing; /* the jobs that the first writer has in hand */
} Ferret;

#define FERRET_LOCKED(ferret)                                                                      \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(ferret)->lock)

/* These four need the lock. */
void wake_intake(Ferret *ferret, bool news);
void wake_fetcher(Ferret *ferret);
/* There is a new result, or news of a site. */
void wake_writer(Ferret *ferret);
/* Whether the results should be stored without waiting for more. */
bool batch_is_ready(const Ferret *ferret);

/* Gives one of the threads' fields above, and sets it to NULL. */
void *ferret_detach(Ferret *ferret, void *field);
