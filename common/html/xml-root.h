#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the first element of a body, without its prefix, has one of these names. */
bool xml_root_is(const char *body, size_t size, const char *const *names);
