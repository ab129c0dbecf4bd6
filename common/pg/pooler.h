/*
 * A pooler in transaction or statement mode hands one server process from client to client. Our
 * session settings, prepared statements and locks would be lost to us, and left to others.
 */
#pragma once

#include "common/base/error.h"

/* Runs a query that gives one number; -1 after an error. */
typedef int64_t PoolerAsk(void *session, const char *sql, GError **error);

/* Fails unless each of two new sessions has a server process to itself. It leaves no trace. */
bool pooler_check(PoolerAsk *ask, void *first, void *second, GError **error);
