#include "ferretd/http/proxy.h"

#include <curl/curl.h>

static bool broke_off(int result)
{
    return result == CURLE_GOT_NOTHING || result == CURLE_RECV_ERROR ||
           result == CURLE_SEND_ERROR || result == CURLE_OPERATION_TIMEDOUT ||
           result == CURLE_WEIRD_SERVER_REPLY || result == CURLE_UNSUPPORTED_PROTOCOL;
}

/* Proxy-Status is from RFC 9209. */
static bool names_a_proxy_error(const RequestEnd *ending)
{
    return ending->squid_error || (ending->proxy_status && strstr(ending->proxy_status, "error="));
}

Responder ending_responder(const RequestEnd *ending)
{
    int status = ending->status;

    if (ending->mode == PROXY_NONE || ending->connect_status / 100 == 2)
        return BY_SITE;
    if (ending->connect_status)
        return BY_PROXY;
    if (!status)
        return broke_off(ending->result) ? BY_EITHER : BY_SITE;
    if (ending->mode == PROXY_TUNNEL || status < 400)
        return BY_SITE;
    if (status == 502 || status == 504 || names_a_proxy_error(ending))
        return BY_PROXY;
    /* A working proxy may well say "not found" of the probe's host too. */
    return status == 404 || status == 410 ? BY_SITE : BY_EITHER;
}

/* A proxy's page may quote the URL and the time, but keeps its start or its end. */
static bool share_a_frame(const GString *page, const GString *other)
{
    enum { FRAME_MIN = 16 };
    size_t shorter = MIN(page->len, other->len), head = 0, tail = 0;

    while (head < shorter && page->str[head] == other->str[head])
        head++;
    while (head + tail < shorter &&
           page->str[page->len - 1 - tail] == other->str[other->len - 1 - tail])
        tail++;
    return head + tail >= FRAME_MIN || page->len + other->len == 2 * (head + tail) ||
           head + tail > shorter / 4;
}

bool ending_is_like(const RequestEnd *ending, const RequestEnd *probe)
{
    if (ending->status != probe->status || probe->connect_status)
        return false;
    if (!ending->status)
        return broke_off(probe->result) || probe->result == CURLE_COULDNT_CONNECT;
    return g_strcmp0(ending->server, probe->server) == 0 &&
           share_a_frame(ending->body, probe->body);
}
