#include "common/base/utf8.h"
#include "common/extract/build.h"
#include "common/extract/kind.h"
#include "common/extract/link-list.h"
#include "common/html/spacing.h"

enum { TITLE_SIZE = 120 };

/* Lines end with \n alone, at most one in a row is empty, and other controls are spaces. */
static GString *tidy_lines(const char *text, size_t length)
{
    GString *out = g_string_sized_new(length);
    size_t solid = 0;
    int newlines = 0;

    for (const char *at = text; at < text + length; at++) {
        if (*at == '\n' || *at == '\f' || (*at == '\r' && at[1] != '\n')) {
            newlines += solid > 0 && newlines < 2;
            g_string_append_len(g_string_truncate(out, solid), "\n\n", newlines);
        } else if ((guchar)*at > ' ') {
            solid = g_string_append_c(out, *at)->len;
            newlines = 0;
        } else {
            g_string_append_c(out, *at == '\t' ? '\t' : ' ');
        }
    }
    return out;
}

static char *first_line(const char *text)
{
    Tokenizer tokenizer = { text, strlen(text) };
    Token token;

    if (!tokenizer_next(&tokenizer, &token))
        return g_strdup("");

    g_autofree char *line = utf8_clip(text + token.start, TITLE_SIZE);

    return one_line(g_strdelimit(line, "\n", '\0'), TITLE_SIZE);
}

static void list_written_urls(Page *page)
{
    g_autoptr(GStringChunk) references = g_string_chunk_new(4096);
    g_auto(LinkList) list = link_list_start(&page->links, NULL);
    size_t length;

    for (const char *at = page->text; (at = strstr(at, "http")); at += length) {
        length = 4;
        if (!g_str_has_prefix(at, "http://") && !g_str_has_prefix(at, "https://"))
            continue;
        length = strcspn(at, " \t\n<>\"[]");

        /* The sentence's punctuation is no part of it. */
        const char *closers = memchr(at, '(', length) ? ".,;:!?'" : ".,;:!?')";

        while (strchr(closers, at[length - 1]))
            length--;

        Link *link =
            link_list_get(&list, g_string_chunk_insert_len(references, at, (gssize)length));

        if (link && !link->anchor) {
            link->anchor = g_strdup("");
            link->offset = at - page->text;
        }
    }
}

void page_read_plain(Page *page, const char *text, size_t length)
{
    PageFacts *facts = &page->facts;
    GString *tidy = tidy_lines(text, length);

    if (!*facts->title)
        page_set(&facts->title, first_line(tidy->str));

    g_autoptr(WordCounter) counter = page_take_text(page, tidy, NULL);

    page_take_words(page, counter);
    list_written_urls(page);
    facts->kind = page_kind_of(
        &(PageSigns){ facts->url, facts->title, "", page->text, page->text, "", page->text });
}
