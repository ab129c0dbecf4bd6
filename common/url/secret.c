/*
 * Secrets in URLs. The ids of videos, commits and articles look as random as any token, so a value
 * counts only by the name or the path that leads up to it, or by a form that its issuer gave it.
 * A fragment is never sent, and so does not count.
 */
#include "common/url/parse.h"
#include "common/url/url.h"
#include "common/url/words.h"

enum { SECRET_MIN = 4, STRETCH_MIN = 10, RANDOM_MIN = 16 };
enum { NAME_LENGTH_MAX = 48, ENDING_MAX = 13, NESTING_MAX = 3 };

static bool starts_with(Span span, const char *start)
{
    return span_length(span) >= strlen(start) && memcmp(span.start, start, strlen(start)) == 0;
}

/* ---- What a value looks like ---- */

typedef struct {
    unsigned digits, upper, lower, hex;
    unsigned turns;    /* between letters and digits */
    unsigned humps;    /* from lower to upper case */
    unsigned in_words; /* letters in stretches of lower case as long as a word's */
    unsigned longest;  /* stretch of letters and digits */
} Shape;

static Shape shape_of(Span span)
{
    enum { WORD_MIN = 4 };
    Shape shape = { 0 };
    unsigned stretch = 0, word = 0;

    for (const char *at = span.start; at < span.end; at++) {
        stretch = g_ascii_isalnum(*at) ? stretch + 1 : 0;
        word = g_ascii_islower(*at) ? word + 1 : 0;
        shape.digits += g_ascii_isdigit(*at);
        shape.upper += g_ascii_isupper(*at);
        shape.lower += word > 0;
        shape.hex += g_ascii_isxdigit(*at);
        shape.turns += stretch > 1 && g_ascii_isdigit(at[-1]) != g_ascii_isdigit(*at);
        shape.humps += stretch > 1 && g_ascii_islower(at[-1]) && g_ascii_isupper(*at);
        shape.in_words += word == WORD_MIN ? WORD_MIN : word > WORD_MIN;
        shape.longest = MAX(shape.longest, stretch);
        if (percent_decode(at, span.end) >= 0)
            at += 2;
    }
    return shape;
}

/* Most long segments have neither a digit nor a capital, which is quick to see. */
static bool is_slug(Span span)
{
    while (span.start < span.end && (*span.start < '0' || *span.start > 'Z'))
        span.start++;
    return span.start == span.end;
}

/* As a generator makes it, and unlike a title or the name of a class. */
static bool is_random(Span span)
{
    if (span_length(span) < RANDOM_MIN || is_slug(span))
        return false;

    Shape shape = shape_of(span);
    unsigned letters = shape.upper + shape.lower, size = letters + shape.digits;

    if (size < RANDOM_MIN || letters == 0)
        return false;
    return shape.hex == size || (shape.turns * 6 >= size && shape.longest >= STRETCH_MIN) ||
           (shape.humps + shape.turns >= 3 && shape.in_words * 2 < size &&
            shape.longest >= STRETCH_MIN) ||
           (shape.longest >= RANDOM_MIN && shape.lower == 0) ||
           (shape.longest >= RANDOM_MIN && shape.upper == 0 && shape.turns >= 2);
}

/* Neither words nor an ordinary number. */
static bool is_opaque(Span span)
{
    enum { MIXED_MIN = 8, DIGITS_MIN = 12, LONG = 20 };
    Shape shape = shape_of(span);
    bool is_licence = shape.lower == 0 && shape.digits > 0 && shape.longest <= MIXED_MIN &&
                      shape.upper + shape.digits >= RANDOM_MIN;

    return (shape.longest >= MIXED_MIN && shape.turns > 0) || is_licence ||
           (shape.digits >= DIGITS_MIN && shape.digits == span_length(span)) ||
           (shape.longest >= LONG && shape.humps == 0) || is_random(span);
}

/* That of an account or a coin on Ethereum, which its sites call a token. */
static bool is_coin_address(Span span)
{
    return span_length(span) == 42 && starts_with(span, "0x");
}

