/* The buttons and fields of a page. */
#include "common/extract/outline/builder.h"

void controls_add(Builder *b, ControlKind kind)
{
    Outline *outline = b->outline;
    Control control = { kind, outline->blocks->len + (outline->text->len > b->block.start),
                        b->scope->form, b->scope->foreign, b->scope->posts };

    BOX(outline, b->scope->box)->hints |= HINT_CONTROLS;
    if (!b->scope->chrome && !b->scope->hidden)
        g_array_append_val(outline->controls, control);
}

static bool is_type(const char *type, const char *name)
{
    return type && g_ascii_strcasecmp(type, name) == 0;
}

void controls_start_form(Builder *b, const char **attributes)
{
    static const char *const offers[] = { "search", "subscri", "newsletter", "/cart", "/basket" };
    const char *action = html_attribute(attributes, "action");

    b->scope->form = ++b->forms;
    b->scope->posts = is_type(html_attribute(attributes, "method"), "post");
    /* The query of a gate's action names the page that was asked for. */
    for (size_t i = 0; action && i < G_N_ELEMENTS(offers); i++)
        b->scope->chrome |=
            memmem(action, strcspn(action, "?"), offers[i], strlen(offers[i])) != NULL;
}

static ControlKind field_kind(const char *type, const char *name)
{
    static const char *const queries[] = { "q", "s", "query", "keywords", NULL };

    if (is_type(type, "search") || strcasestr(name, "search") || g_strv_contains(queries, name))
        return CONTROL_SEARCH;
    return is_type(type, "email") || strcasestr(name, "mail") ? CONTROL_EMAIL : CONTROL_FIELD;
}

void controls_note_input(Builder *b, const char **attributes)
{
    const char *type = html_attribute(attributes, "type");
    const char *name = html_attribute(attributes, "name");

    b->outline->asks_password |= is_type(type, "password");
    if (is_type(type, "submit") || is_type(type, "button") || is_type(type, "image"))
        controls_add(b, CONTROL_BUTTON);
    else if (is_type(type, "checkbox") || is_type(type, "radio"))
        controls_add(b, CONTROL_CHOICE);
    else if (!is_type(type, "hidden"))
        controls_add(b, field_kind(type, name ? name : ""));
}

void controls_start_button(Builder *b, Hints hints)
{
    b->scope->button = b->unlabelled = !b->scope->mute && !(hints & (HINT_CHROME | HINT_HIDDEN));
}

void controls_note_label(Builder *b, const char *text, size_t length)
{
    for (const char *at = text; at < text + length && b->unlabelled; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at))) {
            b->unlabelled = false;
            controls_add(b, CONTROL_BUTTON);
        }
}
