/* Answers one HTTPS request on loopback with exact bytes, and closes without close_notify. */
#pragma once

#include <glib.h>

typedef struct RawServer RawServer;

/* It writes its certificate to this file, and borrows `answer`. */
RawServer *raw_server_new(const char *certificate_path, const GString *answer);
void raw_server_free(RawServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawServer, raw_server_free)
int raw_server_port(const RawServer *server);
