/*
 * A form that edits something holds what it first showed, in hidden fields. Only what differs from
 * that is saved, so the form undoes nothing that was changed elsewhere while it was open.
 */
#pragma once

#include "webd/request.h"

/* Writes what the field `name` shows at first. A field may have several, or with "" none. */
void form_remember(Request *request, const char *name, const char *value);
void form_remember_checkbox(Request *request, const char *name, bool checked);

/* What was remembered, as held texts. The array is empty for a post that is not from the form. */
GPtrArray *form_remembered(const Request *request, const char *name);

/* Whether the user changed an input, a textarea or a checkbox. A post that is not from the form is
 * compared with the `stored` value. */
bool form_line_changed(const Request *request, const char *name, const char *stored);
bool form_text_changed(const Request *request, const char *name, const char *stored);
bool form_checkbox_changed(const Request *request, const char *name, bool stored);

/* Held: as an input sends it, without line ends; as a textarea means it, with LF for them. */
const char *form_line(const char *text);
const char *form_text(const char *text);
