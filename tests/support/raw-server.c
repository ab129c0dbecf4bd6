#include "tests/support/raw-server.h"

#include "tests/support/certificate.h"

#include <arpa/inet.h>
#include <openssl/ssl.h>
#include <unistd.h>

struct RawServer {
    SSL_CTX *context;
    int listener;
    struct sockaddr_in address;
    const GString *answer;
    GThread *thread;
};

static void *serve(void *data)
{
    RawServer *server = data;
    int connection = accept(server->listener, NULL, NULL);
    SSL *tls = SSL_new(server->context);
    char request[4096];

    if (connection >= 0) {
        SSL_set_fd(tls, connection);
        if (SSL_accept(tls) == 1 && SSL_read(tls, request, sizeof request) > 0)
            SSL_write(tls, server->answer->str, (int)server->answer->len);
        close(connection);
    }
    SSL_free(tls);
    return NULL;
}

static SSL_CTX *context_new(const char *certificate_path)
{
    g_auto(Certificate) certificate = certificate_new(certificate_path);
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    BIO *memory = BIO_new_mem_buf(certificate.key, -1);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(memory, NULL, NULL, NULL);

    SSL_CTX_use_certificate_file(context, certificate_path, SSL_FILETYPE_PEM);
    SSL_CTX_use_PrivateKey(context, key);
    EVP_PKEY_free(key);
    BIO_free(memory);
    return context;
}

RawServer *raw_server_new(const char *certificate_path, const GString *answer)
{
    RawServer *server = g_new(RawServer, 1);
    struct sockaddr *address = (struct sockaddr *)&server->address;
    socklen_t size = sizeof server->address;

    *server = (RawServer){
        .context = context_new(certificate_path),
        .listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
        .address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } },
        .answer = answer,
    };
    g_assert_true(server->listener >= 0 && bind(server->listener, address, size) == 0 &&
                  listen(server->listener, 1) == 0 &&
                  getsockname(server->listener, address, &size) == 0);
    server->thread = g_thread_new("raw server", serve, server);
    return server;
}

void raw_server_free(RawServer *server)
{
    shutdown(server->listener, SHUT_RDWR);
    g_thread_join(server->thread);
    close(server->listener);
    SSL_CTX_free(server->context);
    g_free(server);
}

int raw_server_port(const RawServer *server)
{
    return ntohs(server->address.sin_port);
}
