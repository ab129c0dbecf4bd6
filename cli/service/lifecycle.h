/* Starting and stopping a home's supervisor, from outside it. */
#pragma once

#include "common/base/error.h"

/* Returns once every service is ready. `services` ends with NULL; none means all.
 * *started is false where they were running already. */
bool lifecycle_start(char **services, bool *started, GError **error);

/* Returns once no process is left. *stopped is false where none was running. */
bool lifecycle_stop(bool *stopped, GError **error);

/* Waits until no other command has its turn to start the home. The turn lasts until the
 * descriptor is closed, also in forks; -1 where the home has no folders yet. */
int lifecycle_take_turn(void);
