#include "ferretd/request.h"

#include "common/base/clock.h"
#include "common/base/metrics.h"
#include "common/base/settings.h"
#include "common/base/utf8.h"
#include "common/text/page.h"
#include "ferretd/route.h"
#include "proto/crawl-owned.h"

#include <curl/curl.h>

METRIC(requests_total, "HTTP requests that were begun.");
METRIC(received_bytes_total, "Bytes of bodies that were received, after decompression.");

/* Of a body that is not wanted. Reading a short one to its end keeps the connection, and an
 * error's may show a bot check. */
enum { UNWANTED_MAX = 128 << 10 };
/* Of a page that only leads on to another. */
enum { REFRESHING_MAX = 128 << 10 };
enum { JAR_MAX = 16384 };
enum { IDLE_CONNECTIONS = 256, CONNECT_TIMEOUT_MS = 15000, RECEIVE_BUFFER = 64 << 10 };

/* An answer from this shortly before a request shows that the network was there. */
#define ONLINE_SPAN (2 * SECOND)

struct Requests {
    CURLM *multi;
    RouteRules routes;
    char *agent;
    GQueue spare; /* of Transfer: setting a handle up costs more than a fast request */
    GQueue ended;
    int64_t last_answer;
};

struct Transfer {
    CURL *curl;
    char message[CURL_ERROR_SIZE];
    struct curl_slist *headers;
    void *owner;
    Want want;
    Route route;
    int64_t began;
    bool refused, admitted; /* whether the guard has done so to any address */
    size_t limit;           /* of the body, known at its first byte */
    bool cut, compressed;
    CURLcode result;
    Response response;
};

static bool type_is_wanted(Want want, const char *type)
{
    if (want == WANT_PAGE)
        return page_type_is_readable(type);
    return want == WANT_ROBOTS || !type ||
           !(g_str_has_prefix(type, "image/") || g_str_has_prefix(type, "audio/") ||
             g_str_has_prefix(type, "video/"));
}

static long info_number(const Transfer *transfer, CURLINFO which)
{
    long number = 0;

    curl_easy_getinfo(transfer->curl, which, &number);
    return number;
}

static curl_off_t info_offset(const Transfer *transfer, CURLINFO which)
{
    curl_off_t number = 0;

    curl_easy_getinfo(transfer->curl, which, &number);
    return number;
}

static const char *header(const Transfer *transfer, const char *name, size_t index)
{
    struct curl_header *found;

    return curl_easy_header(transfer->curl, name, index, CURLH_HEADER, -1, &found) ? NULL
                                                                                   : found->value;
}

/* Of several, browsers take the last. */
static const char *content_type_of(const Transfer *transfer)
{
    struct curl_header *first;

    return curl_easy_header(transfer->curl, "Content-Type", 0, CURLH_HEADER, -1, &first)
               ? NULL
               : header(transfer, "Content-Type", first->amount - 1);
}

static bool refuse_size(Transfer *transfer)
{
    transfer->response.fault = FAULT_SIZE;
    transfer->response.problem =
        g_strdup_printf(_("it is larger than %d KB; the setting page_limit_kb raises that limit"),
                        (int)settings.page_limit_kb);
    return false;
}

/* Decides from the headers how much of the body to read. False means none. */
static bool plan_body(Transfer *transfer)
{
    const char *type = content_type_of(transfer);
    curl_off_t announced = info_offset(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);

    transfer->limit = UNWANTED_MAX;
    if (!status_is_success((int)info_number(transfer, CURLINFO_RESPONSE_CODE)))
        return true;
    if (!type_is_wanted(transfer->want, type)) {
        transfer->response.fault = FAULT_TYPE;
        transfer->response.problem =
            g_strdup_printf(_("Fossick does not read files of the type %s"), type);
        return announced >= 0 && announced <= UNWANTED_MAX;
    }
    transfer->limit = transfer->want == WANT_ROBOTS ? ROBOTS_MAX : settings.page_limit_kb * 1024;
    return transfer->want == WANT_ROBOTS || announced <= (curl_off_t)transfer->limit ||
           refuse_size(transfer);
}

