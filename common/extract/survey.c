#include "common/extract/survey.h"

enum {
    HEADLINE_MAX = 300,
    STORY_PROSE_MIN = 600,
    CAPTION_MAX = 400,
    CAPTION_BLOCKS = 3,
    FORMULA_MAX = 100,
    NOTICE_MAX = 3000
};

static bool ends_a_sentence(const Outline *outline, const Block *block)
{
    const char *end = outline->text->str + block->end;

    if ((guchar)end[-1] < 0x80)
        return strchr(".!?:;\")", end[-1]);
    return g_utf8_strchr("”“»。！？」।؟", -1, g_utf8_get_char(g_utf8_prev_char(end)));
}

float block_prose(const Outline *outline, const Block *block)
{
    enum { SENTENCE_TOLL = 10, SCRAP_TOLL = 50 };
    float plain = block_size(block) - (float)block->linked;

    if (block->code)
        return block_size(block);
    if (block->heading || block_is_links(block) || block_is_aside(block))
        return 0;

    /* The entries of a list or a table are short by nature. */
    float least = BOX(outline, block->box)->kind >= BOX_ITEM ? 0.3F * plain : 0;

    return MAX(least, plain - (ends_a_sentence(outline, block) ? SENTENCE_TOLL : SCRAP_TOLL));
}

/* With what is set apart. */
static uint32_t box_size(const Outline *outline, const Box *box)
{
    return BLOCK(outline, box->end_block - 1)->end - BLOCK(outline, box->first_block)->start;
}

static bool is_in_title(const Outline *outline, const Block *block)
{
    return memmem(outline->title->str, MIN(outline->title->len, 2 * (size_t)HEADLINE_MAX),
                  outline->text->str + block->start, block->end - block->start);
}

