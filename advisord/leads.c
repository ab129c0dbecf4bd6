#include "advisord/leads.h"

#include "common/base/key.h"
#include "common/url/url.h"

/* Fetches that are allowed at first, and again for each useful one. */
enum { SECTION_TRIES = 12, DOUBTFUL_SECTION_TRIES = 2, DETOUR_TRIES = 5, FETCHES_PER_DETOUR = 15 };

struct Leads {
    Wordlist *words;
    GHashTable *leads, *sections; /* sets, by what each begins with */
    GHashTable *hosts, *sites;    /* by name */
    GHashTable *rules;            /* a host's name -> its SiteRuleKind */
};

Leads *leads_new(Wordlist *words)
{
    Leads *leads = g_new(Leads, 1);

    *leads = (Leads){
        .words = words,
        .leads = g_hash_table_new_full(key_hash, key_equal, g_free, NULL),
        .sections = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .hosts = g_hash_table_new_full(text_hash, g_str_equal, g_free, g_free),
        .sites = g_hash_table_new_full(text_hash, g_str_equal, g_free, g_free),
        .rules = g_hash_table_new_full(text_hash, g_str_equal, g_free, NULL),
    };
    return leads;
}

void leads_free(Leads *leads)
{
    g_hash_table_unref(leads->leads);
    g_hash_table_unref(leads->sections);
    g_hash_table_unref(leads->hosts);
    g_hash_table_unref(leads->sites);
    g_hash_table_unref(leads->rules);
    g_free(leads);
}

size_t leads_count(const Leads *leads)
{
    return g_hash_table_size(leads->leads);
}

/* The strictest of its own and its parent domains'. */
static SiteRuleKind rule_for(const Leads *leads, const char *host)
{
    SiteRuleKind rule = SITE_ALLOWED;

    for (const char *domain = host; *domain; domain += *domain == '.') {
        rule = MAX(rule, GPOINTER_TO_UINT(g_hash_table_lookup(leads->rules, domain)));
        domain = strchrnul(domain, '.');
    }
    return rule;
}

void leads_set_rules(Leads *leads, const SiteRuleList *rules)
{
    GHashTableIter each;
    Host *host;

    g_hash_table_remove_all(leads->rules);
    FOR_EACH(rule, rules, rules)
        g_hash_table_insert(leads->rules, g_strdup(rule->host), GUINT_TO_POINTER(rule->kind));
    for (g_hash_table_iter_init(&each, leads->hosts);
         g_hash_table_iter_next(&each, NULL, (gpointer *)&host);)
        host->rule = rule_for(leads, host->name);
}

static Site *site_of(Leads *leads, const char *url)
{
    g_autofree char *name = url_site(url);
    Site *site = g_hash_table_lookup(leads->sites, name);

    if (!site) {
        site = g_new0(Site, 1);
        g_hash_table_insert(leads->sites, g_steal_pointer(&name), site);
    }
    return site;
}

Host *leads_host(Leads *leads, const char *url)
{
    g_autofree char *name = url_host(url);
    Host *host = name ? g_hash_table_lookup(leads->hosts, name) : NULL;

    if (name && !host) {
        host = g_new(Host, 1);
        *host = (Host){ name, site_of(leads, url), rule_for(leads, name) };
        g_hash_table_insert(leads->hosts, g_steal_pointer(&name), host);
    }
    return host;
}

static Section *section_of(Leads *leads, const char *url)
{
    uint64_t id = url_section(url);
    Section *section = g_hash_table_lookup(leads->sections, &id);

    if (!section) {
        section = g_new(Section, 1);
        *section = (Section){ id, leads_host(leads, url) };
        g_hash_table_add(leads->sections, section);
    }
    return section;
}

static Lead *lead_new(Leads *leads, const Link *link, Key key, Stemming stemming)
{
    size_t size = strlen(link->url) + 1;
    Lead *lead = g_malloc0(sizeof *lead + size);
    g_autofree char *topic = url_topic(link->url);

    lead->key = key;
    lead->section = section_of(leads, link->url);
    lead->word_count =
        wordlist_read(leads->words, topic, strlen(topic), stemming, lead->words, LEAD_WORDS);
    lead->signpost = signpost_of(link->url);
    lead->sitemap = link->flags & LINK_SITEMAP;
    memcpy(lead->url, link->url, size);
    g_hash_table_add(leads->leads, lead);
    return lead;
}

Lead *leads_hold(Leads *leads, const Link *link, Stemming stemming, bool room)
{
    if (link->flags & (LINK_NOFOLLOW | LINK_FEED))
        return NULL;

    Key key = url_key(link->url);
    Lead *lead = leads_find(leads, &key);

    if (!lead) {
        /* In the main text, /cookies may well be a recipe. */
        bool chore = link->flags & LINK_NAVIGATION && signpost_of(link->url) == SIGNPOST_CHORE;

        if (!room || chore || !link_is_followable(link))
            return NULL;
        lead = lead_new(leads, link, key, stemming);
    }
    lead->parents++;
    lead->in_text |= !(link->flags & LINK_NAVIGATION);
    return lead;
}

void leads_drop(Leads *leads, Lead *lead)
{
    if (--lead->parents == 0)
        g_hash_table_remove(leads->leads, lead);
}

Lead *leads_find(const Leads *leads, const Key *key)
{
    return g_hash_table_lookup(leads->leads, key);
}

static bool is_doubtful(const Lead *lead)
{
    return !lead->sitemap && (lead->signpost != SIGNPOST_PLAIN || !lead->in_text);
}

static void yield_add(Yield *sum, Yield more)
{
    *sum = (Yield){ sum->fetched + more.fetched, sum->useful + more.useful, sum->found + more.found,
                    sum->underway + more.underway };
}

void lead_count(const Lead *lead, Yield yield)
{
    Host *host = lead->section->host;

    yield_add(&lead->section->yield, yield);
    yield_add(is_doubtful(lead) ? &host->detours : &host->direct, yield);
    yield_add(&host->site->yield, yield);
}

bool lead_is_barren(const Lead *lead)
{
    const Yield *section = &lead->section->yield;
    const Host *host = lead->section->host;

    if (!is_doubtful(lead))
        return section->fetched >= SECTION_TRIES * (1 + section->useful);
    return section->fetched + section->underway >= DOUBTFUL_SECTION_TRIES * (1 + section->useful) ||
           host->detours.fetched + host->detours.underway >=
               DETOUR_TRIES + DOUBTFUL_SECTION_TRIES * host->detours.useful +
                   host->direct.fetched / FETCHES_PER_DETOUR;
}

void leads_reset_counts(Leads *leads)
{
    GHashTableIter each;
    gpointer value;

    for (g_hash_table_iter_init(&each, leads->sections);
         g_hash_table_iter_next(&each, NULL, &value);)
        ((Section *)value)->yield = (Yield){ 0 };
    for (g_hash_table_iter_init(&each, leads->hosts);
         g_hash_table_iter_next(&each, NULL, &value);) {
        Host *host = value;

        *host = (Host){ host->name, host->site, host->rule };
        *host->site = (Site){ 0 };
    }
}