static size_t receive(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    Transfer *transfer = data;
    Response *response = &transfer->response;

    transfer->cut = !transfer->limit && !plan_body(transfer);
    if (transfer->cut)
        return CURL_WRITEFUNC_ERROR;

    size_t room = transfer->limit - response->body->len;

    g_string_append_len(response->body, bytes, (gssize)MIN(size, room));
    if (size <= room)
        return size;
    transfer->cut = true;
    if (transfer->want != WANT_ROBOTS && !response->fault &&
        status_is_success((int)info_number(transfer, CURLINFO_RESPONSE_CODE)))
        refuse_size(transfer);
    return CURL_WRITEFUNC_ERROR;
}

static bool names_a_compression(const char *line, size_t size)
{
    g_autofree char *lower = g_ascii_strdown(line, (gssize)size);

    return strstr(lower, "gzip") || strstr(lower, "deflate") || strstr(lower, "br") ||
           strstr(lower, "zstd");
}

/* Browsers pass over an encoding that they do not know, such as "UTF-8", where curl gives up.
 * curl makes no promise about an option that is set in mid-transfer; 7.88 reads this one for each
 * part of the body, and a unit test would show if another did not. */
static size_t receive_header(char *line, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
    static const char name[] = "Content-Encoding:";
    Transfer *transfer = data;

    if (size >= strlen(name) && g_ascii_strncasecmp(line, name, strlen(name)) == 0) {
        transfer->compressed |= names_a_compression(line, size);
        curl_easy_setopt(transfer->curl, CURLOPT_HTTP_CONTENT_DECODING, (long)transfer->compressed);
    }
    return size;
}

/* The guard sees the very address that is about to be used, however the name came to mean it. */
static curl_socket_t open_socket(void *data, G_GNUC_UNUSED curlsocktype purpose,
                                 struct curl_sockaddr *address)
{
    Transfer *transfer = data;

    if (transfer->route.guarded && !address_is_public(&address->addr)) {
        transfer->refused = true;
        return CURL_SOCKET_BAD;
    }
    transfer->admitted = true;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

/* .netrc, the Referer and redirects stay off, as they are by default. */
static Transfer *transfer_new(const Requests *requests)
{
    Transfer *transfer = g_new0(Transfer, 1);
    CURL *curl = transfer->curl = curl_easy_init();

    curl_easy_setopt(curl, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->message);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_DISALLOW_USERNAME_IN_URL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
    curl_easy_setopt(curl, CURLOPT_COOKIEFILE, ""); /* starts the engine, and reads no file */
    curl_easy_setopt(curl, CURLOPT_USERAGENT, requests->agent);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)settings.fetch_timeout_ms);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS,
                     (long)MIN(settings.fetch_timeout_ms, CONNECT_TIMEOUT_MS));
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    /* Else giving up on a slow name would wait for its resolver, and so stall all other sites. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    /* With a folder of certificates beside the file, curl loads them anew for each connection. */
    curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    if (*settings.ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, settings.ca_file);
    return transfer;
}

static void transfer_free(void *data)
{
    Transfer *transfer = data;

    curl_easy_cleanup(transfer->curl);
    g_free(transfer);
}

Requests *requests_new(void)
{
    Requests *requests = g_new0(Requests, 1);
    g_autofree char *contact = utf8_printable(settings.contact, false);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    requests->multi = curl_multi_init();
    curl_multi_setopt(requests->multi, CURLMOPT_MAXCONNECTS,
                      (long)settings.fetch_connections + IDLE_CONNECTIONS);
    requests->routes = route_rules(settings.allow_hosts);
    requests->agent =
        g_strdup_printf(ROBOT_NAME "/" FOSSICK_VERSION " (personal bookmark crawler%s%s)",
                        *contact ? "; +" : "", contact);
    return requests;
}

void requests_free(Requests *requests)
{
    g_queue_clear_full(&requests->spare, transfer_free);
    curl_multi_cleanup(requests->multi);
    curl_global_cleanup();
    g_free(requests->agent);
    g_free(requests);
}

static bool is_validator(const char *value)
{
    if (is_empty(value) || strlen(value) > VALIDATOR_MAX)
        return false;
    while (g_ascii_isprint(*value))
        value++;
    return !*value;
}

