#pragma once

#include <glib.h>

/* ICU's name for what a browser takes the label to mean; NULL for one that browsers ignore. */
const char *charset_of_label(const char *label, size_t length);
