#include "webpagedbd/rpc/secrets.h"

#include <sodium.h>

enum { SECRET_BYTES = 20 };

/* One hash takes 64 MB, so a crowd of logins must queue. */
static GMutex hashing;

static void start_sodium(void)
{
    if (sodium_init() < 0)
        g_error("libsodium has no source of randomness");
}

char *secret_new(void)
{
    unsigned char bytes[SECRET_BYTES];
    size_t size = 2 * sizeof bytes + 1;

    start_sodium();
    randombytes_buf(bytes, sizeof bytes);
    return sodium_bin2hex(g_malloc(size), size, bytes, sizeof bytes);
}

char *password_hash(const char *password, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hashing);
    char hash[crypto_pwhash_STRBYTES];

    start_sodium();
    if (crypto_pwhash_str(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                          crypto_pwhash_MEMLIMIT_INTERACTIVE) == 0)
        return g_strdup(hash);
    error_set(error, STATUS_FAILED, _("there is too little memory to hash a password"));
    return NULL;
}

bool password_matches(const char *hash, const char *password)
{
    if (!*hash) {
        g_free(password_hash(password, NULL));
        return false;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hashing);

    start_sodium();
    return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
}
