/*
 * How a procedure of document.x reaches its caller's space:
 *
 *   g_auto(Scope) scope = { 0 };
 *   return access_write(&scope, caller, error) && ... && access_commit(&scope, error);
 */
#pragma once

#include "webpagedbd/store/spaces.h"

/* A connection on which each statement commits by itself. */
bool access_read(Scope *scope, const Caller *caller, GError **error);
/* The same, for the calls that a feed token opens too. */
bool access_read_finds(Scope *scope, const Caller *caller, GError **error);

/* A transaction that holds the space. */
bool access_write(Scope *scope, const Caller *caller, GError **error);
/* Commits, and announces the change. */
bool access_commit(Scope *scope, GError **error);
