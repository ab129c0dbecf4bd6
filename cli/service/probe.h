/* Asks a service whether it is at work, and gives its row of `fossick status` within seconds. */
#pragma once

#include "common/daemon/peers.h"

#include <jansson.h>

/* A daemon at an address that the settings name. */
json_t *probe_daemon(Service service, const char *address);

/* Corrects the state in one of the supervisor's rows, which only tells that a process exists. */
void probe_own_process(json_t *row);

/* NULL unless a disk that holds a part of the home is full. */
json_t *probe_disks(void);

/* Gives `row` another state than "running", and the reason. */
json_t *row_with_fault(json_t *row, const char *state, const char *reason);
