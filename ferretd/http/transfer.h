/* One request on one of curl's handles, which then serves another. For client.c. */
#pragma once

#include "ferretd/http/proxy.h"
#include "ferretd/http/response.h"

#include <curl/curl.h>

typedef struct Transfer Transfer;

struct Transfer {
    CURL *curl;
    char message[CURL_ERROR_SIZE];
    struct curl_slist *headers;
    void *owner;
    Want want;
    FetchRoute route;
    int64_t began;
    Responder responder;
    Transfer *probe, *probed; /* each of the two names the other */
    bool refused, admitted;   /* whether the guard has done so to any address */
    size_t limit;             /* of the body, known at its first byte */
    bool cut;
    CURLcode result;
    Response response;
};

Transfer *transfer_new(const char *agent);
void transfer_free(void *data);

/* Sets the handle up for a request, by the transfer's route. */
void transfer_prepare(Transfer *transfer, const FetchRequest *request, const char *language_header,
                      long timeout_ms);
/* Notes how it has ended, and decodes the body. */
void transfer_end(Transfer *transfer, CURLcode result);
/* Leaves nothing of the request in the handle. */
void transfer_clear(Transfer *transfer);

long transfer_info(const Transfer *transfer, CURLINFO which);
/* That of the answer, or of the proxy's refusal to connect. */
int transfer_status(const Transfer *transfer);
RequestEnd transfer_ending(const Transfer *transfer);
void transfer_read_headers(const Transfer *transfer, Response *response);
