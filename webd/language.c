#include "webd/language.h"

#include "common/base/problem.h"
#include "common/base/utf8.h"
#include "webd/html.h"

/* Where a .mo file's header has the count, and the two sorted tables of (length, offset). */
enum { MO_COUNT = 8, MO_ORIGINALS = 12, MO_TRANSLATIONS = 16 };

static _Thread_local const Embedded *current;

static uint32_t number_at(const char *mo, size_t offset)
{
    uint32_t number;

    memcpy(&number, mo + offset, sizeof number);
    return number;
}

static const char *string_at(const char *mo, size_t table, size_t index)
{
    return mo + number_at(mo, number_at(mo, table) + 8 * index + 4);
}

/* Gives `text` itself where there is no translation, or no `mo`. */
static const char *catalogue_lookup(const char *mo, const char *text)
{
    for (size_t low = 0, high = mo && *text ? number_at(mo, MO_COUNT) : 0; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(text, string_at(mo, MO_ORIGINALS, middle));

        if (order == 0)
            return string_at(mo, MO_TRANSLATIONS, middle);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return text;
}

const char *catalogue_code(const Embedded *catalogue)
{
    return held(g_strndup(catalogue->name, strcspn(catalogue->name, ".")));
}

const char *catalogue_title(const Embedded *catalogue)
{
    /* TRANSLATORS: the name of your language, in that language. */
    return catalogue_lookup(catalogue->start, N_("English"));
}

static const Embedded *catalogue_of(const char *code)
{
    for (const Embedded *catalogue = catalogues; catalogue->name; catalogue++)
        if (g_str_equal(catalogue_code(catalogue), code))
            return catalogue;
    return NULL;
}

void language_choose(const char *wanted)
{
    g_auto(GStrv) ranges = g_strsplit(wanted ? wanted : "", ",", 32);
    double best = 0;

    current = NULL;
    for (char **range = ranges; *range; range++) {
        const char *quality = strstr(g_strstrip(*range), "q=");
        const char *code = held(g_ascii_strdown(*range, (gssize)strcspn(*range, "-; ")));
        double weight = quality ? g_ascii_strtod(quality + 2, NULL) : 1;

        if (weight > best && (catalogue_of(code) || g_str_equal(code, "en"))) {
            current = catalogue_of(code);
            best = weight;
        }
    }
}

const char *language_code(void)
{
    return current ? catalogue_code(current) : "en";
}

const char *translate(const char *text)
{
    return catalogue_lookup(current ? current->start : NULL, text);
}

const char *translate_problem(const char *problem)
{
    /* It may quote a whole form field. */
    return held(problem_sentence(held(utf8_clip(problem, MESSAGE_MAX)), translate));
}
