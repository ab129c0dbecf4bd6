/* Hosts: domains, international ones too, and every spelling of an IP address. */
#include "common/url/parse.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <unicode/uidna.h>

/* Room for a host of HOST_MAX characters in UTF-8. */
enum { DECODED_MAX = 4 * HOST_MAX };

static char *parse_ipv6(char *out, const char *host, const char *end)
{
    g_autofree char *inner = g_strndup(host + 1, (size_t)(end - host - 1));
    char *close = strchr(inner, ']');
    char text[INET6_ADDRSTRLEN];
    struct in6_addr address;

    if (!close || close[1])
        return NULL;
    *close = '\0';
    if (inet_pton(AF_INET6, inner, &address) != 1)
        return NULL;
    inet_ntop(AF_INET6, &address, text, sizeof text);
    if (strchr(text, '.')) /* URLs spell an embedded IPv4 address in hexadecimal too */
        sprintf(strrchr(text, ':'), ":%x:%x", ntohs(address.s6_addr16[6]),
                ntohs(address.s6_addr16[7]));
    return out + sprintf(out, "[%s]", text);
}

/* In place. 0x7f.1 and 2130706433 are both 127.0.0.1. */
static char *parse_ipv4(char *host, char *end)
{
    struct in_addr address;

    end[end[-1] == '.' ? -1 : 0] = '\0';
    if (!inet_aton(host, &address))
        return NULL;
    inet_ntop(AF_INET, &address, host, INET_ADDRSTRLEN);
    return host + strlen(host);
}

bool host_is_numeric(const char *host, const char *end)
{
    if (end[-1] == ']')
        return true;
    end -= end[-1] == '.';

    const char *at = end;
    bool decimal = true;

    while (at > host && g_ascii_isxdigit(at[-1]))
        decimal &= g_ascii_isdigit(*--at);
    if (at - host >= 2 && at[-1] == 'x' && at[-2] == '0')
        at -= 2;
    else if (!decimal || at == end)
        return false;
    return at == host || at[-1] == '.';
}

static void *open_idna(G_GNUC_UNUSED void *unused)
{
    UErrorCode status = U_ZERO_ERROR;

    return uidna_openUTS46(UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ,
                           &status);
}

/* Gives the length, or 0. */
static size_t to_punycode(char *out, const char *name, size_t length)
{
    /* Real hosts break these rules, so browsers let them pass. */
    const uint32_t tolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                               UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                               UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
    static GOnce idna = G_ONCE_INIT;
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UErrorCode status = U_ZERO_ERROR;
    int32_t written = uidna_nameToASCII_UTF8(g_once(&idna, open_idna, NULL), name, (int32_t)length,
                                             out, HOST_MAX, &info, &status);

    return U_FAILURE(status) || info.errors & ~tolerated ? 0 : (size_t)written;
}

/* A host with escapes or beyond ASCII. Gives the length, or 0. */
static size_t decode_host(char *out, const char *host, const char *end)
{
    char name[DECODED_MAX];
    size_t length = 0;

    for (const char *at = host; at < end; at++) {
        int byte = percent_decode(at, end);

        if (length == sizeof name)
            return 0;
        name[length++] = (char)(byte < 0 ? *at : byte);
        at += byte < 0 ? 0 : 2;
    }
    return to_punycode(out, name, length);
}

static bool may_be_in_domain(char c)
{
    return g_ascii_isalnum(c) || c == '.' || (g_ascii_isgraph(c) && !strchr("#%/:<>?@[\\]^|", c));
}

/* The two may be the same memory. */
static bool copy_domain(char *out, const char *name, size_t length)
{
    if (length == 0 || length > HOST_MAX)
        return false;
    for (size_t i = 0; i < length; i++) {
        if (!may_be_in_domain(name[i]))
            return false;
        out[i] = (char)(g_ascii_isupper(name[i]) ? name[i] | 0x20 : name[i]);
    }
    return true;
}

char *host_parse(char *out, const char *host, const char *end)
{
    size_t length = (size_t)(end - host);

    if (length == 0)
        return NULL;
    if (*host == '[')
        return parse_ipv6(out, host, end);
    if (!copy_domain(out, host, length)) {
        length = decode_host(out, host, end);
        if (!copy_domain(out, out, length))
            return NULL;
    }
    return host_is_numeric(out, out + length) ? parse_ipv4(out, out + length) : out + length;
}
