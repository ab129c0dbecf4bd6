/* Which blocks of a page are the text that it exists for. */
#pragma once

#include "common/extract/outline/outline.h"

typedef struct {
    bool *kept;        /* for each block */
    bool *in_dialog;   /* likewise: it is part of a consent dialog that only its words give away */
    uint32_t headline; /* the block that repeats the title, or NO_BLOCK */
    bool is_index;     /* it is mostly links, or a row of excerpts from other pages */
    bool is_excerpts;  /* it is mostly excerpts, however few */
} MainText;

MainText main_text_find(const Outline *outline);

static inline void main_text_clear(MainText *main_text)
{
    g_free(main_text->kept);
    g_free(main_text->in_dialog);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MainText, main_text_clear)
