/* Writing an outline's text, block by block. */
#include "common/extract/outline/builder.h"
#include "common/html/spacing.h"

void builder_end_block(Builder *b)
{
    GString *text = b->outline->text;

    if (text->len == b->block.start)
        return;
    trim_end(text, b->block.start);
    b->gap = false;
    b->block.end = text->len;
    b->block.linked = MIN(b->block.linked, b->block.end - b->block.start);
    g_array_append_val(b->outline->blocks, b->block);
    g_string_append_c(text, '\n');
    b->block = (Block){ .start = text->len };
}

/* Two breaks in a row are how older pages end a paragraph. */
void builder_break_line(Builder *b)
{
    GString *text = b->outline->text;

    if (text->len == b->block.start)
        return;
    if (b->scope->preformatted) {
        g_string_append_c(text, '\n');
    } else if (text->str[text->len - 1] == '\n') {
        builder_end_block(b);
    } else {
        trim_end(text, b->block.start);
        g_string_append_c(text, '\n');
    }
}

static void append_preformatted(Builder *b, const char *at, size_t length)
{
    GString *out = b->outline->text;
    const char *end = at + length;

    while (out->len == b->block.start && at < end && g_ascii_isspace(*at))
        at++;

    size_t used = out->len;
    char *to = g_string_set_size(out, used + (end - at))->str + used;

    for (; at < end; at++)
        if (*at != '\r')
            *to++ = *at;
        else if (at + 1 == end || at[1] != '\n')
            *to++ = '\n';
    out->str[out->len = to - out->str] = '\0';
}

static bool starts_a_word(const char *text)
{
    return g_unichar_isalnum(g_utf8_get_char(text));
}

/* Scripts that put no spaces between words need none here. */
static void leave_gap(Builder *b, const char *text)
{
    GString *out = b->outline->text;

    if (out->len > b->block.start && starts_a_word(g_utf8_prev_char(out->str + out->len)) &&
        starts_a_word(text) && !g_unichar_iswide(g_utf8_get_char(text)))
        g_string_append_c(out, ' ');
    b->gap = false;
}

/* It starts past any white space, which the block's end may yet trim. */
static void extend_anchor(const Outline *outline, Anchor *anchor, size_t start)
{
    const GString *text = outline->text;

    while (anchor->block == NO_BLOCK && start < text->len && (guchar)text->str[start] <= ' ')
        start++;
    if (anchor->block == NO_BLOCK && start < text->len) {
        anchor->block = outline->blocks->len;
        anchor->start = start;
    }
    anchor->end = text->len;
}

void builder_write(Builder *b, const char *text, size_t length)
{
    const ElementScope *scope = b->scope;
    GString *out = b->outline->text;

    if (G_UNLIKELY(b->gap) && length > 0)
        leave_gap(b, text);

    size_t start = out->len;

    if (scope->preformatted)
        append_preformatted(b, text, length);
    else
        append_collapsed(out, text, length);

    size_t added = out->len - start;

    if (added == 0)
        return;
    b->block.box = scope->box;
    b->block.heading = scope->heading;
    b->block.code = scope->preformatted | scope->listing;
    b->block.framing = scope->framing;
    b->block.hidden = scope->hidden;
    b->block.leads_on |= scope->leads_on;
    b->block.linked += scope->linked ? added : 0;
    b->block.aside += scope->aside || scope->comment ? added : 0;
    b->block.comment += scope->comment && !scope->aside ? added : 0;

    Anchor *anchor = builder_anchor(b);

    if (anchor)
        extend_anchor(b->outline, anchor, start);
}

void builder_open(Builder *b, Ending ending)
{
    const Outline *outline = b->outline;

    b->scope->ending = ending;
    *builder_opening(b) =
        (Opening){ outline->text->len, outline->blocks->len, outline->anchors->len };
}

const char *builder_element_text(const Builder *b)
{
    enum { TEXT_MAX = 200, ANCHORS_MAX = 16 };
    Opening *opening = builder_opening(b);
    const Outline *outline = b->outline;
    const GString *text = outline->text;

    if (b->scope->mathml && opening->start < text->len && text->str[opening->start] == ' ')
        opening->start++;
    if (opening->block != outline->blocks->len || opening->start >= text->len ||
        text->len - opening->start > TEXT_MAX ||
        outline->anchors->len - opening->anchors > ANCHORS_MAX)
        return NULL;

    /* The white space before it may have been trimmed since. */
    const char *start = text->str + opening->start;

    return (*start & 0xc0) == 0x80 || (guchar)*start <= ' ' ? NULL : start;
}

void builder_enclose(Builder *b, const char *before, const char *after)
{
    const Opening *opening = builder_opening(b);
    Outline *outline = b->outline;
    GString *text = g_string_insert(outline->text, opening->start, before);
    Anchor *around = builder_anchor(b);

    for (uint32_t i = opening->anchors; i < outline->anchors->len; i++) {
        g_array_index(outline->anchors, Anchor, i).start += strlen(before);
        g_array_index(outline->anchors, Anchor, i).end += strlen(before);
    }
    g_string_insert(text, (gssize)text->len - (text->str[text->len - 1] == ' '), after);
    if (around && around->block != NO_BLOCK)
        around->end = text->len;
}
