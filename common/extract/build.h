/* What the readers of the several formats share. */
#pragma once

#include "common/extract/limits.h"
#include "common/page/packed.h"
#include "common/words/words.h"

/* With empty strings, bar the URL, which may be NULL. */
Page *page_new(const char *url, size_t size);

/* Replaces *field, and takes the new string. */
void page_set(char **field, char *value);

/* Takes the text, and sets the language and a missing description. The counter that it returns
 * holds the words of the text, the lead, the title and the URL. */
WordCounter *page_take_text(Page *page, GString *text, const char *declared_language);
void page_take_words(Page *page, const WordCounter *counter);
