#include "ferretd/http/identity.h"

#include "common/base/utf8.h"
#include "common/url/parse.h"
#include "common/url/url.h"
#include "ferretd/http/robots.h"
#include "ferretd/http/route.h"

enum { LANGUAGES_MAX = 6 };

/* Without a login or a query, which may be secret. */
static char *public_address(const char *url)
{
    g_auto(ParsedUrl) parsed = { 0 };

    if (is_empty(url) || !url_parse(&parsed, NULL, url))
        return NULL;

    g_autofree char *host = url_host(url);
    g_autofree char *origin = url_origin(url);

    return host_is_private(host)
               ? NULL
               : g_strdup_printf("%s%.*s", origin, (int)(parsed.query - parsed.path), parsed.path);
}

char *user_agent(const char *contact, const char *web_url)
{
    g_autofree char *known =
        is_empty(contact) ? public_address(web_url) : utf8_printable(contact, false);

    return g_strdup_printf(ROBOT_NAME "/" FOSSICK_VERSION " (personal bookmark crawler%s%s)",
                           known ? "; +" : "", known ? known : "");
}

static void add_language(GPtrArray *tags, const char *locale)
{
    g_autofree char *tag = g_strdelimit(g_strndup(locale, strcspn(locale, ".@")), "_", '-');

    if (g_regex_match_simple("^[a-z]{2,3}(-[A-Z0-9]{2,3})?\\z", tag, G_REGEX_RAW, 0) &&
        !g_ptr_array_find_with_equal_func(tags, tag, g_str_equal, NULL))
        g_ptr_array_add(tags, g_steal_pointer(&tag));
}

char *accept_language(const char *const *locales)
{
    g_autoptr(GPtrArray) tags = g_ptr_array_new_with_free_func(g_free);

    for (; *locales && tags->len < LANGUAGES_MAX; locales++)
        add_language(tags, *locales);
    add_language(tags, "en");

    GString *value = g_string_new(tags->pdata[0]);

    for (unsigned i = 1; i < tags->len; i++)
        g_string_append_printf(value, ",%s;q=0.%u", (char *)tags->pdata[i], 10 - i);
    return g_string_free(g_string_append(value, ",*;q=0.1"), FALSE);
}
