#include "common/base/problem.h"

#include <libintl.h>

enum { OPEN = '\034', NEXT = '\037', CLOSE = '\035', NESTING_MAX = 8 };

typedef struct {
    const char *at;
    const char *(*translate)(const char *code);
    int depth;
} ProblemReader;

static bool uses_codes;

void problems_use_codes(void)
{
    uses_codes = true;
}

static const char *conversion_end(const char *percent)
{
    const char *letter = percent + 1 + strspn(percent + 1, "0123456789$.*#-lz");

    return letter + (g_ascii_isalpha(*letter) || *letter == '%');
}

static const char *in_users_language(const char *code)
{
    /* gettext would give a catalogue's header for "". */
    return *code ? gettext(code) : code;
}

const char *message_format(const char *code)
{
    if (!uses_codes)
        return in_users_language(code);
    if (!strchr(code, '%'))
        return code;

    g_autoptr(GString) format = g_string_prepend_c(g_string_new(code), OPEN);

    g_string_replace(format, "%", "%%", 0);
    for (const char *at = code; (at = strchr(at, '%')); at = conversion_end(at))
        if (at[1] != '%')
            g_string_append_len(g_string_append_c(format, NEXT), at, conversion_end(at) - at);
    return g_intern_string(g_string_append_c(format, CLOSE)->str);
}

/* parts[0] is the code. Each value is used once at most, so no problem grows beyond its bounds. */
static void append_sentence(GString *out, GPtrArray *parts, const ProblemReader *reader)
{
    const char *format = reader->translate(parts->pdata[0]);
    unsigned next = 1;

    for (const char *percent; (percent = strchr(format, '%')); format = conversion_end(percent)) {
        g_string_append_len(out, format, percent - format + (percent[1] == '%'));
        if (percent[1] == '%')
            continue;

        unsigned i = percent[1] && percent[2] == '$' ? (unsigned)(percent[1] - '0') : next++;
        g_autofree char *value = i && i < parts->len ? g_steal_pointer(&parts->pdata[i]) : NULL;
        /* What follows a colon at the end is a cause, and so may be a code. */
        bool is_cause = g_str_has_suffix(out->str, ": ") && !*conversion_end(percent);

        if (value)
            g_string_append(out, is_cause ? reader->translate(value) : value);
    }
    g_string_append(out, format);
}

/* Up to the end of a code, a value or the whole. One that was cut short keeps what it has. */
static char *read_part(ProblemReader *reader)
{
    GString *out = g_string_new(NULL);

    while (*reader->at && !(reader->depth && (*reader->at == NEXT || *reader->at == CLOSE))) {
        if (*reader->at != OPEN || reader->depth == NESTING_MAX) {
            g_string_append_c(out, *reader->at++);
            continue;
        }

        g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

        reader->depth++;
        do {
            reader->at++;
            g_ptr_array_add(parts, read_part(reader));
        } while (*reader->at == NEXT);
        reader->at += *reader->at == CLOSE;
        reader->depth--;
        append_sentence(out, parts, reader);
    }
    return g_string_free(out, FALSE);
}

char *problem_sentence(const char *problem, const char *(*translate)(const char *code))
{
    return strchr(problem, OPEN) ? read_part(&(ProblemReader){ problem, translate })
                                 : g_strdup(translate(problem));
}

static const char *in_english(const char *code)
{
    return code;
}

char *problem_in_english(const char *problem)
{
    return problem_sentence(problem, in_english);
}

char *problem_adopt(const char *problem)
{
    return uses_codes ? g_strdup(problem) : problem_sentence(problem, in_users_language);
}
