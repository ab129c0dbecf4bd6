/*
 * A problem is an error's message, or a stored reason or remark, before it is put into words.
 * A daemon does not know its reader's language, so it keeps and sends a code with its values,
 * and the sentence is made once, where it is shown.
 *
 * The code is the message's id in po/. With values, a problem is the string
 *
 *     \034 code \037 value \037 value \035
 *
 * and without, the code alone. A value may be a problem itself. Any other text stands for itself.
 */
#pragma once

#include "common/base/error.h"

/* From now on _() gives formats that print such problems. Call it before starting any thread. */
void problems_use_codes(void);

/* `translate` gives a code's format in some language, or else the code. */
char *problem_sentence(const char *problem, const char *(*translate)(const char *code));
char *problem_in_english(const char *problem);

/* Makes another process's problem one of ours: in a daemon it stays as it is, and elsewhere it
 * becomes a sentence in the user's language. */
char *problem_adopt(const char *problem);
