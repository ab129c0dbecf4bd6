/*
 * URLs that a crawler must leave alone. A verb alone proves little, since manuals and articles
 * are named after the same verbs, so where it stands and what it is applied to count too.
 */
#include "common/base/error.h"
#include "common/text/url-parse.h"
#include "common/text/url.h"

enum {
    ENDS = 1 << 0,    /* a verb that needs no object: it acts on whoever asks */
    CHANGES = 1 << 1, /* a verb that acts once it is told on what */
    OWNED = 1 << 2,   /* a folder of things that are the visitor's own */
    READING = 1 << 3, /* a folder of pages that are named after their subject */
    TITLED = 1 << 4,  /* one in which a number, too, is followed by a subject */
    COMMAND = 1 << 5, /* a parameter whose value is a verb */
    OBJECT = 1 << 6,  /* a parameter that says what a verb is applied to */
    SECRET = 1 << 7,  /* a parameter whose value is a credential */
    GUARDED = 1 << 8, /* the same, if the value looks random */
    SCRIPT = 1 << 9,  /* the extension of a program */
};

/* In lower case, without separators. */
static const struct {
    unsigned role;
    const char *words;
} vocabulary[] = {
    { ENDS, "logout logoff signout signoff userlogout dologout unsubscribe unsub optout abmelden "
            "ausloggen deconnexion desabonnement desinscription cerrarsesion addtocart "
            "addtobasket removefromcart emptycart" },
    { CHANGES, "delete del remove destroy trash purge cancel deactivate revoke confirm "
               "confirmation verify activate approve accept decline reject vote upvote downvote "
               "unfollow markread reset resetpassword passwordreset confirmemail verifyemail "
               "magiclink deleteaccount closeaccount deleteuser deletepost deletecomment "
               "deleteitem removeitem cancelorder cancelsubscription" },
    { OWNED, "account accounts myaccount profile settings admin cart basket subscription session" },
    { READING, "wiki doc docs documentation manual man reference ref guide guides tutorial "
               "tutorials howto learn help faq kb blog article articles questions tag tags topic "
               "topics category dictionary define definition glossary search package packages "
               "commands functions library blob tree" },
    { TITLED, "wiki doc docs documentation manual man reference ref questions help blob tree" },
    { COMMAND, "action act do op cmd command mode task method" },
    { OBJECT, "id uid uuid item user email code hash key token confirm" },
    { SECRET, "password passwd pwd passphrase secret clientsecret accesstoken authtoken idtoken "
              "refreshtoken oauthtoken privatetoken apitoken logintoken resettoken "
              "resetpasswordtoken confirmationtoken sessiontoken apikey authkey accesskey "
              "secretkey xamzsignature xgoogsignature wpnonce csrftoken sesskey otp jwt token" },
    { GUARDED, "auth key sig signature ticket nonce session sessionid jsessionid phpsessid" },
    { SCRIPT, "php asp aspx ashx jsp jspa do action cgi pl cfm" },
};

enum { WORD_MAX = 24, RANDOM_MIN = 16, SECRET_MIN = 4 };

static void *index_vocabulary(G_GNUC_UNUSED void *unused)
{
    GHashTable *roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        g_auto(GStrv) words = g_strsplit(vocabulary[i].words, " ", -1);

        for (char **word = words; *word; word++) {
            const unsigned *known = g_hash_table_lookup(roles, *word);
            unsigned role = vocabulary[i].role | (known ? *known : 0);

            g_hash_table_insert(roles, g_strdup(*word), g_memdup2(&role, sizeof role));
        }
    }
    return roles;
}

/* "Log-Out", "log_out" and "%6Cogout" are one word. */
static unsigned roles_of(const char *at, const char *end)
{
    static GOnce roles = G_ONCE_INIT;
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

    const unsigned *found = g_hash_table_lookup(g_once(&roles, index_vocabulary, NULL), word);

    return found ? *found : 0;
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
    bool acts, has_secret, has_object;
} Parameters;

static void read_parameter(Parameters *found, const char *name, const char *end)
{
    const char *sign = span_find(name, end, '=');
    const char *value = sign + (sign < end);
    unsigned roles = roles_of(name, sign);
    bool names_id = sign - name >= 2 && g_ascii_strncasecmp(sign - 2, "id", 2) == 0;

    found->acts |= roles & ENDS || (roles & CHANGES && is_number(value, end)) ||
                   (roles & COMMAND && roles_of(value, end) & (ENDS | CHANGES));
    found->has_secret |= (roles & SECRET && end - value >= SECRET_MIN) ||
                         (roles & GUARDED && looks_random(value, end));
    found->has_object |= roles & OBJECT || names_id;
}

/* Those of the query, and those that follow a semicolon in the path. */
static Parameters read_parameters(const ParsedUrl *url)
{
    Parameters found = { 0 };
    const char *at = span_find(url->path, url->query, ';');

    while (at < url->fragment) {
        const char *stop = at + 1 + strcspn(at + 1, at < url->query ? ";?#" : "&;#");

        read_parameter(&found, at + 1, stop);
        at = stop;
    }
    return found;
}

static bool path_acts(const ParsedUrl *url, bool has_object)
{
    bool verb_before = false;
    bool object_before = false;
    bool reading = false;
    bool titled = false;

    for (const char *at = url->path + 1; at < url->query;) {
        const char *stop = span_find(at, url->query, '/');
        const char *name_end = span_find(at, stop, ';');
        const char *dot = span_find(at, name_end, '.');
        unsigned roles = roles_of(at, dot);
        bool is_id = is_number(at, stop) || looks_random(at, stop);
        bool alone = at == url->path + 1 && stop + 1 >= url->query;
        bool document = dot < name_end && !(roles_of(dot + 1, name_end) & SCRIPT);
        bool bare = !reading && !document;

        if ((verb_before && is_id && !reading) || (roles & (ENDS | CHANGES) && has_object))
            return true;
        if (roles & ENDS && (bare || alone))
            return true;
        if (roles & CHANGES && !document && (object_before || alone))
            return true;
        reading |= roles & READING;
        verb_before = roles & CHANGES;
        object_before = (is_id || roles & OWNED) && !titled;
        titled |= roles & TITLED;
        at = stop + 1;
    }
    return false;
}

static const char *hazard_of(const char *url, bool may_hold_token)
{
    g_auto(ParsedUrl) parsed = { 0 };

    if (!url_parse(&parsed, NULL, url))
        return N_("it is not a web address");

    Parameters parameters = read_parameters(&parsed);

    if (parsed.host > parsed.user || (parameters.has_secret && !may_hold_token))
        return N_("its address holds a password or token");
    if (parameters.acts || path_acts(&parsed, parameters.has_object))
        return N_("opening it would do something, such as log out, unsubscribe or delete");
    return NULL;
}

const char *url_hazard(const char *url)
{
    return hazard_of(url, false);
}

bool url_holds_secret(const char *url)
{
    g_auto(ParsedUrl) parsed = { 0 };

    return url_parse(&parsed, NULL, url) && read_parameters(&parsed).has_secret;
}

const char *url_hazard_but_secret(const char *url)
{
    return hazard_of(url, true);
}
