#include "ferretd/http/fault.h"

#include "common/base/settings.h"

/* A request that has not reached whatever it connects to: the site, or the proxy. */
static Fault fault_in_connecting(const Transfer *transfer)
{
    long cause = transfer_info(transfer, CURLINFO_OS_ERRNO);

    if (transfer->refused && !transfer->admitted)
        return FAULT_GUARD;
    if (transfer->route.proxy)
        return FAULT_OURS;
    return transfer->result == CURLE_COULDNT_CONNECT && cause == ECONNREFUSED ? FAULT_SITE
                                                                              : FAULT_SILENCE;
}

/* A redirect or a 404 has said it all in its headers. */
static bool only_lost_unwanted_body(const Transfer *transfer)
{
    return transfer->response.status >= 300 && (transfer->result == CURLE_PARTIAL_FILE ||
                                                transfer->result == CURLE_BAD_CONTENT_ENCODING);
}

static Fault fault_of(const Transfer *transfer)
{
    if (transfer->route.refused)
        return FAULT_GUARD;

    int status = transfer_status(transfer);

    if (status_asks_for_login(status))
        return FAULT_OURS;
    /* A proxy says 5xx of a site that is down, and of every site when its own uplink is. */
    if (transfer->responder == BY_PROXY)
        return status >= 500 ? FAULT_SILENCE : FAULT_OURS;
    switch (transfer->cut || only_lost_unwanted_body(transfer) ? CURLE_OK : transfer->result) {
    case CURLE_OK:
        return FAULT_NONE;
    case CURLE_COULDNT_RESOLVE_HOST:
        return FAULT_NAME;
    case CURLE_COULDNT_CONNECT:
        return fault_in_connecting(transfer);
    case CURLE_OPERATION_TIMEDOUT:
        return transfer_info(transfer, CURLINFO_REQUEST_SIZE) > 0 ? FAULT_TIMEOUT
                                                                  : fault_in_connecting(transfer);
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_PROXY:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_OUT_OF_MEMORY:
        return FAULT_OURS;
    default:
        return FAULT_SITE;
    }
}

static char *describe_fault(const Transfer *transfer, Fault fault)
{
    const char *detail =
        *transfer->message ? transfer->message : curl_easy_strerror(transfer->result);

    if (fault == FAULT_GUARD)
        return g_strdup(not_public);

    int status = transfer_status(transfer);

    if (status_asks_for_login(status))
        return g_strdup(N_("a proxy or the network asks for a login"));
    if (transfer->responder == BY_PROXY && status)
        return g_strdup_printf(_("the proxy answered %d in place of the site"), status);
    if (transfer->result == CURLE_BAD_CONTENT_ENCODING)
        return g_strdup(N_("its compressed body is cut short or damaged"));
    switch (fault) {
    case FAULT_NAME:
        return g_strdup(N_("its host name was not found"));
    case FAULT_TIMEOUT:
        return g_strdup_printf(
            _("it took longer than %d ms; the setting fetch_timeout_ms raises that limit"),
            (int)settings.fetch_timeout_ms);
    case FAULT_OURS:
        return transfer->route.proxy ? g_strdup_printf(_("the proxy failed: %s"), detail)
                                     : g_strdup(detail);
    default:
        return g_strdup_printf(_("the connection failed: %s"), detail);
    }
}

void fault_find(const Transfer *transfer, Response *response)
{
    response->fault = fault_of(transfer);
    response->problem = response->fault ? describe_fault(transfer, response->fault) : NULL;
}
