/* What each HTML element does in an Outline. */
#pragma once

#include "common/extract/outline/outline.h"

typedef enum {
    INLINE,
    BOXED,
    ASIDE,
    TABLE,
    ROW,
    PREFORMATTED, /* the last of those that make a box */
    MUTE,         /* its text is not for reading */
    CODE,
    ANCHOR,
    AREA,
    FRAME,
    BREAK,
    RULE,
    IMAGE,
    INPUT,
    BUTTON,
    SELECT,
    TEXTAREA,
    TIME,
    SUPERSCRIPT,
    SUBSCRIPT,
    FORMULA,
    SCRIPT,
    TITLE,
    METADATA,
    WHOLE_PAGE /* whose classes say nothing of any one part */
} ElementRole;

typedef struct {
    const char *names;
    ElementRole role;
    BoxKind kind;
    Hints hints;
} Element;

/* One that only wraps words, such as <span>. */
extern const Element inline_element;

const Element *element_named(const char *name);

static inline bool is_boxed(const Element *element)
{
    return element->role >= BOXED && element->role <= PREFORMATTED;
}
