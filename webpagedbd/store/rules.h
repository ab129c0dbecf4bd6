/* The stored rules of a space. */
#pragma once

#include "webpagedbd/policy/site-rules.h"
#include "webpagedbd/store/spaces.h"

bool rules_load(const Scope *scope, Rules *rules, GError **error);

bool site_rules_list(const Scope *scope, SiteRuleList *list, GError **error);
/* Each leaves the host's rule of the other kind as it is, but lifting SITE_ALLOWED lifts both. */
bool site_rule_add(const Scope *scope, const char *host, SiteRuleKind kind, GError **error);
bool site_rule_lift(const Scope *scope, const char *host, SiteRuleKind kind, GError **error);
/* The Ids of the entries on the host and its subdomains. */
GArray *site_entries(const Scope *scope, const char *host, GError **error);
