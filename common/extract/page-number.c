#include "common/extract/page-number.h"

#include "common/base/span.h"
#include "common/url/url.h"

enum { DIGITS_MAX = 4, EXTENSION_MAX = 6 };

static const char *const page_words[] = {
    "page",       "paged",       "pg",    "pagenum", "pageno", "page_no", "page_num",
    "pagenumber", "page_number", "seite", "pagina",  "strona", "sayfa",   NULL,
};

static const char *const comic_words[] = { "comic",  "comics", "webcomic", "strip",
                                           "strips", "manga",  NULL };

/* A bare number after one of these counts them. */
static const char *const series_words[] = {
    "chapter", "chapters", "chap",    "ch",       "kapitel", "chapitre", "capitulo", "section",
    "part",    "teil",     "episode", "episodes", "ep",      "issue",    "issues",   "lesson",
    "lessons", "day",      "week",    "volume",   "vol",     "post",     "posts",    "blog",
    "entry",   "node",     "item",    "id",       "p",       "articles", "archive",  "archives",
    "photo",   "photos",   "image",   "slide",    NULL,
};

static bool is_among(const char *const *words, const char *start, const char *end)
{
    for (; *words; words++)
        if (span_is((Span){ start, end }, *words))
            return true;
    return false;
}

static const char *path_of(const char *url)
{
    const char *host = strstr(url, "//");

    return host ? host + 2 + strcspn(host + 2, "/?#") : url;
}

/* Each gives the start of what ends the text from `start` to `end`, or `end` if that is absent. */
static const char *back_over(const char *start, const char *end, const char *bytes)
{
    while (end > start && strchr(bytes, end[-1]))
        end--;
    return end;
}

static const char *back_over_word(const char *start, const char *end)
{
    while (end > start && g_ascii_isalpha(end[-1]))
        end--;
    return end;
}

static const char *back_over_extension(const char *start, const char *end)
{
    const char *word = back_over_word(start, end);

    return word > start && word < end && word[-1] == '.' && end - word < EXTENSION_MAX ? word - 1
                                                                                       : end;
}

/* The end of the path's name: before the extension or the last slash. */
static const char *name_end(const char *path)
{
    return back_over_extension(path, back_over(path, path + strcspn(path, "?#"), "/"));
}

/* 0 unless it is all digits, as a page number is written. */
static unsigned number_in(const char *start, const char *end)
{
    if (start == end || end - start > DIGITS_MAX || *start == '0' ||
        back_over(start, end, "0123456789") != start)
        return 0;
    return (unsigned)g_ascii_strtoull(start, NULL, 10);
}

/* Gives the parameter with the number, or NULL. */
static const char *find_in_query(const char *query, PageNumber *found)
{
    const char *parameter = NULL;

    for (const char *at = query; (*at == '?' || *at == '&') && !found->named;) {
        const char *name = at + 1, *equals = name + strcspn(name, "=&#");
        bool named = is_among(page_words, name, equals);

        at = equals + strcspn(equals, "&#");
        if (*equals == '=' && (named || g_str_has_prefix(name, "p=")) &&
            number_in(equals + 1, at)) {
            *found = (PageNumber){ .number = number_in(equals + 1, at), .named = named };
            parameter = name;
        }
    }
    return parameter;
}

/* Gives the end of the name without the number. */
static const char *find_in_path(const char *path, const char *end, PageNumber *found)
{
    const char *digits = back_over(path, end, "0123456789");
    const char *gap = back_over(path, digits, "/-_,"), *word = back_over_word(path, gap);
    bool named = is_among(page_words, word, gap);

    /* Without an extension, "rye-2" is a blog's second post of that name. */
    if (!number_in(digits, end) || !(named || *gap == '/' || (gap < digits && *end == '.')))
        return end;
    *found = (PageNumber){ .number = number_in(digits, end), .named = named };
    return named ? back_over(path, word, "/-_,") : gap;
}

/* Of the URL up to `end`, and its query less one parameter, which may be NULL. */
static char *stem_url(const char *url, const char *end, const char *parameter)
{
    GString *stem = g_string_new_len(url, end - url);
    char separator = '?';

    for (const char *at = end + strcspn(end, "?#"); *at == '?' || *at == '&';) {
        size_t length = strcspn(++at, "&#");

        if (at != parameter && length > 0) {
            g_string_append_len(g_string_append_c(stem, separator), at, (gssize)length);
            separator = '&';
        }
        at += length;
    }
    return g_string_free(stem, FALSE);
}

static bool names_an_article(const char *stem, bool named)
{
    const char *path = path_of(stem), *end = path + strcspn(path, "?");
    const char *word = back_over_word(path, end);

    if (is_among(comic_words, word, end))
        return false;
    if (*end)
        return true;
    return end > path && strcmp(path, "/index") != 0 &&
           (named || !is_among(series_words, word, end));
}

PageNumber page_number_of(const char *url)
{
    PageNumber found = { 0 };
    const char *path = path_of(url), *end = name_end(path);
    const char *parameter = find_in_query(path + strcspn(path, "?#"), &found);

    if (!parameter)
        end = back_over_extension(path, find_in_path(path, end, &found));
    if (!found.number)
        return found;

    g_autofree char *stem = stem_url(url, end, parameter);

    found.stem = url_key(stem);
    return names_an_article(stem, found.named) ? found : (PageNumber){ 0 };
}

unsigned page_number_in_label(const char *label)
{
    const char *start = label + strspn(label, " [(");
    const char *end = back_over(start, start + strlen(start), " ])");
    const char *digits = back_over(start, end, "0123456789");

    return digits == start || is_among(page_words, start, back_over(start, digits, " "))
               ? number_in(digits, end)
               : 0;
}

Key page_stem_of(const char *url)
{
    g_autofree char *stem = stem_url(url, name_end(path_of(url)), NULL);

    return url_key(stem);
}

size_t page_prefix_length(const char *url)
{
    const char *path = path_of(url);

    return back_over_extension(path, find_in_path(path, name_end(path), &(PageNumber){ 0 })) - url;
}
