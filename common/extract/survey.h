/* How much each box of a page looks like its text. All sizes are in bytes. */
#pragma once

#include "common/extract/outline/outline.h"

typedef struct {
    /* Sums over what lies within the box, less what is set apart. */
    float size, linked, prose, code;
    float worth;      /* its prose, less a share of its links and scraps; teasers add nothing */
    float declared;   /* its prose in boxes that are marked as the text */
    float excerpts;   /* the size of its teasers */
    uint32_t teasers; /* and their number */

    float all_prose; /* with what is set apart */
    float trust;     /* 1, less for each box around it that is set apart */
    bool apart;      /* from the text of the box around it */
    bool teaser;     /* it opens with a heading that links to another page of the site */
    bool in_teaser;
    bool in_post;      /* of a thread, or in an answer */
    bool notice;       /* it is, or lies in, a consent dialog that only its words give away */
    bool has_landmark; /* the headline, or <main> */
} BoxTally;

typedef struct {
    const Outline *outline;
    BoxTally *tallies; /* for each box */
    uint32_t headline; /* a block, or NO_BLOCK */
    uint32_t main;     /* the box of <main>, or 0 */
    uint32_t story;    /* the <article> with the page's title and a text to go with it, or 0 */
} Survey;

/* The caller frees the tallies. */
Survey survey_take(const Outline *outline);

static inline bool holds_block(const Box *box, uint32_t block)
{
    return block >= box->first_block && block < box->end_block;
}

static inline float block_size(const Block *block)
{
    return (float)(block->end - block->start);
}

static inline bool block_is_links(const Block *block)
{
    return !block->code && (float)block->linked > 0.75F * block_size(block);
}

static inline bool block_is_linked_heading(const Block *block)
{
    return block->heading && block->leads_on && block_is_links(block);
}

static inline bool block_is_aside(const Block *block)
{
    return (float)block->aside > 0.6F * block_size(block);
}

/* How much of it counts as running text. */
float block_prose(const Outline *outline, const Block *block);
