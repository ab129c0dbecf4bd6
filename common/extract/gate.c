#include "common/extract/gate.h"

#include "common/extract/survey.h"

/* In characters. */
enum { A_LINE = 50, A_NOTICE = 600, A_SHORT_TEXT = 1500, A_CONSENT_TEXT = 3500, A_CONTRACT = 6000 };
enum { FEW_LINKS = 20, BLOCKS_BESIDE = 3 };

typedef struct {
    size_t own;            /* characters outside dialogs and headings */
    size_t foreign;        /* within dialogs, be they kept or not */
    uint32_t middle, last; /* of the kept blocks */
    bool has_code;
} Extent;

typedef struct {
    unsigned of[CONTROL_KINDS];
    bool posts; /* a button among them posts its form */
} Counts;

/* The block that holds the middle of the text; NO_BLOCK if nothing is kept. */
static uint32_t middle_block(const Outline *outline, const bool *kept)
{
    float size = 0, before = 0;

    for (uint32_t i = 0; i < outline->blocks->len; i++)
        size += kept[i] ? block_size(BLOCK(outline, i)) : 0;
    for (uint32_t i = 0; i < outline->blocks->len; i++)
        if (kept[i] && (before += block_size(BLOCK(outline, i))) >= size / 2)
            return i;
    return NO_BLOCK;
}

static Extent measure(const Outline *outline, const MainText *main_text)
{
    const bool *kept = main_text->kept;
    Extent extent = { .middle = middle_block(outline, kept) };

    for (uint32_t i = 0; i < outline->blocks->len; i++) {
        const Block *block = BLOCK(outline, i);

        if (block->hidden || !(kept[i] || block->foreign || main_text->in_dialog[i]))
            continue;

        size_t length = g_utf8_strlen(outline->text->str + block->start, block->end - block->start);

        if (block->foreign || main_text->in_dialog[i])
            extent.foreign += length;
        else if (!block->heading)
            extent.own += length;
        if (kept[i]) {
            extent.last = i;
            extent.has_code |= block->code;
        }
    }
    return extent;
}

static bool is_marked_as_article(const Outline *outline)
{
    for (uint32_t i = 1; i < outline->boxes->len; i++)
        if (BOX(outline, i)->hints & (HINT_ARTICLE | HINT_TEXT))
            return true;
    return outline->is_dated || outline->is_thread;
}

/* A search, a comment or a newsletter is an offer beside the text. So is any one field, unless it
 * is posted and the page has nothing else. */
static bool is_an_offer(const Counts *form, bool bare)
{
    bool demands = bare && form->posts;

    if (form->of[CONTROL_SEARCH] || form->of[CONTROL_MESSAGE])
        return true;
    if (form->of[CONTROL_EMAIL])
        return !demands || !form->of[CONTROL_CHOICE];
    return form->of[CONTROL_FIELD] == 1 && !form->of[CONTROL_CHOICE] && !demands;
}

/* Adds up the controls that bear on the text, form by form. */
static void count_controls(const Outline *outline, const MainText *main_text, const Extent *extent,
                           bool bare, Counts *in_forms, Counts *loose)
{
    const Control *control = (const Control *)outline->controls->data;
    bool only_dialog = extent->own < A_LINE;

    for (uint32_t i = 0; i < outline->controls->len;) {
        uint32_t form = control[i].form;
        Counts all = { .posts = control[i].posts }, near = { 0 }, *sum = form ? in_forms : loose;

        for (; i < outline->controls->len && control[i].form == form; i++) {
            uint32_t before = MIN(control[i].block, outline->blocks->len);
            bool in_dialog = control[i].foreign || (before > 0 && main_text->in_dialog[before - 1]);
            bool follows_text = control[i].block > extent->middle || (form && bare);
            bool is_near = bare || control[i].block <= extent->last + 1 + BLOCKS_BESIDE;

            all.of[control[i].kind]++;
            near.of[control[i].kind] += in_dialog ? only_dialog : follows_text && is_near;
        }
        if (is_an_offer(&all, bare))
            continue;
        for (int kind = 0; kind < CONTROL_KINDS; kind++)
            sum->of[kind] += near.of[kind];
        sum->posts |= all.posts && near.of[CONTROL_BUTTON];
    }
}

static bool has_a_button(const Outline *outline)
{
    for (uint32_t i = 0; i < outline->controls->len; i++)
        if (g_array_index(outline->controls, Control, i).kind == CONTROL_BUTTON)
            return true;
    return false;
}

/* The word is much the same in every language. */
static bool names_cookies(const Outline *outline)
{
    return strcasestr(outline->text->str, "cookie") != NULL;
}

Asking page_asking(const Outline *outline, const MainText *main_text)
{
    if (!has_a_button(outline))
        return ASKS_NOTHING;

    Extent extent = measure(outline, main_text);
    size_t length = extent.own < A_LINE ? extent.own + extent.foreign : extent.own;
    bool few_links = outline->anchors->len <= FEW_LINKS, article = is_marked_as_article(outline);
    bool bare = few_links && !article && length <= A_NOTICE;
    Counts in_forms = { 0 }, loose = { 0 };

    if (extent.has_code || outline->blocks->len == 0 ||
        length > (few_links ? A_CONTRACT : A_SHORT_TEXT))
        return ASKS_NOTHING;
    count_controls(outline, main_text, &extent, bare, &in_forms, &loose);

    unsigned submits = in_forms.of[CONTROL_BUTTON], buttons = submits + loose.of[CONTROL_BUTTON];
    unsigned choices = in_forms.of[CONTROL_CHOICE] + loose.of[CONTROL_CHOICE];
    unsigned fields = in_forms.of[CONTROL_FIELD] + in_forms.of[CONTROL_EMAIL];
    bool decides = buttons > 1 || (buttons && choices), asks;

    /* The more the page looks like one of a site's own, the plainer the question must be. */
    if ((extent.own > A_NOTICE && (fields || (!submits && !names_cookies(outline)))) ||
        (length > A_CONSENT_TEXT && !in_forms.posts))
        asks = false;
    else if (few_links && !article)
        asks = submits || decides || (buttons && bare);
    else if (few_links)
        asks = (submits && decides) ||
               (in_forms.posts && !fields && !outline->is_dated && !outline->is_thread);
    else
        asks = in_forms.posts && !fields && !article && !main_text->is_index &&
               (decides || length <= A_NOTICE);
    if (!asks)
        return ASKS_NOTHING;
    return choices && !fields ? ASKS_AGREEMENT : ASKS_INPUT;
}

char *page_notice(const Outline *outline, const MainText *main_text)
{
    GString *notice = g_string_new(NULL);

    for (int with_dialogs = 0; with_dialogs <= 1 && notice->len < A_LINE; with_dialogs++)
        for (uint32_t i = 0; i < outline->blocks->len && notice->len < A_NOTICE; i++) {
            const Block *block = BLOCK(outline, i);
            bool kept = main_text->kept[i];

            if (!block->hidden && (with_dialogs ? block->foreign && !kept : kept))
                g_string_append_len(notice, outline->text->str + block->start,
                                    block->end + 1 - block->start);
        }
    return g_string_free(notice, FALSE);
}
