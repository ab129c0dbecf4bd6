#include "common/words/context.h"

/* Anchor, lead and heading words are part of the body too, so those weights add to its own. */
const ContextInfo contexts[CONTEXT_COUNT] = {
    [CONTEXT_BODY] = { "body", 1 },   [CONTEXT_ANCHOR] = { "anchor", 0.5F },
    [CONTEXT_LEAD] = { "lead", 1 },   [CONTEXT_HEADING] = { "heading", 1.5F },
    [CONTEXT_TITLE] = { "title", 5 }, [CONTEXT_URL] = { "url", 2 },
    [CONTEXT_NOTE] = { "note", 3 },   [CONTEXT_TAG] = { "tag", 5 },
};
