/*
 * The home's private PostgreSQL. Its cluster is postgres/data, and it listens only in the home's
 * socket folder, where it trusts whoever gets in. Root may call only postgres_clear_away and the
 * functions that just look.
 */
#pragma once

#include "common/base/error.h"

#include <sys/types.h>

#define POSTGRES_DATA "postgres/data"
#define POSTGRES_DRAFT "postgres/new"
#define POSTGRES_SOCKET ".s.PGSQL.5432"

/* For every server. By default it would keep files in /dev/shm, which systemd deletes when their
 * owner logs out. */
#define POSTGRES_PRIVATE_MEMORY "--dynamic_shared_memory_type=mmap"

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum { POSTGRES_OLDEST_MAJOR = 15 };

/* The newest major version that is installed, and the one that made the cluster; 0 for none. */
int postgres_newest_major(void);
int postgres_cluster_major(void);

/* The path of one of a version's programs; an error where it is not installed. */
char *postgres_program(int major, const char *name, GError **error);

/* Makes a cluster with our empty database, in place of whatever POSTGRES_DRAFT holds. */
bool postgres_make_draft(int major, GError **error);

/* Renames a cluster's folder, durably. */
bool postgres_rename(const char *from, const char *to, GError **error);

/* Starts the server, as `spawn` does. SIGINT stops it. */
pid_t postgres_start(int *output, GError **error);
/* For a server of the cluster, or of its draft. */
bool postgres_is_ready(pid_t pid);

/* Ends what is left of an earlier server. Only the holder of the home's lock may call it. */
void postgres_clear_away(void);
/* The same, and removes its lock files. */
void postgres_remove_stale_locks(void);