/* Issuers mark their keys, so that one that has leaked can be recognised. */
static bool has_issued_form(Span span)
{
    static const char *const prefixes[] = {
        "ghp_",    "gho_",      "ghu_",     "ghs_",   "ghr_",     "github_pat_", "glpat-",
        "glptt-",  "xoxb-",     "xoxp-",    "xoxa-",  "xoxs-",    "xapp-",       "sk_live_",
        "sk-",     "sk_test_",  "rk_live_", "whsec_", "AKIA",     "ASIA",        "AIza",
        "ya29.",   "SG.",       "npm_",     "hf_",    "pypi-AgE", "shpat_",      "dop_v1_",
        "GOCSPX-", "Bearer%20", "Bearer+",  "(S(", /* a session of ASP.NET */
    };

    if (span_length(span) < RANDOM_MIN + 4)
        return false;
    /* A JSON Web Token: three parts in base 64, of which the first is an object. */
    if (starts_with(span, "eyJ")) {
        const char *dot = span_find(span.start, span.end, '.');

        return dot < span.end && span_find(dot + 1, span.end, '.') < span.end;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (*span.start == *prefixes[i] && starts_with(span, prefixes[i])) {
            Span rest = { span.start + strlen(prefixes[i]), span.end };

            return is_random(rest) || (is_opaque(rest) && shape_of(rest).longest >= 2 * RANDOM_MIN);
        }
    }

    /* That of a Telegram bot: its number, a colon and the secret. */
    const char *number = span.start + (starts_with(span, "bot") ? strlen("bot") : 0);
    Span rest = { number + strspn(number, "0123456789"), span.end };

    return rest.start >= number + 5 && rest.start < rest.end && span_length(rest) > 30 &&
           (*rest.start == ':' || starts_with(rest, "%3A")) && is_opaque(rest);
}

/* ---- What a name says ---- */

/* Its last letters and digits, in lower case: "user[Pass_Word]" gives "userpassword". */
typedef struct {
    char room[NAME_LENGTH_MAX + 1];
    size_t length;
} Name;

static char *spell(Name *name, Span span)
{
    name->length = 0;
    for (const char *at = span.end - MIN(span_length(span), NAME_LENGTH_MAX); at < span.end; at++) {
        int byte = percent_decode(at, span.end);
        char c = (char)(byte < 0 ? *at : byte);

        at += byte < 0 ? 0 : 2;
        if (g_ascii_isalnum(c))
            name->room[name->length++] = (char)(c | 0x20);
    }
    name->room[name->length] = '\0';
    return name->room;
}

/* Where the longest ending of the word with one of these roles starts, or NULL. */
static char *find_ending(char *word, unsigned roles)
{
    size_t length = strlen(word);

    for (char *at = word + length - MIN(length, ENDING_MAX); at + 3 <= word + length; at++) {
        if (word_roles(at) & roles)
            return at;
    }
    return NULL;
}

/* SECRET, GUARDED or neither. It cuts the word's ending off. */
static unsigned judge_ending(char *word)
{
    char *ending = find_ending(word, SECRET_ENDING | GUARDED_ENDING);

    if (!ending)
        return 0;

    bool is_code = g_str_equal(ending, "code"), is_key = g_str_equal(ending, "key");
    bool may_locate = is_key || g_str_equal(ending, "token");
    unsigned role = word_roles(ending) & SECRET_ENDING ? SECRET : GUARDED;

    *ending = '\0';
    if ((is_code || is_key) && !g_str_has_suffix(word, "key") &&
        find_ending(word, UNLOCKS | ADMITS))
        return SECRET;
    if (may_locate && (word_roles(word) & LOCATES || find_ending(word, LOCATES)))
        return 0;
    return is_code ? 0 : role;
}

/* The roles of the words that make up all of it, such as "resetpasswordlink"; else 0. */
static unsigned compound_roles(char *word)
{
    unsigned all = 0;

    for (char *rest = word, *stop; *rest; rest = stop) {
        unsigned roles = 0;

        for (stop = rest + strlen(rest); stop > rest; stop--) {
            char next = *stop;

            *stop = '\0';
            roles = word_roles(rest) & (ADMITS | FILLER);
            *stop = next;
            if (roles)
                break;
        }
        if (!roles)
            return 0;
        all |= roles;
    }
    return all;
}

/* ---- Paths ---- */

/* A user's id or address, which may stand between "reset" and the token. */
static bool is_identifier(Span segment)
{
    Shape shape = shape_of(segment);

    return (shape.upper > 0 && shape.in_words == 0) || shape.digits > 0 ||
           memchr(segment.start, '@', span_length(segment));
}

static unsigned segment_roles(Span segment)
{
    Name name;

    return span_length(segment) > NAME_LENGTH_MAX
               ? 0
               : compound_roles(spell(
                     &name, (Span){ segment.start, span_find(segment.start, segment.end, '.') }));
}

/* Whether the end of this path says that what comes next lets its holder in. */
static bool path_admits(Span path)
{
    enum { REACH = 4 };

    for (int i = 0; i < REACH && path.start < path.end; i++) {
        const char *slash = memrchr(path.start, '/', span_length(path));
        Span segment = { slash ? slash + 1 : path.start, path.end };
        unsigned roles = segment_roles(segment);

        if (roles & ADMITS)
            return true;
        if (!roles && span_length(segment) > 0 && !is_identifier(segment))
            return false;
        path.end = slash ? slash : path.start;
    }
    return false;
}

