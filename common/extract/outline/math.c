/*
 * KaTeX, MathJax and MediaWiki give a formula several times: as MathML, as a drawing or a picture,
 * and as TeX. It is written once: from the MathML if there is any, as in (a+b)/2 or x^2.
 */
#include "common/extract/outline/builder.h"

typedef struct {
    const char *name;
    const char *before, *after;
    const char *separators[2]; /* before the second child, and before each later one */
    bool groups;               /* its children are operands */
} Layout;

static const Layout layouts[] = {
    { "", "", "", { "", "" } },
    { "mfrac", "", "", { "/", "" }, true },
    { "msup", "", "", { "^", "" }, true },
    { "msub", "", "", { "_", "" }, true },
    { "munder", "", "", { "_", "" }, true },
    { "msubsup", "", "", { "_", "^" }, true },
    { "munderover", "", "", { "_", "^" }, true },
    { "mroot", "", ")", { "^(1/", "" }, true },
    { "msqrt", "√(", ")", { "", "" } },
    { "mfenced", "(", ")", { ", ", ", " } },
    { "mtable", "", "", { "; ", "; " } },
    { "mtr", "", "", { " ", " " } },
    { "mspace", " ", "", { "", "" } },
    { "mtext", "", "", { "", "" } },
};

static void write_string(Builder *b, const char *text)
{
    if (*text)
        builder_write(b, text, strlen(text));
}

void formula_start(Builder *b)
{
    b->scope->formula = true;
    b->has_mathml = false;
    b->drawing = b->drawing ? g_string_truncate(b->drawing, 0) : g_string_new(NULL);
    builder_open(b, ENDING_FORMULA);
}

static void start_mathml(Builder *b, const char *name)
{
    ElementScope *scope = b->scope;
    Opening *parent = builder_opening(b) - 1;
    uint8_t layout = G_N_ELEMENTS(layouts) - 1;

    scope->mute |= g_str_has_prefix(name, "annotation") || same_name(name, "mphantom");
    if (scope->mute)
        return;
    if (scope[-1].ending == ENDING_MATHML) {
        if (parent->children > 0)
            write_string(b, layouts[parent->layout].separators[parent->children - 1]);
        parent->children = MIN(parent->children + 1, 2);
    }
    while (layout > 0 && !same_name(name, layouts[layout].name))
        layout--;
    /* One and a half is not eleven halves. */
    if (same_name(name, "mfrac") &&
        g_ascii_isalnum(b->outline->text->str[MAX(b->outline->text->len, 1) - 1]))
        write_string(b, " ");
    builder_open(b, ENDING_MATHML);
    builder_opening(b)->layout = layout;
    write_string(b, layouts[layout].before);
}

void formula_start_element(Builder *b, const char *name, const char **attributes)
{
    const char *colon = strchr(name, ':'), *alt;

    name = colon ? colon + 1 : name;
    if (b->scope->mathml) {
        start_mathml(b, name);
    } else if (same_name(name, "math")) {
        b->scope->mathml = b->has_mathml = b->gap = true;
    } else if (same_name(name, "img") && (alt = html_attribute(attributes, "alt"))) {
        formula_add_text(b, alt, strlen(alt));
    }
}

/* U+2061 to U+2064 stand for an application, a product and the like, and show nothing. */
static bool is_invisible(const char *text, size_t length)
{
    return length == 3 && memcmp(text, "\xe2\x81", 2) == 0 && (guchar)text[2] >= 0xa1 &&
           (guchar)text[2] <= 0xa4;
}

void formula_add_text(Builder *b, const char *text, size_t length)
{
    if (!b->scope->mathml) {
        g_string_append_len(b->drawing, text, (gssize)length);
        return;
    }
    if (b->scope->ending != ENDING_MATHML ||
        !same_name(layouts[builder_opening(b)->layout].name, "mtext")) {
        for (; length > 0 && g_ascii_isspace(*text); length--)
            text++;
        while (length > 0 && g_ascii_isspace(text[length - 1]))
            length--;
    }
    if (is_invisible(text, length))
        b->gap |= text[2] != '\xa2';
    else if (length > 0)
        builder_write(b, text, length);
    b->block.formula |= length > 0;
}

static void write_formula(Builder *b, const char *text, size_t length)
{
    b->gap = true;
    builder_write(b, text, length);
    b->block.formula = b->gap = true;
}

void formula_end_element(Builder *b)
{
    if (b->scope->ending == ENDING_FORMULA) {
        if (!b->has_mathml && b->drawing->len > 0)
            write_formula(b, b->drawing->str, b->drawing->len);
        g_string_truncate(b->drawing, 0);
        if (b->outline->text->len > builder_opening(b)->start)
            b->formula_end = b->outline->text->len;
        b->gap = true;
        return;
    }

    const Opening *own = builder_opening(b);

    write_string(b, layouts[own->layout].after);
    if (b->scope[-1].ending == ENDING_MATHML && layouts[own[-1].layout].groups)
        indices_group(b);
    b->gap |= layouts[own->layout].groups;
}

void formula_add_source(Builder *b, const char *text, size_t length)
{
    if (b->scope->mute)
        return;
    if (b->scope->formula)
        formula_add_text(b, text, length);
    else if (follows_a_formula(b))
        b->formula_end = 0;
    else
        write_formula(b, text, length);
}
