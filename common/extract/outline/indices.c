/* Raised and lowered text on one line: 10^3, x_i, H2O, 1 1/2, 1st, and a footnote's mark[2]. */
#include "common/extract/outline/builder.h"

enum { MARK_MAX = 3, SUFFIX_MAX = 5 };

static bool is_digits(const char *text)
{
    return !text[strspn(text, "0123456789")];
}

/* What comes before the element's text on its line; a space if nothing does. */
static char byte_before(const Builder *b, const char *text)
{
    return text > b->outline->text->str && (guchar)text[-1] > ' ' ? text[-1] : ' ';
}

static bool is_sign(gunichar c)
{
    return c == '-' || c == '+' || c == 0x2212 || c == 0x2013;
}

void indices_group(Builder *b)
{
    const char *text = builder_element_text(b);

    if (!text || !*g_utf8_next_char(text) ||
        (*text == '(' && strchr(text, ')') && !strchr(text, ')')[1]))
        return;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (!g_unichar_isalnum(c) && !g_unichar_ismark(c) && c != '.' && c != ',' &&
            !(at == text && is_sign(c)) && !(c == ' ' && !at[1])) {
            builder_enclose(b, "(", ")");
            return;
        }
    }
}

void indices_start_superscript(Builder *b)
{
    /* The whole of a link within the page is a footnote's mark. */
    if (b->scope[-1].ending != ENDING_NOTE_LINK ||
        builder_opening(b)[-1].start != b->outline->text->len)
        builder_open(b, ENDING_SUPERSCRIPT);
}

void indices_start_subscript(Builder *b)
{
    GString *text = b->outline->text;
    const char *between = text->str + MIN(b->caret_end, text->len);

    if (!b->caret_end || (strcmp(between, "/") != 0 && strcmp(between, "⁄") != 0)) {
        builder_open(b, ENDING_SUBSCRIPT);
    } else if (text->str[b->caret] == '^') {
        /* What was taken for a power is a fraction's numerator. */
        text->str[b->caret] = ' ';
    }
}

/* As in 1st, XIXe, Mme and no. */
static bool ends_a_word(const char *text, char before)
{
    static const char *const suffixes[] = {
        "st", "nd",  "rd", "th",  "e", "er", "re", "ère", "ème",
        "es", "ers", "me", "lle", "o", "os", "ª",  "º",   NULL
    };

    /* "2^e" and "x^o" are rare beside these. */
    return (g_ascii_isalnum(before) || before & 0x80) && strlen(text) <= SUFFIX_MAX &&
           g_strv_contains(suffixes, text);
}

static bool is_operand(const char *text)
{
    gunichar first = g_utf8_get_char(text);

    return g_unichar_isalnum(first) || is_sign(first) || first == '(';
}

static void end_superscript(Builder *b, const char *text)
{
    char before = byte_before(b, text);

    if (ends_a_word(text, before) || !is_operand(text))
        return;
    if (before != ' ') {
        indices_group(b);
        builder_enclose(b, "^", "");
    }
    b->caret = builder_opening(b)->start;
    b->caret_end = b->outline->text->len;
    b->gap = true;
}

static void end_subscript(Builder *b, const char *text)
{
    char before = byte_before(b, text);

    if (before == ' ' || !is_operand(text))
        return;
    /* A chemical formula is one word, as people search for it. */
    if (is_digits(text) && !g_ascii_isdigit(before)) {
        b->gap = g_ascii_islower(before) && g_ascii_islower(byte_before(b, text - 1));
        return;
    }
    indices_group(b);
    builder_enclose(b, "_", "");
    b->gap = true;
}

void indices_end(Builder *b)
{
    const char *text = builder_element_text(b);

    if (!text)
        return;
    if (b->scope->ending == ENDING_SUPERSCRIPT)
        end_superscript(b, text);
    else if (b->scope->ending == ENDING_SUBSCRIPT)
        end_subscript(b, text);
    else if (strlen(text) <= MARK_MAX && is_digits(text) && !strchr(" [(#", byte_before(b, text)))
        builder_enclose(b, "[", "]");
}
