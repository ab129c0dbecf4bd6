/* The lines of highlighted code. */
#include "common/extract/outline/builder.h"

bool code_is_line_numbers(const char *text)
{
    return !text[strspn(text, "0123456789.: \t\n")];
}

static bool at_line_start(const Builder *b)
{
    const GString *text = b->outline->text;

    return text->len == b->block.start || text->str[text->len - 1] == '\n';
}

void code_end_line(Builder *b)
{
    if (!at_line_start(b))
        g_string_append_c(b->outline->text, '\n');
}

void code_end_gutter(Builder *b)
{
    const Opening *opening = builder_opening(b);
    Outline *outline = b->outline;

    if (opening->block == outline->blocks->len && opening->anchors == outline->anchors->len &&
        !b->scope->anchor && opening->start <= outline->text->len &&
        code_is_line_numbers(outline->text->str + opening->start))
        g_string_truncate(outline->text, opening->start);
}

/* Within <pre>, a highlighter makes elements of lines and of their numbers. Its other classes say
 * nothing of the page: a comment is something else there. */
bool code_start_element(Builder *b, const Element *element, const char **attributes)
{
    bool is_line = is_boxed(element);

    if (is_line && (element->kind >= BOX_HEADING ||
                    (element->role == BOXED && element->kind == BOX_PARAGRAPH)))
        return false;
    if (is_line) {
        code_end_line(b);
        b->scope->ending = ENDING_LINE;
    }
    if (*attributes && !b->scope->gutter && at_line_start(b) &&
        hints_of(attributes) & HINT_GUTTER) {
        b->scope->gutter = true;
        builder_open(b, ENDING_GUTTER);
    }
    return true;
}
