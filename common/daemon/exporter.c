#include "common/daemon/exporter.h"

#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "common/daemon/http-server.h"

enum { PORT_OFFSET = 10, ROOM = 32, IDLE_LIMIT_S = 10, HEADER_BYTES = 32 << 10 };

static GSList *servers;

static enum MHD_Result answer(G_GNUC_UNUSED void *data, struct MHD_Connection *connection,
                              const char *path, G_GNUC_UNUSED const char *method,
                              G_GNUC_UNUSED const char *version, G_GNUC_UNUSED const char *upload,
                              G_GNUC_UNUSED size_t *upload_size, G_GNUC_UNUSED void **state)
{
    bool found = g_str_equal(path, "/metrics");
    char *text = found ? metrics_text() : g_strdup("The metrics are at /metrics.\n");
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free);

    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");

    enum MHD_Result result =
        MHD_queue_response(connection, found ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, response);

    MHD_destroy_response(response);
    return result;
}

static bool serve_on(const Address *address, GError **error)
{
    int fd = address_listen(address, error);

    if (fd < 0)
        return false;

    HttpServer *server =
        http_server_start(fd, &(HttpOptions){ answer, NULL, ROOM, IDLE_LIMIT_S, HEADER_BYTES });

    if (!server)
        return fail_errno(error, "cannot serve the metrics");
    servers = g_slist_prepend(servers, server);
    return true;
}

bool exporter_start(Service service, GError **error)
{
    int port = service_port(service) + PORT_OFFSET;

    if (!*settings.metrics_listen)
        return true;
    if (port > UINT16_MAX)
        return fail(error, STATUS_INVALID, "there is no port %d for the metrics; lower base_port",
                    port);

    g_autoptr(GArray) addresses = addresses_resolve(settings.metrics_listen, port, error);

    for (guint i = 0; addresses && i < addresses->len; i++)
        if (!serve_on(&g_array_index(addresses, Address, i), error))
            return false;
    return addresses != NULL;
}

void exporter_stop(void)
{
    for (; servers; servers = g_slist_delete_link(servers, servers))
        http_server_stop(servers->data);
}
