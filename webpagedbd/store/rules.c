#include "webpagedbd/store/rules.h"

#include "common/base/key.h"
#include "webpagedbd/store/nodes.h"

enum { SITE_RULES_MAX = 10000 };

bool rules_load(const Scope *scope, Rules *rules, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        scope->db, error,
        "WITH RECURSIVE shut (id) AS (SELECT id FROM clusters WHERE space = $1 AND excluded"
        "  UNION SELECT c.id FROM shut JOIN clusters c ON space = $1 AND parent = shut.id)"
        " SELECT '', id FROM shut UNION ALL"
        " SELECT host, bit_or(kind) FROM site_rules WHERE space = $1 GROUP BY host",
        db_int(scope->space));

    rules->sites = g_hash_table_new_full(text_hash, g_str_equal, g_free, NULL);
    rules->clusters = g_hash_table_new(NULL, NULL);
    while (rows && rows_next(rows)) {
        const char *host = rows_text(rows);
        void *number = GUINT_TO_POINTER(rows_int(rows));

        if (*host)
            g_hash_table_insert(rules->sites, g_strdup(host), number);
        else
            g_hash_table_add(rules->clusters, number);
    }
    return rows != NULL;
}

bool site_rules_list(const Scope *scope, SiteRuleList *list, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        scope->db, error, "SELECT host, kind FROM site_rules WHERE space = $1 ORDER BY 1, 2",
        db_int(scope->space));

    while (rows && rows_next(rows)) {
        SiteRule *rule = APPEND(list, rules);

        rule->host = rows_copy_text(rows);
        rule->kind = rows_int(rows);
    }
    return rows != NULL;
}

bool site_rule_lift(const Scope *scope, const char *host, SiteRuleKind kind, GError **error)
{
    return db_run(
        scope->db, error,
        "DELETE FROM site_rules WHERE space = $1 AND host = $2 AND $3::int IN (" SQL_SITE_ALLOWED
        ", kind)",
        db_int(scope->space), db_text(host), db_int(kind));
}

bool site_rule_add(const Scope *scope, const char *host, SiteRuleKind kind, GError **error)
{
    if (!site_rule_lift(scope, host, kind, error))
        return false;
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "INSERT INTO site_rules SELECT $1, $2, $3"
                 " WHERE (SELECT count(*) FROM site_rules WHERE space = $1) < $4",
                 db_int(scope->space), db_text(host), db_int(kind), db_int(SITE_RULES_MAX));

    if (rows && rows_affected(rows) == 0)
        return fail(error, STATUS_TOO_LARGE, _("at most %d sites can be muted or excluded"),
                    SITE_RULES_MAX);
    return rows != NULL;
}

GArray *site_entries(const Scope *scope, const char *host, GError **error)
{
    /* Reversed, a domain and its subdomains are one range: '/' is the character after '.'. */
    return ids_of(db_query(scope->db, error,
                           "SELECT id FROM entries WHERE space = $1 AND NOT purged"
                           " AND reverse('.' || host) COLLATE \"C\" >= reverse('.' || $2)"
                           " AND reverse('.' || host) COLLATE \"C\" < reverse('/' || $2)",
                           db_int(scope->space), db_text(host)));
}
