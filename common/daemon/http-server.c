#include "common/daemon/http-server.h"

#include "common/base/clock.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

/* libmicrohttpd's own limit, in rooms. It counts a closed connection until its thread has ended. */
enum { ROOMS_AT_MOST = 16 };

struct HttpServer {
    HttpOptions options;
    struct MHD_Daemon *daemon;
    GMutex lock; /* also for the clients */
    GCond freed;
    GQueue strangers, users;
    unsigned working;
};

typedef struct {
    HttpServer *server;
    int socket;
    GQueue *room; /* NULL once it has been turned out */
    GList place;
    bool is_served; /* on_request is running, or waits to */
    int64_t served; /* when on_request last returned; 0 before its first request */
} Client;

static Client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* How long we have waited for it to send or to read; -1 while it is waiting for us. */
static int64_t silence_of(const Client *client, int64_t now)
{
    struct tcp_info tcp = { 0 };
    int unread = 0;

    if (client->is_served ||
        (!client->served && ioctl(client->socket, FIONREAD, &unread) == 0 && unread > 0))
        return -1;
    getsockopt(client->socket, IPPROTO_TCP, TCP_INFO, &tcp, &(socklen_t){ sizeof tcp });

    int64_t silence = MIN(tcp.tcpi_last_data_recv, tcp.tcpi_last_data_sent) * MILLISECOND;

    return MIN(silence, now - client->served);
}

/* The kernel's clock is coarse, so ties are common. They go against the earliest to come. */
static Client *most_silent(const GQueue *room)
{
    int64_t now = clock_now(), longest = -1;
    Client *found = NULL;

    for (const GList *place = room->head; place; place = place->next) {
        int64_t silence = silence_of(place->data, now);

        if (silence > longest) {
            longest = silence;
            found = place->data;
        }
    }
    return found;
}

static void leave_room(Client *client)
{
    if (client->room)
        g_queue_unlink(g_steal_pointer(&client->room), &client->place);
}

static void enter_room(Client *client, GQueue *room)
{
    for (Client *other;
         room->length >= client->server->options.room && (other = most_silent(room));) {
        shutdown(other->socket, SHUT_RDWR);
        leave_room(other);
    }
    client->room = room;
    g_queue_push_tail_link(room, &client->place);
}

void http_connection_trust(struct MHD_Connection *connection)
{
    Client *client = client_of(connection);
    HttpServer *server = client->server;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);

    if (client->room != &server->strangers)
        return;
    leave_room(client);
    enter_room(client, &server->users);
}

/* The end is reported before the socket is closed, so no other file can have its number yet. */
static void on_connection(void *data, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode event)
{
    HttpServer *server = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);

    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        leave_room(*context);
        g_clear_pointer(context, g_free);
        return;
    }

    Client *client = *context = g_new(Client, 1);

    *client = (Client){
        server, MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .place.data = client
    };
    enter_room(client, &server->strangers);
}

static void begin_serving(HttpServer *server, Client *client)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);

    client->is_served = true;
    while (server->working >= server->options.room)
        g_cond_wait(&server->freed, &server->lock);
    server->working++;
}

static void end_serving(HttpServer *server, Client *client)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);

    client->is_served = false;
    client->served = clock_now();
    server->working--;
    g_cond_signal(&server->freed);
}

static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *part,
                                  size_t *size, void **state)
{
    HttpServer *server = data;

    begin_serving(server, client_of(connection));

    enum MHD_Result result =
        server->options.on_request(NULL, connection, path, method, version, part, size, state);

    end_serving(server, client_of(connection));
    return result;
}

HttpServer *http_server_start(int listener, const HttpOptions *options)
{
    g_autofree HttpServer *server = g_new0(HttpServer, 1);

    server->options = *options;
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        on_request, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_CONNECTION,
        on_connection, server, MHD_OPTION_NOTIFY_COMPLETED, options->on_end, NULL,
        MHD_OPTION_CONNECTION_LIMIT, ROOMS_AT_MOST * options->room, MHD_OPTION_CONNECTION_TIMEOUT,
        options->idle_s, MHD_OPTION_CONNECTION_MEMORY_LIMIT, options->header_bytes, MHD_OPTION_END);
    return server->daemon ? g_steal_pointer(&server) : NULL;
}

void http_server_stop(HttpServer *server)
{
    MHD_stop_daemon(server->daemon);
    g_free(server);
}
