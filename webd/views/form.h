/*
 * A form that edits something holds what it first showed, in hidden fields. Only what differs from
 * that is saved, so the form undoes nothing that was changed elsewhere while it was open.
 */
#pragma once

#include "webd/request.h"

/* Notes what the field `name` shows at first. A field may have several values, or with "" none.
 * A view writes the note into its form. The handler of the post makes the same calls with what is
 * stored, which stands in where the post is not from the form. */
void form_remember(Request *request, const char *name, const char *value);
void form_remember_checkbox(Request *request, const char *name, bool checked);

/* What was remembered, as held texts. */
GPtrArray *form_remembered(const Request *request, const char *name);

/* Whether the user changed an input, a textarea or a checkbox. */
bool form_line_changed(const Request *request, const char *name);
bool form_text_changed(const Request *request, const char *name);
bool form_checkbox_changed(const Request *request, const char *name);

/* The text to store for the textarea `note`: what the user typed, and below it whatever the stored
 * note has gained since the form was drawn. NULL if that is too long. */
char *form_note(const Request *request, const char *stored, GError **error);

/* Held: as an input sends it, without line ends; as a textarea means it, with LF for them. */
const char *form_line(const char *text);
const char *form_text(const char *text);