static void add_condition(Transfer *transfer, const char *name, const char *value)
{
    if (is_validator(value)) {
        g_autofree char *line = g_strconcat(name, ": ", value, NULL);

        transfer->headers = curl_slist_append(transfer->headers, line);
    }
}

static void fill_jar(const Transfer *transfer, const char *cookies)
{
    if (is_empty(cookies))
        return;

    g_auto(GStrv) lines = g_strsplit(cookies, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (**line)
            curl_easy_setopt(transfer->curl, CURLOPT_COOKIELIST, *line);
    }
}

static char *read_jar(const Transfer *transfer)
{
    struct curl_slist *lines = NULL;

    curl_easy_getinfo(transfer->curl, CURLINFO_COOKIELIST, &lines);
    if (!lines)
        return NULL;

    GString *jar = g_string_new(NULL);

    for (const struct curl_slist *line = lines; line; line = line->next) {
        if (jar->len + strlen(line->data) < JAR_MAX && g_utf8_validate(line->data, -1, NULL))
            g_string_append_printf(jar, "%s\n", line->data);
    }
    curl_slist_free_all(lines);
    return g_string_free(jar, jar->len == 0);
}

Transfer *requests_start(Requests *requests, const Request *request, void *owner)
{
    Transfer *transfer =
        requests->spare.length ? g_queue_pop_head(&requests->spare) : transfer_new(requests);

    *transfer = (Transfer){
        .curl = transfer->curl,
        .owner = owner,
        .want = request->want,
        .route = route_of(&requests->routes, request->url),
        .began = clock_now(),
        .response.body = g_string_new(NULL),
    };
    if (transfer->route.refused) {
        g_queue_push_tail(&requests->ended, transfer);
        return transfer;
    }
    if (request->want == WANT_PAGE)
        transfer->headers = curl_slist_append(
            NULL, "Accept: text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.8");
    add_condition(transfer, "If-None-Match", request->etag);
    add_condition(transfer, "If-Modified-Since", request->last_modified);
    fill_jar(transfer, request->cookies);
    curl_easy_setopt(transfer->curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(transfer->curl, CURLOPT_HTTP_CONTENT_DECODING, 1L);
    curl_easy_setopt(transfer->curl, CURLOPT_URL, request->url);
    curl_easy_setopt(transfer->curl, CURLOPT_PROXY,
                     transfer->route.proxy ? transfer->route.proxy : "");
    curl_multi_add_handle(requests->multi, transfer->curl);
    requests_total.value++;
    return transfer;
}

void requests_cancel(Requests *requests, Transfer *transfer)
{
    g_queue_remove(&requests->ended, transfer);
    curl_multi_remove_handle(requests->multi, transfer->curl);
    curl_easy_setopt(transfer->curl, CURLOPT_COOKIELIST, "ALL"); /* erases them */
    curl_slist_free_all(transfer->headers);
    response_clear(&transfer->response);
    g_queue_push_head(&requests->spare, transfer);
}

void requests_run(Requests *requests, int64_t patience)
{
    const CURLMsg *message;
    int count;

    curl_multi_perform(requests->multi, &count);
    while ((message = curl_multi_info_read(requests->multi, &count))) {
        Transfer *transfer;

        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, (char **)&transfer);
        transfer->result = message->data.result;
        g_queue_push_tail(&requests->ended, transfer);
    }
    if (requests->ended.length == 0)
        curl_multi_poll(requests->multi, NULL, 0,
                        (int)((CLAMP(patience, 0, HOUR) + MILLISECOND - 1) / MILLISECOND), NULL);
}

void requests_wake(Requests *requests)
{
    curl_multi_wakeup(requests->multi);
}

