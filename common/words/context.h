/* Where in a page a word stands. */
#pragma once

/* Stored data uses these numbers. */
typedef enum {
    CONTEXT_BODY,
    CONTEXT_ANCHOR,
    CONTEXT_LEAD, /* the description and the first paragraph */
    CONTEXT_HEADING,
    CONTEXT_TITLE,
    CONTEXT_URL,
    CONTEXT_NOTE,
    CONTEXT_TAG,
    CONTEXT_COUNT
} Context;

/* The one table by which search, similarity and learning weigh words. */
typedef struct {
    const char *name;
    float weight;
} ContextInfo;

extern const ContextInfo contexts[CONTEXT_COUNT];
