/* What a space has excluded or muted. */
#pragma once

#include "proto/document-owned.h"
#include "webpagedbd/store/spaces.h"

typedef struct {
    GHashTable *sites;    /* host -> its SiteRuleKinds, as bits */
    GHashTable *clusters; /* the excluded ones, and all below them */
} Rules;

bool rules_load(const Scope *scope, Rules *rules, GError **error);
void rules_clear(Rules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rules, rules_clear)

/* Whether a rule of that kind names the host, or a domain above it. */
bool rules_cover(const Rules *rules, const char *host, SiteRuleKind kind);

bool site_rules_list(const Scope *scope, SiteRuleList *list, GError **error);
/* Each leaves the host's rule of the other kind as it is, but lifting SITE_ALLOWED lifts both. */
bool site_rule_add(const Scope *scope, const char *host, SiteRuleKind kind, GError **error);
bool site_rule_lift(const Scope *scope, const char *host, SiteRuleKind kind, GError **error);
/* The Ids of the entries on the host and its subdomains. */
GArray *site_entries(const Scope *scope, const char *host, GError **error);
