/* The whole database at once. The statements go through one psql, as the dump's own must. */
#pragma once

#include "cli/backup/archive.h"
#include "cli/backup/tool.h"
#include "common/base/retention.h"

typedef struct {
    Tool psql;
    int version;  /* of the server */
    int programs; /* the version of psql, pg_dump and pg_restore */
} Store;

/* With programs that suit the server and, if installed, a dump of version `dumped_by` (or 0). */
bool store_open(Store *store, int dumped_by, GError **error);

/* Rolls back what is unfinished, and gives up the lock. */
void store_clear(Store *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Store, store_clear)

/* Writes a backup of one moment, while the daemons go on. */
bool store_dump(Store *store, FILE *file, const char *name, const char *settings_text,
                GError **error);

/* Whether this release and these programs can restore the backup, in this database. Unless
 * `replace` is set, that must hold nothing of any user's. */
bool store_check(Store *store, const Manifest *manifest, bool replace, GError **error);

/* Until store_clear, each daemon that starts waits before it reads anything. */
bool store_lock(Store *store, GError **error);

/* Waits a little until every other connection has ended, or waits for the lock. */
bool store_await_solitude(Store *store, GError **error);

/* Replaces everything, in one transaction that store_commit ends. */
bool store_load(Store *store, FILE *file, GError **error);
bool store_commit(Store *store, GError **error);

/* Sets *value only if the database has a record of the limit. */
bool store_recall_limit(Store *store, Retention limit, int64_t *value, GError **error);

/* Whether the limit would purge a page now. */
bool store_exceeds_limit(Store *store, Retention limit, int64_t value, bool *exceeds,
                         GError **error);

/* Puts a value for each limit in force, whatever the next webpagedbd's settings say. */
bool store_hold_limits(Store *store, const int64_t *values, GError **error);

/* Lets the next webpagedbd's setting count again. */
bool store_release_limit(Store *store, Retention limit, GError **error);
