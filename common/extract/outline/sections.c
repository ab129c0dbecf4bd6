/*
 * A manual or a paper names each section after its heading, be that "Comments", "Cookies" or
 * "Related work". Such an id says nothing against the section.
 */
#include "common/extract/outline/builder.h"
#include "common/extract/survey.h"

enum { SAMPLE = 200, HEADING_MAX = 200 };

static const char *next_letter(const char *at, const char *end)
{
    while (at < end && !g_ascii_isalpha(*at))
        at++;
    return at;
}

/* Whether the id has the letters of the heading, perhaps after a prefix such as "sec-". */
static bool is_named_after_heading(const Outline *outline, const Box *box)
{
    const Block *block = BLOCK(outline, box->first_block);
    const char *at = outline->text->str + block->start, *end = outline->text->str + block->end;

    if (!box->id || !block->heading || block_size(block) > HEADING_MAX)
        return false;

    const char *id = box->id, *id_end = id + strlen(id);

    if (g_str_has_prefix(id, "sec") && strpbrk(id, "-_:") && g_ascii_strncasecmp(at, "sec", 3) != 0)
        id = strpbrk(id, "-_:");
    /* "3 Comments" counts them, where "3. Comments" is a third section. */
    if (box->hints & HINT_COMMENT && g_ascii_isdigit(*at) && at[strspn(at, "0123456789")] == ' ')
        return false;
    for (;; at++, id++) {
        at = next_letter(at, end);
        id = next_letter(id, id_end);
        if (at == end || id == id_end || g_ascii_tolower(*at) != g_ascii_tolower(*id))
            return at == end && id == id_end;
    }
}

/* It has prose or code, and no teasers, readers' comments or forms. */
static bool reads_as_text(const Outline *outline, uint32_t index)
{
    const Box *box = BOX(outline, index);
    float prose = 0, size = 0, linked = 0;
    bool has_code = false;

    for (uint32_t i = index + 1; i < MIN(box->end, index + SAMPLE); i++) {
        Hints hints = BOX(outline, i)->hints;

        if (hints & HINT_ARTICLE || (hints & (HINT_COMMENT | HINT_POST) && !(hints & HINT_NAMED)))
            return false;
    }
    for (uint32_t i = box->first_block; i < MIN(box->end_block, box->first_block + SAMPLE); i++) {
        const Block *block = BLOCK(outline, i);

        if (block->framing || block_is_linked_heading(block))
            return false;
        prose += block_prose(outline, block);
        size += block_size(block);
        linked += (float)block->linked;
        has_code |= block->code;
    }
    return prose > 0 && linked < size / 2 && (has_code || !(box->hints & HINT_CONTROLS));
}

/* The box before it within the same parent; 0 if there is none. */
static uint32_t previous_sibling(const Outline *outline, uint32_t index)
{
    uint32_t parent = BOX(outline, index)->parent, other = index - 1;

    while (other != parent && BOX(outline, other)->parent != parent)
        other = BOX(outline, other)->parent;
    return other == parent ? 0 : other;
}

static bool stands_as_section(const Outline *outline, uint32_t index)
{
    const Box *box = BOX(outline, index), *parent = BOX(outline, box->parent);
    bool named = is_named_after_heading(outline, box), foreign = box->hints & HINT_FOREIGN;

    /* Within such a section, ids are the author's labels too. */
    if (BLOCK(outline, box->first_block)->heading != BOX_HEADING && !named)
        return !foreign && is_named_after_heading(outline, parent);

    uint32_t previous = previous_sibling(outline, index);
    const Box *before = previous ? BOX(outline, previous) : NULL;
    const Box *after = box->end < parent->end ? BOX(outline, box->end) : NULL;
    bool in_a_row = (before && is_named_after_heading(outline, before)) ||
                    (after && is_named_after_heading(outline, after));
    bool in_the_text = parent->hints & HINT_SECTION ||
                       (before && (before->kind != BOX_PLAIN || before->hints & HINT_SECTION));

    return named ? in_a_row || in_the_text || !foreign : in_a_row && !foreign;
}

void outline_note_sections(Outline *outline)
{
    for (uint32_t i = 1; i < outline->boxes->len; i++)
        if (BOX(outline, i)->hints & HINT_NAMED && stands_as_section(outline, i) &&
            reads_as_text(outline, i))
            BOX(outline, i)->hints = HINT_SECTION;
}
