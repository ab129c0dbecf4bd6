/* A link's features for one interest, from statistics over the pages and links seen so far. */
#pragma once

#include "advisord/learn/interests.h"

/* The inputs of the logistic model in link-scores.c. */
typedef enum {
    /* Of one edge. Its name is its anchor with the words of its URL. */
    FEATURE_NAME_SCORE,      /* by the interest's model */
    FEATURE_NAME_RELEVANCE,  /* how far those words keep to relevant pages */
    FEATURE_NAME_TITLES,     /* and to their titles */
    FEATURE_NAME_COMMONNESS, /* a word that is everywhere names a hub */
    FEATURE_CONTEXT_SCORE,   /* the words around the anchor */
    FEATURE_CONTEXT_RELEVANCE,
    FEATURE_CONTEXT_OUTCOME, /* what other links among those words have led to */
    FEATURE_FORM_OUTCOME,    /* and links with each of the same traits, in their order */
    FEATURE_ENDING_OUTCOME,
    FEATURE_BEFORE_OUTCOME,
    FEATURE_AFTER_OUTCOME,
    /* Of all the edges to a candidate. */
    FEATURE_SUPPORT, /* how many relevant pages link to it */
    FEATURE_PARENTS, /* how many pages do at all: against the last, this sinks hubs */
    FEATURE_BEST_PARENT,
    FEATURE_SEED_SUCCESS, /* what a parent's other links have led to, above all those beside it */
    FEATURE_BASE, /* the share of relevant pages, against which the relevances above count */
    FEATURE_COUNT
} LinkFeature;

typedef struct LinkStats LinkStats;

/* For a trained corpus whose candidates know whether they have been tried. */
LinkStats *link_stats_new(const Corpus *corpus);
void link_stats_free(LinkStats *stats);

/* Replaces the statistics by this interest's. */
void link_stats_gather(LinkStats *stats, const InterestModel *interest);

/* How far a page is on the subject, from 0 to 1; and the mean of that. */
float link_stats_relevance(const LinkStats *stats, uint32_t row);
float link_stats_base(const LinkStats *stats);

/* The mean relevance of the pages that the edges have led to, drawn towards `prior`. */
float link_stats_success(const LinkStats *stats, const Edge *from, const Edge *to, float prior);

/* Sets values[f] for each LinkFeature of one edge. */
void link_features_read(const LinkStats *stats, const PageFeatures *features, const Edge *edge,
                        float *values);
