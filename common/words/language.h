#pragma once

#include <glib.h>

/* An ISO 639-1 code, or "". What the page declares (may be NULL) holds unless its script or its
 * commonest words plainly say otherwise, as they do where a theme's "en" was left in place. */
char *language_of(const char *declared, const char *text, size_t length);