/* Slack's webhooks are /services/TEAM/BOT/SECRET. */
static bool is_slack_hook(Span before)
{
    const char *bot = starts_with(before, "/services/T") ? strstr(before.start, "/B") : NULL;

    return bot && bot < before.end;
}

static bool segment_is_secret(Span before, Span segment)
{
    if (has_issued_form(segment))
        return true;

    /* The word may be in the same segment, as in "private-TOKEN". */
    const char *mark = segment.start + strcspn(segment.start, "-_=:/");
    const char *dot = memrchr(segment.start, '.', span_length(segment));

    if (is_coin_address(segment) || (dot && starts_with((Span){ dot, segment.end }, ".htm")))
        return false;
    return is_random(segment) &&
           (path_admits(before) || is_slack_hook(before) ||
            (mark < segment.end && segment_roles((Span){ segment.start, mark }) & ADMITS &&
             shape_of(segment).longest >= RANDOM_MIN));
}

/* ---- Whole URLs ---- */

static bool holds_secret(Span path, const char *end, unsigned depth);

/* A value or a segment may be a URL itself, such as the page to go to after signing in. */
static bool nests_secret(Span value, unsigned depth)
{
    const char *at = value.start;

    while (at < value.end && *at != '/' && *at != '?' && percent_decode(at, value.end) != '/' &&
           percent_decode(at, value.end) != '=' && percent_decode(at, value.end) != '%')
        at++;
    if (at == value.end || depth == NESTING_MAX)
        return false;

    g_autofree char *url = g_uri_unescape_segment(value.start, value.end, NULL);
    const char *slashes = url ? strstr(url, "://") : NULL;

    if (!url)
        return false;
    if (slashes) {
        const char *user = slashes + strlen("://");
        const char *sign = user + strcspn(user, "@/?#");

        if (*sign == '@' && span_find(user, sign, ':') < sign)
            return true;
    }
    return holds_secret((Span){ url, url + strcspn(url, "?#") }, url + strlen(url), depth + 1);
}

static bool is_secret_by_name(Span path, Span name, Span value)
{
    Name spelt;
    char *word = spell(&spelt, name);
    unsigned roles = word_roles(word);

    /* Alone, "code" is as often that of a place or a product. */
    if (g_str_equal(word, "code") || g_str_equal(word, "pin"))
        return is_random(value) || path_admits(path);
    if (roles & PROOF && is_opaque(value) && path_admits(path))
        return true;
    if (!(roles & (SECRET | GUARDED)))
        roles = judge_ending(word);
    if (!(roles & (SECRET | GUARDED)) || is_coin_address(value))
        return false;
    return roles & SECRET ? !(word_roles(spell(&spelt, value)) & TRUTH) : is_opaque(value);
}

static bool parameter_is_secret(Span path, Span parameter, unsigned depth)
{
    const char *sign = span_find(parameter.start, parameter.end, '=');
    Span value = { sign < parameter.end ? sign + 1 : parameter.start, parameter.end };

    return span_length(value) >= SECRET_MIN &&
           (has_issued_form(value) || nests_secret(value, depth) ||
            (sign < parameter.end &&
             is_secret_by_name(path, (Span){ parameter.start, sign }, value)));
}

/* The query lies between the path and `end`. Parameters may also follow a semicolon in the path. */
static bool holds_secret(Span path, const char *end, unsigned depth)
{
    for (const char *at = path.start, *stop; at < path.end; at = stop + 1) {
        stop = span_find(at, path.end, '/');

        Span segment = { at, stop };

        if (span_length(segment) >= RANDOM_MIN &&
            (segment_is_secret((Span){ path.start, MAX(at - 1, path.start) }, segment) ||
             (memchr(at, '%', span_length(segment)) && nests_secret(segment, depth))))
            return true;
    }
    for (const char *at = span_find(path.start, path.end, ';'), *stop; at < end; at = stop) {
        stop = at + 1 + strcspn(at + 1, at < path.end ? ";?#" : "&;#");
        if (parameter_is_secret(path, (Span){ at + 1, stop }, depth))
            return true;
    }
    return false;
}

bool parsed_url_holds_secret(const ParsedUrl *url)
{
    return holds_secret((Span){ url->path, url->query }, url->fragment, 0);
}

bool url_holds_secret(const char *url)
{
    g_auto(ParsedUrl) parsed = { 0 };

    return url_parse(&parsed, NULL, url) && parsed_url_holds_secret(&parsed);
}
