/* Whether a page only asks something of its visitor, by its form alone and in any language. */
#pragma once

#include "common/extract/main-text.h"

/* No gate has a longer main text, in bytes. */
enum { GATE_SIZE_MAX = 7000 };

typedef enum {
    ASKS_NOTHING,
    ASKS_INPUT,    /* a click, or a few fields */
    ASKS_AGREEMENT /* a box to tick, and nothing to type */
} Asking;

Asking page_asking(const Outline *outline, const MainText *main_text);

/* The start of what a visitor sees of the main text, or of a dialog if there is little else. */
char *page_notice(const Outline *outline, const MainText *main_text);
