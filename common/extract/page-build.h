/* What the readers of the several formats share. */
#pragma once

#include "common/extract/page.h"
#include "common/words/words.h"

/* With empty strings, bar the URL, which may be NULL. */
Page *page_new(const char *url, size_t size);

/* Replaces *field, and takes the new string. */
void page_set(char **field, char *value);

/* Takes the text, and settles the language and a missing description. The counter that it returns
 * holds the words of the text, the lead, the title and the URL. */
WordCounter *page_take_text(Page *page, GString *text, const char *declared_language);
void page_take_words(Page *page, const WordCounter *counter);

/* An HTML document, in valid UTF-8. `url` may be NULL for the first of several. */
typedef struct {
    const char *url;
    char *html;
    size_t length;
} HtmlPart;

/* Each fills a new page from valid UTF-8. */
bool page_read_html(Page *page, const HtmlPart *parts, size_t count, GError **error);
void page_read_plain(Page *page, const char *text, size_t length);

bool page_read_pdf(Page *page, const char *body, size_t size, GError **error);
