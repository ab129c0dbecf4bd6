#include "common/url/words.h"

#include <glib.h>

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
    { SCRIPT, "php asp aspx ashx jsp jspa do action cgi pl cfm" },
    { SECRET, "pass pw otp totp jwt jsessionid phpsessid wpnonce xamzsignature xamzcredential "
              "xgoogsignature xgoogcredential sesskey rlkey resourcekey tokenhash samlresponse "
              "kennwort motdepasse contrasena senha sharekey feedkey" },
    { SECRET_ENDING, "password passwort passwd pwd passphrase passcode secret token" },
    { GUARDED, "sig sid ssid sess tk tok ticket nonce invite invitation magic login signin reset "
               "verify confirm activation unsubscribe access bearer assertion sas hdnts hdnea "
               "oscsid zenid cfid appid" },
    { GUARDED_ENDING, "key code auth signature hmac session sessionid sessid credential verifier "
                      "apikeyid accesskeyid authorization credentials jwt otp" },
    { LOCATES, "page paging pagination next prev previous continuation continue cursor skip "
               "scroll resumption start after before offset sort order orderby primary foreign "
               "partition row range cache group filter facet search query lookup issue project "
               "space item product article content doc document topic category cite bib message "
               "translation public pub routing idempotency object file image video cancellation" },
    { UNLOCKS, "api app access auth authorization security session private license licence "
               "subscription consumer developer pass device oob mfa 2fa sms "
               "recovery encryption signing" },
    { ADMITS, "magic login logon signin auth authenticate authorize oauth oauth2 sso autologin "
              "passwordless callback token tokens key apikey secret private session sid otp 2fa "
              "mfa password passwords reset recover recovery verify verification validate confirm "
              "confirmation activate activation invite invites invitation invitations join "
              "unsubscribe webhook webhooks webhookb2 hook hooks" },
    { FILLER, "link links url email mail user users account accounts my new with by via one time "
              "api access accept set change forgot code incoming catch trigger feed rss calendar "
              "team bot" },
    { PROOF, "t k c h s u id uid uuid hash" },
    { TRUTH, "true false null none undefined show hide required" },
};

static void *index_vocabulary(G_GNUC_UNUSED void *unused)
{
    GHashTable *roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        g_auto(GStrv) words = g_strsplit(vocabulary[i].words, " ", -1);

        for (char **word = words; *word; word++) {
            unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(roles, *word));

            g_hash_table_insert(roles, g_strdup(*word),
                                GUINT_TO_POINTER(known | vocabulary[i].role));
        }
    }
    return roles;
}

unsigned word_roles(const char *word)
{
    static GOnce roles = G_ONCE_INIT;

    return GPOINTER_TO_UINT(g_hash_table_lookup(g_once(&roles, index_vocabulary, NULL), word));
}
