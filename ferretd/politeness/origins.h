/*
 * What is known of the robots.txt files of one site's origins, and getting those that are not.
 * Each space fetches its own, or the time that one saved would tell that another knows the site.
 */
#pragma once

#include "ferretd/http/response.h"
#include "proto/crawl-owned.h"

typedef struct {
    RobotRules *rules; /* NULL where the file is out of reach, which forbids everything */
    char *problem;     /* then why */
    bool guarded;      /* and whether that is the address guard */
    int64_t expires;
} Origin;

typedef struct {
    GHashTable *known; /* name -> Origin */
    char *sought;      /* the name of the origin whose file is being fetched, or NULL */
    char *url;         /* of that file, after the redirects so far */
    unsigned hops;
} Origins;

/* The name of a URL's origin for one space, as the functions below take it. */
char *origin_name(Id space, const char *url);

void origins_init(Origins *origins);
void origins_clear(Origins *origins);

/* NULL where it has to be fetched. */
const Origin *origins_find(const Origins *origins, const char *origin, int64_t now);

/* A file that was fetched `age` ago. */
void origins_add(Origins *origins, const Robots *file, int64_t age, int64_t now);

/* The URL to request next on the way to this origin's file. */
const char *origins_seek(Origins *origins, const char *origin);

/* Takes the answer to that request, and adds the files that it brings to *report. */
void origins_answer(Origins *origins, const Response *response, int64_t now, SiteReport *report);
