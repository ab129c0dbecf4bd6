#include "ferretd/http/robots.h"

#include "common/base/clock.h"
#include "common/url/parse.h"
#include "common/url/url.h"

enum { SITEMAPS_MAX = 16 };

typedef struct {
    char *pattern; /* in normal form; "*" is a wildcard */
    size_t weight; /* its length as written, bar the spelling of escapes */
    bool anchored; /* it ended in "$" */
    bool allow;
} Rule;

/* The rules for us and those for everyone are gathered side by side. */
enum { FOR_US, FOR_ALL, AUDIENCES };

typedef struct {
    const char *agent;
    RobotRules *gathered[AUDIENCES];
    bool addressed[AUDIENCES]; /* by the current group */
    bool in_rules;             /* so the next user-agent line starts a group */
    bool named;                /* some group is for us */
    /* Crawl-delay may not end a group, yet it is meant for the agents just above it. */
    bool delayed[AUDIENCES], after_delay;
    GPtrArray *sitemaps;
} Parser;

static void rule_clear(void *rule)
{
    g_free(((Rule *)rule)->pattern);
}

static RobotRules *robots_new(GPtrArray *sitemaps)
{
    RobotRules *robots = g_new0(RobotRules, 1);

    robots->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(robots->rules, rule_clear);
    robots->sitemaps = g_ptr_array_ref(sitemaps);
    return robots;
}

void robots_free(RobotRules *robots)
{
    if (!robots)
        return;
    g_array_unref(robots->rules);
    g_ptr_array_unref(robots->sitemaps);
    g_free(robots);
}

/* The form in which paths are compared. A "*" or "$" that is only a character is escaped, as
 * patterns must write it; with `wildcards`, a bare "*" stays. */
static char *normal_form(const char *at, const char *end, bool wildcards)
{
    g_autofree char *piece = g_malloc(3 * (size_t)(end - at) + 1);
    char *normal = g_malloc(3 * (size_t)(end - at) + 1);
    char *out = normal;

    while (at < end) {
        const char *stop = wildcards ? span_find(at, end, '*') : end;
        const char *piece_end = url_normalize_escapes(piece, at, stop);

        for (const char *c = piece; c < piece_end; c++) {
            if (*c == '*' || *c == '$')
                out = percent_encode(out, (unsigned char)*c);
            else
                *out++ = *c;
        }
        if (stop < end)
            *out++ = '*';
        at = stop + 1;
    }
    *out = '\0';
    return normal;
}

static void add_rule(RobotRules *robots, const char *value, bool allow)
{
    size_t length = strlen(value);
    Rule rule = { .allow = allow, .anchored = value[length - 1] == '$' };

    rule.pattern = normal_form(value, value + length - rule.anchored, true);
    rule.weight = strlen(rule.pattern) + rule.anchored;
    g_array_append_val(robots->rules, rule);
}

static void read_agent(Parser *parser, const char *value)
{
    size_t length = 0;

    if (parser->in_rules || parser->after_delay)
        parser->delayed[FOR_US] = parser->delayed[FOR_ALL] = parser->after_delay = false;
    if (parser->in_rules)
        parser->addressed[FOR_US] = parser->addressed[FOR_ALL] = parser->in_rules = false;
    while (g_ascii_isalpha(value[length]) || value[length] == '-' || value[length] == '_')
        length++;
    if (value[0] == '*' && (!value[1] || g_ascii_isspace(value[1])))
        parser->addressed[FOR_ALL] = parser->delayed[FOR_ALL] = true;
    else if (length == strlen(parser->agent) &&
             g_ascii_strncasecmp(value, parser->agent, length) == 0)
        parser->addressed[FOR_US] = parser->delayed[FOR_US] = parser->named = true;
}

static int64_t read_delay(const char *value)
{
    double seconds = g_ascii_strtod(value, NULL);

    return seconds > 0 ? (int64_t)MIN(seconds * SECOND, (double)DAY) : 0;
}

static bool is_word(const char *text, const char *word)
{
    return g_ascii_strcasecmp(text, word) == 0;
}

