/*
 * libmicrohttpd with a thread for each connection, and always room for one more: when it is full,
 * the connection that has been silent for longest is closed. So slow callers cannot keep anyone
 * out. Users have a room of their own, from which no stranger can push them.
 */
#pragma once

#include "common/base/error.h"

#include <microhttpd.h>

typedef struct {
    MHD_AccessHandlerCallback on_request;
    MHD_RequestCompletedCallback on_end; /* may be NULL */
    /* Connections of strangers; as many of users; and calls of on_request at one time. */
    unsigned room;
    unsigned idle_s;
    size_t header_bytes;
} HttpOptions;

typedef struct HttpServer HttpServer;

/* Takes over a listening socket. NULL leaves the cause in errno. */
HttpServer *http_server_start(int listener, const HttpOptions *options);
void http_server_stop(HttpServer *server);

/* For on_request: the caller has proved to be a user. */
void http_connection_trust(struct MHD_Connection *connection);
