#include "common/extract/article/pdf-lines.h"

#include "common/base/key.h"
#include "common/html/sax.h"

enum { SIZE_MAX_PIXELS = 255, PLACE_MAX = 100000, REPEATS_MIN = 3 };

typedef struct {
    PdfText *text;
    GArray *fonts; /* each as a PdfRun */
    unsigned page;
    PdfRun run; /* the open one */
    bool in_run;
    GString *words;
    size_t longest; /* of the last line's runs */
    size_t bytes_by_size[SIZE_MAX_PIXELS + 1];
} PdfReader;

static int number_of(const char **attributes, const char *name, int most)
{
    const char *value = html_attribute(attributes, name);

    return value ? (int)CLAMP(g_ascii_strtoll(value, NULL, 10), 0, most) : 0;
}

static bool names(const char *family, const char *const *parts)
{
    for (; family && *parts; parts++)
        if (strstr(family, *parts))
            return true;
    return false;
}

/* Only a font's name tells its style. Those in capitals are TeX's. */
static void add_font(PdfReader *r, const char **attributes)
{
    static const char *const fixed[] = { "Mono",       "MonL", "Courier", "Consol", "Menlo",
                                         "Typewriter", "CMTT", "SFTT",    NULL };
    static const char *const bold[] = { "Bold", "-Medi", "CMBX", "SFBX", NULL };
    static const char *const italic[] = { "Ital", "CMTI", "CMMI", "SFTI", NULL };
    const char *family = html_attribute(attributes, "family");
    PdfRun font = { .size = number_of(attributes, "size", SIZE_MAX_PIXELS),
                    .bold = names(family, bold),
                    .italic = names(family, italic),
                    .fixed = names(family, fixed) };

    g_array_append_val(r->fonts, font);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    PdfReader *r = data;
    unsigned font = number_of(attributes, "font", INT_MAX);

    r->page += same_name(name, "page");
    r->run.bold |= same_name(name, "b");
    r->run.italic |= same_name(name, "i");
    if (same_name(name, "fontspec"))
        add_font(r, attributes);
    if (!same_name(name, "text") || font >= r->fonts->len)
        return;
    r->in_run = true;
    r->run = g_array_index(r->fonts, PdfRun, font);
    r->run.left = number_of(attributes, "left", PLACE_MAX);
    r->run.right = r->run.left + number_of(attributes, "width", PLACE_MAX);
    r->run.top = number_of(attributes, "top", PLACE_MAX);
    r->run.bottom = r->run.top + number_of(attributes, "height", PLACE_MAX);
    g_string_truncate(r->words, 0);
}

static void on_text(void *data, const char *text, size_t length)
{
    PdfReader *r = data;

    if (r->in_run)
        g_string_append_len(r->words, text, (gssize)length);
}

/* An index stands a little above or below its line, and may go back under the one before it. */
static bool continues(const PdfLine *line, const PdfRun *run, unsigned page)
{
    const PdfRun *whole = &line->whole;
    int size = MAX(whole->size, run->size);

    return line->page == page && run->left > whole->right - 2 * size &&
           abs(run->top + run->bottom - whole->top - whole->bottom) < size * 3 / 2;
}

static void add_to_line(PdfReader *r, PdfLine *line, const PdfRun *run)
{
    PdfRun was = line->whole;

    if (r->words->len > r->longest) {
        line->whole = *run;
        r->longest = r->words->len;
    }
    line->whole.left = was.left;
    line->whole.right = MAX(was.right, run->right);
    line->whole.bold = was.bold && run->bold;
    line->whole.fixed = was.fixed && run->fixed;
    line->end_run++;
}

/* Such as the one character for "fi", which nobody types. */
static void spell_out_ligatures(GString *words)
{
    enum { FIRST = 0xfb00 };
    static const char *const letters[] = { "ff", "fi", "fl", "ffi", "ffl", "st", "st" };
    g_autofree char *printed = g_strdup(words->str);

    g_string_truncate(words, 0);
    for (const char *at = printed; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (character - FIRST < G_N_ELEMENTS(letters))
            g_string_append(words, letters[character - FIRST]);
        else
            g_string_append_unichar(words, character);
    }
}

