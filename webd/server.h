/* libmicrohttpd, with a thread for each connection. */
#pragma once

#include "common/base/error.h"

bool server_start(GError **error);
void server_stop(void);
