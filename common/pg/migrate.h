#pragma once

#include "common/base/embedded.h"
#include "common/pg/query.h"

/* The files of schema/, in order. They are never edited once released, only added to. */
extern const Embedded migrations[];

/* Applies those that the database lacks, all or none, under a lock. A newer schema is refused. */
bool db_migrate(Db *db, const Embedded *steps, GError **error);
