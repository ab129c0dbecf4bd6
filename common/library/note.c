#include "common/library/note.h"

#include "common/base/utf8.h"
#include "proto/document-owned.h"

/* With one space between the words of a line, and one `mark` around and between its lines. */
static char *squeeze(const char *text, char mark)
{
    GString *out = g_string_append_c(g_string_new(NULL), mark);
    size_t line_start = out->len;

    for (const char *at = text;; at++) {
        if (*at && !g_ascii_isspace(*at)) {
            if (out->len > line_start && g_ascii_isspace(at[-1]))
                g_string_append_c(out, ' ');
            g_string_append_c(out, *at);
        } else if ((!*at || *at == '\n' || *at == '\r') && out->len > line_start) {
            line_start = g_string_append_c(out, mark)->len;
        }
        if (!*at)
            return g_string_free(out, FALSE);
    }
}

static bool holds_lines(const char *whole, const char *part)
{
    g_autofree char *all_lines = squeeze(whole, '\n');
    g_autofree char *some_lines = squeeze(part, '\n');

    return strstr(all_lines, some_lines) != NULL;
}

static bool reads_alike(const char *first, const char *second)
{
    g_autofree char *a = squeeze(first, ' ');
    g_autofree char *b = squeeze(second, ' ');

    return g_str_equal(a, b);
}

/* Files differ in the kind and amount of white space, so these do not count. */
bool note_add(char **note, const char *offered)
{
    if (!is_empty(*note) &&
        (!*offered || holds_lines(*note, offered) || reads_alike(*note, offered)))
        return true;

    g_autofree char *both = is_empty(*note) || holds_lines(offered, *note)
                                ? g_strdup(offered)
                                : g_strconcat(*note, "\n\n", offered, NULL);

    if (strlen(both) > NOTE_MAX)
        return false;
    g_free(*note);
    *note = g_steal_pointer(&both);
    return true;
}

bool note_add_or_fail(char **note, const char *offered, GError **error)
{
    return note_add(note, offered) ||
           fail(error, STATUS_TOO_LARGE, _("the note does not fit beside the one that is stored"));
}