static void on_end(void *data, const char *name)
{
    PdfReader *r = data;
    PdfText *text = r->text;

    if (!same_name(name, "text") || !r->in_run)
        return;
    r->in_run = false;
    if (!r->words->str[strspn(r->words->str, " ")])
        return;
    spell_out_ligatures(r->words);
    r->run.text = g_string_chunk_insert(text->strings, r->words->str);
    r->bytes_by_size[r->run.size] += r->run.fixed ? 0 : r->words->len;
    if (text->lines->len == 0 ||
        !continues(PDF_LINE(text, text->lines->len - 1), &r->run, r->page)) {
        PdfLine line = { text->runs->len, text->runs->len, r->page, r->run };

        g_array_append_val(text->lines, line);
        r->longest = 0;
    }
    add_to_line(r, PDF_LINE(text, text->lines->len - 1), &r->run);
    g_array_append_val(text->runs, r->run);
}

/* A line's place and its words without numbers. */
static char *margin_key(const PdfText *text, const PdfLine *line)
{
    GString *key = g_string_new(NULL);

    for (uint32_t i = line->first_run; i < line->end_run; i++)
        for (const char *at = PDF_RUN(text, i)->text; *at; at++)
            if (!g_ascii_isdigit(*at) && *at != ' ')
                g_string_append_c(key, *at);
    if (key->len > 0)
        g_string_append_printf(key, " %d", line->whole.top);
    return g_string_free(key, FALSE);
}

/* The key of each page's first, last and highest line, and NULL for the others. A browser prints a
 * page's head after its body. */
static GPtrArray *margin_keys(const PdfText *text)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);

    for (uint32_t first = 0, end = 0; first < text->lines->len; first = end) {
        const PdfLine *highest = PDF_LINE(text, first);

        for (; end < text->lines->len && PDF_LINE(text, end)->page == highest->page; end++)
            if (PDF_LINE(text, end)->whole.top < highest->whole.top)
                highest = PDF_LINE(text, end);
        for (uint32_t i = first; i < end; i++) {
            const PdfLine *line = PDF_LINE(text, i);

            g_ptr_array_add(keys, i == first || i + 1 == end || line == highest
                                      ? margin_key(text, line)
                                      : NULL);
        }
    }
    return keys;
}

static void drop_margins(PdfText *text)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(text_hash, g_str_equal);
    g_autoptr(GPtrArray) keys = margin_keys(text);
    uint32_t kept = 0;

    for (uint32_t i = 0; i < text->lines->len; i++) {
        char *key = keys->pdata[i];

        if (key)
            g_hash_table_insert(
                counts, key,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
    }
    for (uint32_t i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];

        if (!key || (*key && GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) < REPEATS_MIN))
            *PDF_LINE(text, kept++) = *PDF_LINE(text, i);
    }
    g_array_set_size(text->lines, kept);
}

PdfText pdf_text_read(const char *xml, size_t length)
{
    static const HtmlHandler handler = { on_start, on_end, on_text, .xml = true };
    PdfText text = { g_array_new(FALSE, FALSE, sizeof(PdfRun)),
                     g_array_new(FALSE, FALSE, sizeof(PdfLine)), 0, g_string_chunk_new(4096) };
    g_autoptr(GArray) fonts = g_array_new(FALSE, FALSE, sizeof(PdfRun));
    g_autoptr(GString) words = g_string_new(NULL);
    PdfReader reader = { &text, fonts, .words = words };

    if (!html_parse(xml, length, &handler, &reader, NULL))
        g_array_set_size(text.lines, 0);
    drop_margins(&text);
    for (int size = 0; size <= SIZE_MAX_PIXELS; size++)
        if (reader.bytes_by_size[size] > reader.bytes_by_size[text.body_size])
            text.body_size = size;
    return text;
}

void pdf_text_clear(PdfText *text)
{
    g_array_unref(text->runs);
    g_array_unref(text->lines);
    g_string_chunk_free(text->strings);
}
