#include "webd/views/form.h"

#include "common/library/note.h"

#define REMEMBERED "was_%s"
#define STORED "stored_%s"

void form_remember(Request *request, const char *name, const char *value)
{
    if (g_str_equal(request->method, "POST"))
        request_add_field(request, say(STORED, name), value, strlen(value));
    else
        html(request->out, "<input type=hidden name='" REMEMBERED "' value='%s'>", name, value);
}

void form_remember_checkbox(Request *request, const char *name, bool checked)
{
    form_remember(request, name, checked ? "on" : "");
}

/* The name of the field that holds what was first shown. */
static const char *memory_of(const Request *request, const char *name)
{
    return say(field(request, say(REMEMBERED, name)) ? REMEMBERED : STORED, name);
}

GPtrArray *form_remembered(const Request *request, const char *name)
{
    const char *hidden = memory_of(request, name);
    GPtrArray *values = g_ptr_array_new();

    FOR_EACH_FIELD(pair, request)
        if (g_str_equal(pair->name, hidden))
            g_ptr_array_add(values, pair->value);
    return values;
}

static const char *with_line_ends(const char *text, const char *end)
{
    GString *out = g_string_new(NULL);

    for (const char *at = text; at && *at; at++) {
        if (*at != '\r' && *at != '\n')
            g_string_append_c(out, *at);
        else if (*at != '\r' || at[1] != '\n')
            g_string_append(out, end);
    }
    return held(g_string_free(out, FALSE));
}

const char *form_line(const char *text)
{
    return with_line_ends(text, "");
}

const char *form_text(const char *text)
{
    return with_line_ends(text, "\n");
}

bool form_line_changed(const Request *request, const char *name)
{
    return field(request, name) &&
           !g_str_equal(form_line(field(request, name)),
                        form_line(field(request, memory_of(request, name))));
}

bool form_text_changed(const Request *request, const char *name)
{
    return field(request, name) &&
           !g_str_equal(form_text(field(request, name)),
                        form_text(field(request, memory_of(request, name))));
}

char *form_note(const Request *request, const char *stored, GError **error)
{
    if (!form_text_changed(request, "note"))
        return g_strdup(stored);

    const char *shown = form_text(field(request, memory_of(request, "note")));
    const char *newer = form_text(stored);
    g_autofree char *note = g_strdup(form_text(field(request, "note")));

    if (g_str_equal(newer, shown))
        return g_steal_pointer(&note);
    if (g_str_has_prefix(newer, say("%s\n", shown)))
        newer += strlen(shown);
    return note_add_or_fail(&note, newer + strspn(newer, "\n"), error) ? g_steal_pointer(&note)
                                                                       : NULL;
}

bool form_checkbox_changed(const Request *request, const char *name)
{
    return !field(request, name) != !*field(request, memory_of(request, name));
}
