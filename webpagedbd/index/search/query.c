#include "webpagedbd/index/search/query.h"

#include "common/url/url.h"
#include "webpagedbd/index/core/entry-words.h"

static const char *const operators[] = {
    [CLAUSE_FOLDER] = "folder:", [CLAUSE_TAG] = "tag:",       [CLAUSE_SITE] = "site:",
    [CLAUSE_IS] = "is:",         [CLAUSE_BEFORE] = "before:", [CLAUSE_AFTER] = "after:",
};

static const char *const properties[] = {
    [IS_BOOKMARK] = "bookmark", [IS_FIND] = "find",         [IS_DEAD] = "dead",
    [IS_UNREAD] = "unread",     [IS_PUT_AWAY] = "archived", [IS_UNTAGGED] = "untagged",
};

/* Keyboards on phones, and in other languages, give the curly ones. */
static bool at_quote(const char *at)
{
    return *at && g_utf8_strchr("\"“”„«»＂", -1, g_utf8_get_char(at));
}

static bool at_gap(const char *at)
{
    return !*at || g_unichar_isspace(g_utf8_get_char(at));
}

static const char *skip_spaces(const char *at)
{
    while (*at && at_gap(at))
        at = g_utf8_next_char(at);
    return at;
}

/* Up to a space or a quote; or, after a quote, up to the next one or the end. */
static char *read_value(const char **at)
{
    bool quoted = at_quote(*at);
    const char *start = quoted ? g_utf8_next_char(*at) : *at;
    const char *end = start;

    while (*end && !at_quote(end) && (quoted || !at_gap(end)))
        end = g_utf8_next_char(end);
    *at = quoted && *end ? g_utf8_next_char(end) : end;
    return g_strndup(start, end - start);
}

static ClauseKind read_operator(const char **at)
{
    for (ClauseKind kind = CLAUSE_FOLDER; kind < G_N_ELEMENTS(operators); kind++) {
        size_t length = strlen(operators[kind]);

        if (g_ascii_strncasecmp(*at, operators[kind], length) == 0 && !at_gap(*at + length)) {
            *at += length;
            return kind;
        }
    }
    return CLAUSE_WORDS;
}

static bool read_words(Query *query, Clause *clause, const char *value, GError **error)
{
    g_autofree char *text = url_is_web(value) ? url_words(value) : g_strdup(value);
    QueryWord *words = query->words + query->word_count;
    size_t count = 0;
    Token token;

    for (Stemming stemming = 0; stemming < STEM_COUNT; stemming++) {
        count = 0;
        for (Tokenizer t = { text, strlen(text), 0, stemming }; tokenizer_next(&t, &token);) {
            gunichar first = g_utf8_get_char(text + token.start);

            if (query->word_count + count == QUERY_WORDS_MAX)
                return fail(error, STATUS_INVALID,
                            _("the query has more than %d words; shorten it"), QUERY_WORDS_MAX);
            if (g_utf8_next_char(text + token.start) == text + token.end &&
                g_unichar_get_script(first) == G_UNICODE_SCRIPT_HAN)
                words[count].ideograph = first;
            words[count].initial = first < 0x80 ? g_ascii_tolower((char)first) : 0;
            words[count++].ids[stemming] = token.id;
        }
    }
    clause->words = words;
    clause->word_count = count;
    query->word_count += count;
    return true;
}

static bool read_site(Clause *clause, const char *value, GError **error)
{
    const char *name = value + strspn(value, "*.");
    g_autofree char *url = g_strconcat(strstr(name, "://") ? "" : "http://", name, NULL);

    clause->name = url_host(url);
    return clause->name ||
           fail(error, STATUS_INVALID, _("site: needs the name of a host, as in site:example.org"));
}

static bool read_property(Clause *clause, const char *value, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        if (g_ascii_strcasecmp(value, properties[i]) == 0) {
            clause->value = (int64_t)i;
            return true;
        }
    }
    return fail(error, STATUS_INVALID,
                _("is: takes bookmark, find, dead, unread, archived or untagged"));
}

/* The start of a year, a month or a day in UTC; or an instant as RFC 3339 writes it. */
static bool read_date(Clause *clause, char *value, GError **error)
{
    static const char pattern[] = "YYYY-01-01T00:00:00";
    size_t length = strlen(value);
    bool partial = length == 4 || length == 7 || length == 10;
    g_autofree char *text =
        g_strconcat(g_strdelimit(value, "/", '-'), partial ? pattern + length : "", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);

    if (!date)
        return fail(error, STATUS_INVALID, _("%s needs a date such as 2024, 2024-05 or 2024-05-31"),
                    operators[clause->kind]);
    clause->value = g_date_time_to_unix(date) * G_USEC_PER_SEC;
    return true;
}

/* The command writes a backslash before a slash that is part of a name. */
static char *read_path(const char *value)
{
    g_autoptr(GString) path = g_string_new(value);

    g_string_replace(path, "\\/", "/", 0);
    return name_fold(path->str);
}

static bool read_clause(Query *query, const char **at, Clause *clause, GError **error)
{
    clause->negated = **at == '-';
    *at += clause->negated;
    clause->kind = read_operator(at);

    g_autofree char *value = read_value(at);

    switch (clause->kind) {
    case CLAUSE_WORDS:
        return read_words(query, clause, value, error);
    case CLAUSE_SITE:
        return read_site(clause, value, error);
    case CLAUSE_IS:
        return read_property(clause, value, error);
    case CLAUSE_BEFORE:
    case CLAUSE_AFTER:
        return read_date(clause, value, error);
    case CLAUSE_FOLDER:
        clause->name = read_path(g_strstrip(value));
        return true;
    default:
        clause->name = name_fold(g_strstrip(value));
        return true;
    }
}

/* Passes over `or`, and the `AND` that people type from habit, where a clause follows. */
static const char *read_joint(const char *at, bool *alternative)
{
    size_t length = g_str_has_prefix(at, "AND") ? 3 : g_ascii_strncasecmp(at, "or", 2) == 0 ? 2 : 0;

    if (!length || !at_gap(at + length) || !*skip_spaces(at + length))
        return at;
    *alternative = length == 2;
    return skip_spaces(at + length);
}

Query *query_parse(const char *text, GError **error)
{
    g_autoptr(Query) query = g_new0(Query, 1);

    for (const char *at = skip_spaces(text); *at; at = skip_spaces(at)) {
        Clause clause = { 0 };

        if (query->clause_count == QUERY_CLAUSES_MAX) {
            error_set(error, STATUS_INVALID, _("the query has more than %d parts; shorten it"),
                      QUERY_CLAUSES_MAX);
            return NULL;
        }
        if (query->clause_count)
            at = read_joint(at, &clause.alternative);
        if (!read_clause(query, &at, &clause, error))
            return NULL;
        if (clause.kind != CLAUSE_WORDS || clause.word_count)
            query->clauses[query->clause_count++] = clause;
    }
    query->senseless = !query->clause_count && *skip_spaces(text);
    return g_steal_pointer(&query);
}

void query_free(Query *query)
{
    for (size_t i = 0; i < query->clause_count; i++)
        g_free(query->clauses[i].name);
    g_free(query);
}

bool query_has(const Query *query, ClauseKind kind)
{
    for (size_t i = 0; i < query->clause_count; i++)
        if (query->clauses[i].kind == kind)
            return true;
    return false;
}
