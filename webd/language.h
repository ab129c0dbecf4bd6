/*
 * Each request has its own language, which libc's gettext cannot give without an installed
 * locale for it. So webd reads gettext's catalogues itself; they are built in.
 */
#pragma once

#include "common/base/embedded.h"
#include "common/base/error.h"

/* Each is named for its language: "de.mo". */
extern const Embedded catalogues[];

const char *catalogue_code(const Embedded *catalogue);
/* The language's name for itself. */
const char *catalogue_title(const Embedded *catalogue);

/* For this thread: the best that we have of `wanted`, which is written as Accept-Language is. */
void language_choose(const char *wanted);
const char *language_code(void);

const char *translate(const char *text) __attribute__((format_arg(1)));

/* The sentence for a problem that a daemon or a library reports; held. */
const char *translate_problem(const char *problem);

#undef _
#define _(text) translate(text)