/* The heading that has the most in common with the title; else the first <h1>. */
static uint32_t find_headline(const Outline *outline)
{
    enum { SCORE_MIN = 7, H1_SCORE = 15 };
    uint32_t best = NO_BLOCK;
    float best_score = SCORE_MIN;

    for (uint32_t i = 0; i < outline->blocks->len; i++) {
        const Block *block = BLOCK(outline, i);

        if (!block->heading || block_size(block) > HEADLINE_MAX)
            continue;

        float score = is_in_title(outline, block) ? block_size(block) : 0;

        /* A dialog's <h1> would make a landmark of it. */
        if (block->heading == BOX_HEADLINE && !block->foreign)
            score += H1_SCORE;
        if (block->linked > 0)
            score /= 2;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static uint32_t find_story(const Outline *outline, uint32_t headline)
{
    if (headline == NO_BLOCK || outline->is_thread ||
        !is_in_title(outline, BLOCK(outline, headline)))
        return 0;

    uint32_t story = BLOCK(outline, headline)->box;
    float prose = 0;

    while (story && !(BOX(outline, story)->hints & HINT_ARTICLE))
        story = BOX(outline, story)->parent;
    for (uint32_t i = headline; story && i < BOX(outline, story)->end_block; i++)
        prose += block_prose(outline, BLOCK(outline, i));
    return prose >= STORY_PROSE_MIN ? story : 0;
}

static uint32_t find_main(const Outline *outline)
{
    for (uint32_t i = 1; i < outline->boxes->len; i++)
        if (BOX(outline, i)->hints & HINT_MAIN)
            return i;
    return 0;
}

/* Whether `test` holds for the first block of a box, or for one that only labels precede. */
static bool opens_with(const Survey *s, const Box *box,
                       bool (*test)(const Outline *, const Block *))
{
    enum { LABELS_MAX = 2, LABEL_SIZE = 60 };

    if (holds_block(box, s->headline))
        return false;
    for (uint32_t i = box->first_block; i < box->end_block && i <= box->first_block + LABELS_MAX;
         i++) {
        if (test(s->outline, BLOCK(s->outline, i)))
            return true;
        if (block_size(BLOCK(s->outline, i)) > LABEL_SIZE)
            break;
    }
    return false;
}

static bool is_linked_heading(G_GNUC_UNUSED const Outline *outline, const Block *block)
{
    return block_is_linked_heading(block);
}

/* For the dialogs that no attribute gives away. */
static bool asks_consent(const Outline *outline, const Block *block)
{
    static const char *const openings[] = {
        "We use cookies",
        "We and our partners",
        "We value your privacy",
        "This website uses cookie",
        "This site uses cookie",
        "Wir verwenden Cookies",
        "Wir nutzen Cookies",
        "Wir und unsere Partner",
        "Diese Website verwendet Cookie",
        "Diese Webseite verwendet Cookie",
        "Nous utilisons des cookies",
        "Ce site utilise des cookies",
        "Utilizamos cookies",
        "Мы используем файлы cookie",
    };
    const char *text = outline->text->str + block->start;

    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (text[0] == openings[i][0] && text[1] == openings[i][1] &&
            g_str_has_prefix(text, openings[i]))
            return true;
    return false;
}

static float tally_blocks(const Survey *s)
{
    float total = 0;

    for (uint32_t i = 0; i < s->outline->blocks->len; i++) {
        const Block *block = BLOCK(s->outline, i);
        BoxTally *tally = &s->tallies[block->box];
        float prose = block_prose(s->outline, block);

        total += prose;
        tally->all_prose += prose;
        tally->prose += prose;
        tally->worth += prose;
        tally->size += block_size(block);
        tally->code +=
            block->code || (block->formula && prose < FORMULA_MAX) ? block_size(block) : 0;
        tally->linked += block->code ? 0 : (float)block->linked;
        if (block_is_links(block))
            tally->worth -= 0.5F * block_size(block);
        else if (prose == 0 && !block->heading && !block->formula &&
                 BOX(s->outline, block->box)->kind == BOX_PLAIN)
            tally->worth -= 0.3F * block_size(block);
    }
    return total;
}

static bool is_other_story(const Survey *s, uint32_t index)
{
    const Box *box = BOX(s->outline, index);

    return box->hints & HINT_ARTICLE && s->story &&
           (box->end <= s->story || index >= BOX(s->outline, s->story)->end);
}

static bool is_caption(const Survey *s, const Box *box)
{
    return box->hints & HINT_PICTURE && box_size(s->outline, box) < CAPTION_MAX &&
           box->end_block - box->first_block <= CAPTION_BLOCKS && !holds_block(box, s->headline);
}

static bool is_consent_notice(const Survey *s, const Box *box, const BoxTally *tally)
{
    /* What is inside has been judged, so this holds for no wrapper of a notice and a text. */
    return box->kind == BOX_PLAIN && tally->prose > 0 && tally->prose == tally->all_prose &&
           box_size(s->outline, box) < NOTICE_MAX && opens_with(s, box, asks_consent);
}

/* Some sites wrap the page in a <form>, and a table of contents is a <nav> that fills <main>. */
static bool fills_the_page(const Survey *s, const Box *box)
{
    const Box *outer = BOX(s->outline, box->hints & HINT_FORM ? 0 : s->main);

    return (box->hints & HINT_FORM || (s->main && holds_block(outer, box->first_block))) &&
           !(box->hints & (HINT_FOREIGN | HINT_HIDDEN)) &&
           (float)box_size(s->outline, box) > 0.9F * (float)box_size(s->outline, outer);
}

/* Highlighters name their wrappers after what they add, such as a toolbar or a button. */
static bool wraps_code(const Survey *s, const Box *box, const BoxTally *tally)
{
    return tally->code > tally->size / 2 && !BLOCK(s->outline, box->first_block)->framing &&
           !(box->hints & (HINT_FOREIGN | HINT_HIDDEN));
}

static bool is_apart(const Survey *s, uint32_t index, float all_prose)
{
    const Box *box = BOX(s->outline, index);
    const BoxTally *tally = &s->tallies[index];

    if (is_other_story(s, index) || (tally->code == 0 && is_caption(s, box)))
        return true;
    if (wraps_code(s, box, tally))
        return false;
    if (!(box->hints & (HINT_ASIDE | HINT_FOREIGN | HINT_HIDDEN | HINT_FORM)) ||
        fills_the_page(s, box))
        return false;
    if (box->hints & HINT_TEXT || tally->has_landmark)
        return tally->all_prose < 0.2F * all_prose;
    return true;
}

static void add_to_parent(const BoxTally *tally, BoxTally *parent)
{
    parent->has_landmark |= tally->has_landmark;
    parent->all_prose += tally->all_prose;
    if (tally->apart)
        return;
    parent->size += tally->size;
    parent->linked += tally->linked;
    parent->prose += tally->prose;
    parent->code += tally->code;
    parent->worth += tally->teaser ? MIN(tally->worth, 0) : tally->worth;
    parent->declared += tally->declared;
    parent->excerpts += tally->teaser ? tally->size : tally->excerpts;
    parent->teasers += tally->teaser ? 1 : tally->teasers;
}

/* From the inside out. Until the next step, `trust` is what the box alone leaves of it. */
static void tally_boxes(const Survey *s, float all_prose)
{
    for (uint32_t i = s->outline->boxes->len - 1; i > 0; i--) {
        const Box *box = BOX(s->outline, i);
        BoxTally *tally = &s->tallies[i];
        bool notice = is_consent_notice(s, box, tally);

        tally->has_landmark |= box->hints & HINT_MAIN || holds_block(box, s->headline);
        tally->apart = notice || is_apart(s, i, all_prose);
        tally->notice = notice;
        tally->trust = 1;
        if (tally->apart)
            tally->trust =
                notice || box->hints & HINT_FOREIGN || is_other_story(s, i) ? 0.005F : 0.25F;
        tally->teaser = !tally->in_post && tally->teasers == 0 &&
                        box->end_block - box->first_block > 1 &&
                        opens_with(s, box, is_linked_heading);
        if (box->hints & HINT_TEXT && tally->declared == 0)
            tally->declared = tally->prose;
        add_to_parent(tally, &s->tallies[box->parent]);
    }
}

Survey survey_take(const Outline *outline)
{
    uint32_t headline = find_headline(outline);
    Survey s = { outline, g_new0(BoxTally, outline->boxes->len), headline, find_main(outline),
                 find_story(outline, headline) };
    Hints posts = outline->is_thread ? HINT_ANSWER | HINT_POST | HINT_COMMENT : HINT_ANSWER;

    for (uint32_t i = 1; i < outline->boxes->len; i++)
        s.tallies[i].in_post =
            BOX(outline, i)->hints & posts || s.tallies[BOX(outline, i)->parent].in_post;
    tally_boxes(&s, tally_blocks(&s));
    s.tallies[0].trust = 1;
    for (uint32_t i = 1; i < outline->boxes->len; i++) {
        const BoxTally *parent = &s.tallies[BOX(outline, i)->parent];

        s.tallies[i].trust *= parent->trust;
        s.tallies[i].notice |= parent->notice;
        s.tallies[i].in_teaser = s.tallies[i].teaser || parent->in_teaser;
    }
    return s;
}