/* A request that has not reached whatever it connects to: the site, or the proxy. */
static Fault fault_in_connecting(const Transfer *transfer)
{
    long cause = info_number(transfer, CURLINFO_OS_ERRNO);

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

/* A proxy says this of a site that is down, and of every site when its own uplink is. */
static bool proxy_got_no_answer(const Transfer *transfer)
{
    int status = transfer->response.status;

    return transfer->route.proxy && (status == 502 || status == 504 ||
                                     info_number(transfer, CURLINFO_HTTP_CONNECTCODE) >= 500);
}

static Fault fault_of(const Transfer *transfer)
{
    if (transfer->response.status == 407 || info_number(transfer, CURLINFO_HTTP_CONNECTCODE) == 407)
        return FAULT_OURS;
    if (proxy_got_no_answer(transfer))
        return FAULT_SILENCE;
    switch (transfer->cut || only_lost_unwanted_body(transfer) ? CURLE_OK : transfer->result) {
    case CURLE_OK:
        return FAULT_NONE;
    case CURLE_COULDNT_RESOLVE_HOST:
        return FAULT_NAME;
    case CURLE_COULDNT_CONNECT:
        return fault_in_connecting(transfer);
    case CURLE_OPERATION_TIMEDOUT:
        return info_number(transfer, CURLINFO_REQUEST_SIZE) > 0 ? FAULT_TIMEOUT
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

    if (fault == FAULT_SILENCE && transfer->response.status)
        return response_problem(&(Response){ .status = transfer->response.status });
    switch (fault) {
    case FAULT_GUARD:
        return g_strdup(not_public);
    case FAULT_NAME:
        return g_strdup(N_("its host name was not found"));
    case FAULT_TIMEOUT:
        return g_strdup_printf(
            _("it took longer than %d ms; the setting fetch_timeout_ms raises that limit"),
            (int)settings.fetch_timeout_ms);
    case FAULT_OURS:
        if (transfer->result == CURLE_OK)
            return g_strdup(N_("a proxy asks for a login"));
        return transfer->route.proxy ? g_strdup_printf(_("the proxy failed: %s"), detail)
                                     : g_strdup(detail);
    default:
        return g_strdup_printf(_("the connection failed: %s"), detail);
    }
}

static void read_headers(const Transfer *transfer, Response *response)
{
    const char *etag = header(transfer, "ETag", 0);
    const char *modified = header(transfer, "Last-Modified", 0);
    const char *tag;

    response->content_type = g_strdup(content_type_of(transfer));
    response->location = g_strdup(header(transfer, "Location", 0));
    response->refresh = g_strdup(header(transfer, "Refresh", 0));
    if (response->status / 100 == 3 ||
        (status_is_success(response->status) && response->body->len <= REFRESHING_MAX))
        response->cookies = read_jar(transfer);
    response->retry_after =
        CLAMP(info_offset(transfer, CURLINFO_RETRY_AFTER), 0, DAY / SECOND) * SECOND;
    if (is_validator(etag))
        response->etag = g_strdup(etag);
    /* Against a date in the future, the page would count as unchanged until then. */
    if (is_validator(modified) && curl_getdate(modified, NULL) <= time(NULL))
        response->last_modified = g_strdup(modified);
    /* Each look-up walks all the headers, of which a hostile site may send thousands. */
    for (size_t i = 0; i < 16 && (tag = header(transfer, "X-Robots-Tag", i)); i++)
        robots_read_tag(&response->tags, tag);
}

void *requests_collect(Requests *requests, Response *response)
{
    Transfer *transfer = g_queue_peek_head(&requests->ended);

    if (!transfer)
        return NULL;

    Response *ours = &transfer->response;
    int64_t now = clock_now();

    /* A handle that was not used this time still holds its last request's facts. */
    if (!transfer->route.refused)
        ours->status = (int)info_number(transfer, CURLINFO_RESPONSE_CODE);
    if (ours->status && !proxy_got_no_answer(transfer)) {
        requests->last_answer = now;
        read_headers(transfer, ours);
    }
    if (!ours->fault) {
        ours->fault = transfer->route.refused ? FAULT_GUARD : fault_of(transfer);
        ours->problem = ours->fault ? describe_fault(transfer, ours->fault) : NULL;
    }
    ours->took = now - transfer->began;
    ours->online = requests->last_answer && requests->last_answer > transfer->began - ONLINE_SPAN;
    received_bytes_total.value += (int64_t)ours->body->len;
    *response = *ours;
    *ours = (Response){ 0 };
    requests_cancel(requests, transfer);
    return transfer->owner;
}