static void read_record(Parser *parser, const char *key, const char *value)
{
    bool is_rule = is_word(key, "allow") || is_word(key, "disallow");
    bool is_delay = is_word(key, "crawl-delay");

    if (is_word(key, "user-agent") || is_word(key, "useragent"))
        read_agent(parser, value);
    if (is_word(key, "sitemap") && *value && parser->sitemaps->len < SITEMAPS_MAX)
        g_ptr_array_add(parser->sitemaps, g_strdup(value));
    parser->in_rules |= is_rule;
    parser->after_delay |= is_delay;
    for (int audience = 0; audience < AUDIENCES; audience++) {
        RobotRules *robots = parser->gathered[audience];

        if (parser->addressed[audience] && is_rule && *value)
            add_rule(robots, value, is_word(key, "allow"));
        if (parser->delayed[audience] && is_delay)
            robots->crawl_delay = MAX(robots->crawl_delay, read_delay(value));
    }
}

static void read_line(Parser *parser, char *line)
{
    line[strcspn(line, "#")] = '\0';
    g_strstrip(line);

    /* A forgotten colon still shows what the owner wants. */
    char *separator = strchr(line, ':') ? strchr(line, ':') : strpbrk(line, " \t");

    if (separator) {
        *separator = '\0';
        read_record(parser, g_strchomp(line), g_strchug(separator + 1));
    }
}

/* The longest match wins, and "allow" wins a tie. */
static int compare_rules(const void *left, const void *right)
{
    const Rule *a = left;
    const Rule *b = right;

    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1) : b->allow - a->allow;
}

RobotRules *robots_parse(const char *text, size_t size, const char *agent)
{
    g_autoptr(GPtrArray) sitemaps = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) copy = g_string_new_len(text, (gssize)size);
    Parser parser = { agent, { robots_new(sitemaps), robots_new(sitemaps) }, .sitemaps = sitemaps };
    char *line = copy->str;

    for (const char *mark = "\xef\xbb\xbf"; *mark && *line == *mark; mark++)
        line++;
    while (line < copy->str + copy->len) {
        size_t length = strcspn(line, "\r\n");

        line[length] = '\0';
        read_line(&parser, line);
        line += length + 1;
    }

    RobotRules *robots = parser.gathered[parser.named ? FOR_US : FOR_ALL];

    robots_free(parser.gathered[parser.named ? FOR_ALL : FOR_US]);
    g_array_sort(robots->rules, compare_rules);
    return robots;
}

/* Each piece between wildcards takes its first place, so nothing is ever tried twice. */
static bool rule_matches(const Rule *rule, const char *path, const char *end)
{
    const char *piece = rule->pattern;
    size_t length = strcspn(piece, "*");

    if (strncmp(path, piece, length) != 0)
        return false;
    for (path += length; piece[length] == '*'; path += length) {
        piece += length + 1;
        length = strcspn(piece, "*");
        if (rule->anchored && !piece[length])
            return (size_t)(end - path) >= length && memcmp(end - length, piece, length) == 0;
        path = memmem(path, (size_t)(end - path), piece, length);
        if (!path)
            return false;
    }
    return !rule->anchored || path == end;
}

bool robots_allow(const RobotRules *robots, const char *url)
{
    g_auto(ParsedUrl) parsed = { 0 };

    if (!url_parse(&parsed, NULL, url))
        return false;

    g_autofree char *path = normal_form(parsed.path, parsed.fragment, false);
    const char *end = path + strlen(path);

    if (g_str_equal(path, "/robots.txt"))
        return true;
    for (unsigned i = 0; i < robots->rules->len; i++) {
        const Rule *rule = &g_array_index(robots->rules, Rule, i);

        if (rule_matches(rule, path, end))
            return rule->allow;
    }
    return true;
}

void robots_read_tag(RobotTags *tags, const char *value)
{
    g_auto(GStrv) items = g_strsplit(value, ",", -1);
    bool for_us = true;

    for (char **item = items; *item; item++) {
        char *directive = g_strstrip(*item);
        char *colon = strchr(directive, ':');

        /* Before a colon stands a robot's name, or one of the directives that take a value. */
        if (colon && g_ascii_strncasecmp(directive, "max-", 4) != 0) {
            *colon = '\0';
            if (!strchr(directive, ' ') && !is_word(directive, "unavailable_after"))
                for_us = is_word(directive, ROBOT_NAME);
            directive = g_strchug(colon + 1);
        }
        tags->noindex |= for_us && (is_word(directive, "noindex") || is_word(directive, "none"));
        tags->nofollow |= for_us && (is_word(directive, "nofollow") || is_word(directive, "none"));
    }
}
