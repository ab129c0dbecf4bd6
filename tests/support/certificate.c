#include "tests/support/certificate.h"

#include "common/base/clock.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

static X509 *loopback_certificate(EVP_PKEY *key)
{
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_EXTENSION *hosts = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:127.0.0.1");

    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -HOUR / SECOND);
    X509_gmtime_adj(X509_getm_notAfter(certificate), DAY / SECOND);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"test", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_set_pubkey(certificate, key);
    X509_add_ext(certificate, hosts, -1);
    X509_sign(certificate, key, EVP_sha256());
    X509_EXTENSION_free(hosts);
    return certificate;
}

static char *drain(BIO *memory)
{
    size_t size = BIO_ctrl_pending(memory);
    char *text = g_malloc0(size + 1);

    BIO_read(memory, text, (int)size);
    return text;
}

Certificate certificate_new(const char *path)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = loopback_certificate(key);
    BIO *memory = BIO_new(BIO_s_mem());

    PEM_write_bio_PrivateKey(memory, key, NULL, NULL, 0, NULL, NULL);

    char *key_text = drain(memory);

    PEM_write_bio_X509(memory, certificate);

    char *certificate_text = drain(memory);

    BIO_free(memory);
    X509_free(certificate);
    EVP_PKEY_free(key);
    g_assert_true(g_file_set_contents(path, certificate_text, -1, NULL));
    return (Certificate){ key_text, certificate_text };
}

void certificate_clear(Certificate *certificate)
{
    g_free(certificate->key);
    g_free(certificate->text);
}
