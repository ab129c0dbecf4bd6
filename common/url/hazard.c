/*
 * URLs that a crawler must leave alone. A verb alone proves little, since manuals and articles
 * are named after the same verbs, so where it stands and what it is applied to count too.
 */
#include "common/base/error.h"
#include "common/url/parse.h"
#include "common/url/url.h"
#include "common/url/words.h"

enum { WORD_MAX = 24, RANDOM_MIN = 16 };

/* "Log-Out", "log_out" and "%6Cogout" are one word. */
static unsigned roles_of(const char *at, const char *end)
{
    char word[WORD_MAX + 1];
    size_t length = 0;

    for (; at < end; at++) {
        int byte = percent_decode(at, end);
        char c = (char)(byte < 0 ? *at : byte);

        at += byte < 0 ? 0 : 2;
        if (c == '-' || c == '_')
            continue;
        if (length == WORD_MAX || !g_ascii_isalpha(c))
            return 0;
        word[length++] = (char)(c | 0x20);
    }
    word[length] = '\0';
    return word_roles(word);
}

static bool is_number(const char *at, const char *end)
{
    return at < end && at + strspn(at, "0123456789") >= end;
}

/* Letters and digits take turns in a token, as they do not in a title. */
static bool looks_random(const char *at, const char *end)
{
    unsigned turns = 0;

    if (end - at < RANDOM_MIN)
        return false;
    for (at++; at < end; at++) {
        if (*at == '%')
            at += MIN(3, end - at - 1);
        else
            turns += g_ascii_isalnum(at[-1]) && g_ascii_isalnum(*at) &&
                     g_ascii_isdigit(at[-1]) != g_ascii_isdigit(*at);
    }
    return turns >= 3;
}

typedef struct {
    bool acts, has_object;
} QueryTraits;

static void read_parameter(QueryTraits *found, const char *name, const char *end)
{
    const char *sign = span_find(name, end, '=');
    const char *value = sign + (sign < end);
    unsigned roles = roles_of(name, sign);
    bool names_id = sign - name >= 2 && (sign[-2] | 0x20) == 'i' && (sign[-1] | 0x20) == 'd';

    found->acts |= roles & ENDS || (roles & CHANGES && is_number(value, end)) ||
                   (roles & COMMAND && roles_of(value, end) & (ENDS | CHANGES));
    found->has_object |= roles & OBJECT || names_id;
}

/* Those of the query, and those that follow a semicolon in the path. */
static QueryTraits read_parameters(const ParsedUrl *url)
{
    QueryTraits found = { 0 };
    const char *at = span_find(url->path, url->query, ';');

    while (at < url->fragment) {
        const char *stop = at + 1 + strcspn(at + 1, at < url->query ? ";?#" : "&;#");

        read_parameter(&found, at + 1, stop);
        at = stop;
    }
    return found;
}

static bool is_id(const char *at, const char *end)
{
    return is_number(at, end) || looks_random(at, end);
}

static bool path_acts(const ParsedUrl *url, bool has_object)
{
    const char *before = NULL; /* the segment before, where it may name an object */
    unsigned roles_before = 0;
    bool reading = false;
    bool titled = false;

    for (const char *at = url->path + 1; at < url->query;) {
        const char *stop = span_find(at, url->query, '/');
        const char *dot = at + strcspn(at, "./;?#");
        unsigned roles = roles_of(at, dot);

        if (roles_before & CHANGES && !reading && is_id(at, stop))
            return true;
        if (roles & (ENDS | CHANGES)) {
            bool alone = at == url->path + 1 && stop + 1 >= url->query;
            bool document = *dot == '.' && !(roles_of(dot + 1, span_find(dot, stop, ';')) & SCRIPT);
            bool object_before = before && (roles_before & OWNED || is_id(before, at - 1));

            if (has_object || (roles & ENDS && ((!reading && !document) || alone)) ||
                (roles & CHANGES && !document && (object_before || alone)))
                return true;
        }
        reading |= roles & READING;
        roles_before = roles;
        before = titled ? NULL : at;
        titled |= roles & TITLED;
        at = stop + 1;
    }
    return false;
}

static const char holds_secret[] = N_("its address holds a password or token");

static const char *hazard_of(const char *url, bool may_hold_secret)
{
    g_auto(ParsedUrl) parsed = { 0 };

    if (!url_parse(&parsed, NULL, url))
        return N_("it is not a web address");
    if (parsed.host > parsed.user)
        return holds_secret;

    QueryTraits parameters = read_parameters(&parsed);

    if (parameters.acts || path_acts(&parsed, parameters.has_object))
        return N_("opening it would do something, such as log out, unsubscribe or delete");
    return !may_hold_secret && parsed_url_holds_secret(&parsed) ? holds_secret : NULL;
}

const char *url_hazard(const char *url)
{
    return hazard_of(url, false);
}

const char *url_hazard_but_secret(const char *url)
{
    return hazard_of(url, true);
}
