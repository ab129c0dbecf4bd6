/* robots.txt, by RFC 9309, with Crawl-delay and Sitemap. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The name that robots.txt and X-Robots-Tag know us by. */
#define ROBOT_NAME "Fossick"

typedef struct {
    GArray *rules; /* of the groups that apply, the one that takes precedence first */
    int64_t crawl_delay;
    GPtrArray *sitemaps; /* URLs as written */
} RobotRules;

/* Any bytes are a robots.txt. */
RobotRules *robots_parse(const char *text, size_t size, const char *agent);
void robots_free(RobotRules *robots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RobotRules, robots_free)

bool robots_allow(const RobotRules *robots, const char *url);

typedef struct {
    bool noindex, nofollow;
} RobotTags;

/* Adds what one X-Robots-Tag header asks of us. */
void robots_read_tag(RobotTags *tags, const char *value);
