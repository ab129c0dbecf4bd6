#include "ferretd/politeness/origins.h"

#include "common/base/clock.h"
#include "common/base/error.h"
#include "common/base/key.h"
#include "common/page/stand-in.h"
#include "common/url/url.h"

/* Both as RFC 9309 advises. */
#define FILE_LIFETIME DAY
enum { HOPS_MAX = 5 };

/* Longer than any pause for which a site is kept, or its links would never see the failure. */
#define FAILURE_LIFETIME (11 * MINUTE)

char *origin_name(Id space, const char *url)
{
    g_autofree char *origin = url_origin(url);

    return g_strdup_printf("%u %s", space, origin);
}

/* scheme://host[:port] */
static const char *origin_of(const char *name)
{
    return strchr(name, ' ') + 1;
}

static void origin_free(void *data)
{
    Origin *origin = data;

    robots_free(origin->rules);
    g_free(origin->problem);
    g_free(origin);
}

void origins_init(Origins *origins)
{
    origins->known = g_hash_table_new_full(text_hash, g_str_equal, g_free, origin_free);
}

static void stop_seeking(Origins *origins)
{
    g_clear_pointer(&origins->sought, g_free);
    g_clear_pointer(&origins->url, g_free);
    origins->hops = 0;
}

void origins_clear(Origins *origins)
{
    stop_seeking(origins);
    g_hash_table_unref(origins->known);
}

const Origin *origins_find(const Origins *origins, const char *origin, int64_t now)
{
    const Origin *found = g_hash_table_lookup(origins->known, origin);

    return found && now < found->expires ? found : NULL;
}

static void remember(Origins *origins, const char *name, const Origin *origin)
{
    /* A site can have any number of subdomains. */
    if (g_hash_table_size(origins->known) >= SITES_MAX)
        g_hash_table_remove_all(origins->known);
    g_hash_table_insert(origins->known, g_strdup(name), g_memdup2(origin, sizeof *origin));
}

void origins_add(Origins *origins, const Robots *file, int64_t age, int64_t now)
{
    remember(origins, file->origin,
             &(Origin){ .rules = robots_parse(VAL(file, rules), LEN(file, rules), ROBOT_NAME),
                        .expires = now + FILE_LIFETIME - MAX(age, 0) });
}

const char *origins_seek(Origins *origins, const char *origin)
{
    if (g_strcmp0(origins->sought, origin) != 0) {
        stop_seeking(origins);
        origins->sought = g_strdup(origin);
        origins->url = g_strconcat(origin_of(origin), "/robots.txt", NULL);
    }
    return origins->url;
}

static void add_file(Origins *origins, const char *origin, const GString *body, int64_t now,
                     SiteReport *report)
{
    size_t size = body ? body->len : 0;
    Robots *file = APPEND(report, robots);

    /* A rule that the limit has cut short would say something else. */
    if (size >= ROBOTS_MAX) {
        while (size > 0 && body->str[size - 1] != '\n' && body->str[size - 1] != '\r')
            size--;
    }
    file->origin = g_strdup(origin);
    file->fetched = g_get_real_time();
    SET(file, rules, size ? g_memdup2(body->str, size) : NULL, size);
    origins_add(origins, file, 0, now);
}

/* `body` is NULL where there is no file. */
static void found(Origins *origins, const GString *body, int64_t now, SiteReport *report)
{
    g_autofree char *last = origin_name((Id)strtoul(origins->sought, NULL, 10), origins->url);

    add_file(origins, origins->sought, body, now, report);
    /* The pages will mostly take the same redirect, to https or to www. */
    if (origins->hops <= HOPS_MAX && !g_str_equal(last, origins->sought) &&
        !left_site(origin_of(origins->sought), origins->url) &&
        g_str_equal(origins->url + strlen(origin_of(last)), "/robots.txt"))
        add_file(origins, last, body, now, report);
}

static void out_of_reach(Origins *origins, const char *why, bool guarded, int64_t now)
{
    remember(origins, origins->sought,
             &(Origin){ .problem = g_strdup_printf(_("its robots.txt is out of reach: %s"), why),
                        .guarded = guarded,
                        .expires = now + FAILURE_LIFETIME });
}

void origins_answer(Origins *origins, const Response *response, int64_t now, SiteReport *report)
{
    bool redirects = response_redirects(response);
    g_autofree char *target = redirects ? url_resolve(origins->url, response->location) : NULL;
    const char *hazard = redirects ? url_hazard(target ? target : "") : NULL;

    if (redirects && !hazard && ++origins->hops <= HOPS_MAX) {
        g_free(origins->url);
        origins->url = g_steal_pointer(&target);
        return;
    }
    if (hazard) {
        out_of_reach(origins, N_("it redirects to an address that is never requested"), true, now);
    } else if (response->fault || response->status >= 500 || response->status == 429) {
        g_autofree char *why = response_problem(response);

        out_of_reach(origins, why, response->fault == FAULT_GUARD, now);
    } else {
        found(origins, status_is_success(response->status) ? response->body : NULL, now, report);
    }
    stop_seeking(origins);
}
