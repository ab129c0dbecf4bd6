#include "common/text/outline.h"

#include "common/base/key.h"
#include "common/base/utf8.h"
#include "common/text/outline-builder.h"
#include "common/text/spacing.h"
#include "common/text/url.h"

typedef enum {
    INLINE,
    BOXED,
    ASIDE,
    TABLE,
    ROW,
    PREFORMATTED, /* the last of those that make a box */
    MUTE,         /* its text is not for reading */
    CODE,
    ANCHOR,
    AREA,
    FRAME,
    BREAK,
    RULE,
    IMAGE,
    INPUT,
    BUTTON,
    SELECT,
    TEXTAREA,
    TIME,
    SUPERSCRIPT,
    SUBSCRIPT,
    FORMULA,
    SCRIPT,
    TITLE,
    METADATA,
    WHOLE_PAGE /* whose classes say nothing of any one part */
} Role;

typedef struct {
    const char *names;
    Role role;
    BoxKind kind;
    Hints hints;
} Element;

static const Element elements[] = {
    { "div center tbody thead tfoot fieldset details summary header hgroup", BOXED },
    { "section", BOXED, .hints = HINT_SECTION },
    { "table", TABLE },
    { "tr", ROW },
    { "aside", ASIDE, .hints = HINT_ASIDE | HINT_CHROME },
    { "p ul ol dl blockquote caption address", BOXED, BOX_PARAGRAPH },
    { "li dt dd", BOXED, BOX_ITEM },
    { "td th", BOXED, BOX_CELL },
    { "h1", BOXED, BOX_HEADLINE },
    { "h2 h3 h4 h5 h6", BOXED, BOX_HEADING },
    { "nav footer menu figcaption legend", BOXED, .hints = HINT_ASIDE | HINT_CHROME },
    { "form", BOXED, .hints = HINT_FORM },
    { "figure", BOXED, .hints = HINT_PICTURE },
    { "noscript noframes", BOXED, .hints = HINT_HIDDEN },
    { "dialog", BOXED, .hints = HINT_FOREIGN },
    { "main", BOXED, .hints = HINT_MAIN },
    { "article", BOXED, .hints = HINT_ARTICLE },

    { "template svg datalist video audio canvas rt rp", MUTE },
    { "pre", PREFORMATTED, BOX_PARAGRAPH },
    { "code", CODE },
    { "a", ANCHOR },
    { "area", AREA },
    { "frame", FRAME },
    { "br", BREAK },
    { "hr", RULE },
    { "img", IMAGE },
    { "input", INPUT },
    { "button", BUTTON },
    { "select", SELECT },
    { "textarea", TEXTAREA },
    { "time", TIME },
    { "sup", SUPERSCRIPT },
    { "sub", SUBSCRIPT },
    { "math m:math mml:math mjx-container", FORMULA },
    { "script", SCRIPT },
    { "title", TITLE },
    { "html meta link base", METADATA },
    { "body head", WHOLE_PAGE },
};

static const Element inline_element = { "", INLINE };

static const char *const wanted_attributes[] = {
    "class",   "href",       "id",   "rel",      "role",    "style",    "itemprop",
    "hidden",  "alt",        "src",  "title",    "name",    "property", "type",
    "content", "http-equiv", "lang", "xml:lang", "colspan", "rowspan",  NULL,
};

static void *index_elements(G_GNUC_UNUSED void *unused)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        g_autofree char **names = g_strsplit(elements[i].names, " ", -1);

        for (char **name = names; *name; name++)
            g_hash_table_insert(table, *name, (void *)&elements[i]);
    }
    return table;
}

static const Element *element_named(const char *name)
{
    static const Element custom = { "", BOXED };
    static GOnce once = G_ONCE_INIT;
    const Element *element = g_hash_table_lookup(g_once(&once, index_elements, NULL), name);

    if (element)
        return element;
    return strchr(name, '-') ? &custom : &inline_element;
}

static bool is_boxed(const Element *element)
{
    return element->role >= BOXED && element->role <= PREFORMATTED;
}

static Anchor *open_anchor(const Builder *b)
{
    return b->scope->anchor ? &g_array_index(b->outline->anchors, Anchor, b->scope->anchor - 1)
                            : NULL;
}

static void end_block(Builder *b)
{
    GString *text = b->outline->text;

    if (text->len == b->block.start)
        return;
    trim_end(text, b->block.start);
    b->gap = false;
    b->block.end = text->len;
    b->block.linked = MIN(b->block.linked, b->block.end - b->block.start);
    g_array_append_val(b->outline->blocks, b->block);
    g_string_append_c(text, '\n');
    b->block = (Block){ .start = text->len };
}

/* Two breaks in a row are how older pages end a paragraph. */
static void break_line(Builder *b)
{
    GString *text = b->outline->text;

    if (text->len == b->block.start)
        return;
    if (b->scope->preformatted) {
        g_string_append_c(text, '\n');
    } else if (text->str[text->len - 1] == '\n') {
        end_block(b);
    } else {
        trim_end(text, b->block.start);
        g_string_append_c(text, '\n');
    }
}

static void append_preformatted(Builder *b, const char *text, size_t length)
{
    GString *out = b->outline->text;

    for (const char *at = text, *end = text + length; at < end; at++) {
        if (*at == '\r' && at + 1 < end && at[1] == '\n')
            continue;
        if (out->len > b->block.start || !g_ascii_isspace(*at))
            g_string_append_c(out, *at == '\r' ? '\n' : *at);
    }
}

static bool starts_a_word(const char *text)
{
    return g_unichar_isalnum(g_utf8_get_char(text));
}

/* Scripts that put no spaces between words need none here. */
static void leave_gap(Builder *b, const char *text)
{
    GString *out = b->outline->text;

    if (out->len > b->block.start && starts_a_word(g_utf8_prev_char(out->str + out->len)) &&
        starts_a_word(text) && !g_unichar_iswide(g_utf8_get_char(text)))
        g_string_append_c(out, ' ');
    b->gap = false;
}

void builder_write(Builder *b, const char *text, size_t length)
{
    const Scope *scope = b->scope;
    GString *out = b->outline->text;

    if (G_UNLIKELY(b->gap) && length > 0)
        leave_gap(b, text);

    size_t start = out->len;

    if (scope->preformatted)
        append_preformatted(b, text, length);
    else
        append_collapsed(out, text, length);

    size_t added = out->len - start;

    if (added == 0)
        return;
    b->block.box = scope->box;
    b->block.heading = scope->heading;
    b->block.code = scope->preformatted | scope->listing;
    b->block.framing = scope->framing;
    b->block.hidden = scope->hidden;
    b->block.leads_on |= scope->leads_on;
    b->block.linked += scope->linked ? added : 0;
    b->block.aside += scope->aside | scope->comment ? added : 0;
    b->block.comment += scope->comment && !scope->aside ? added : 0;

    Anchor *anchor = open_anchor(b);

    if (anchor && anchor->block == NO_BLOCK) {
        anchor->block = b->outline->blocks->len;
        anchor->start = start;
    }
    if (anchor)
        anchor->end = out->len;
}

void builder_open(Builder *b, Ending ending)
{
    const Outline *outline = b->outline;

    b->scope->ending = ending;
    *builder_opening(b) =
        (Opening){ outline->text->len, outline->blocks->len, outline->anchors->len };
}

const char *builder_element_text(const Builder *b)
{
    enum { TEXT_MAX = 200, ANCHORS_MAX = 16 };
    Opening *opening = builder_opening(b);
    const Outline *outline = b->outline;
    const GString *text = outline->text;

    if (b->scope->mathml && opening->start < text->len && text->str[opening->start] == ' ')
        opening->start++;
    if (opening->block != outline->blocks->len || opening->start >= text->len ||
        text->len - opening->start > TEXT_MAX ||
        outline->anchors->len - opening->anchors > ANCHORS_MAX)
        return NULL;

    /* The white space before it may have been trimmed since. */
    const char *start = text->str + opening->start;

    return (*start & 0xc0) == 0x80 || (guchar)*start <= ' ' ? NULL : start;
}

void builder_enclose(Builder *b, const char *before, const char *after)
{
    const Opening *opening = builder_opening(b);
    Outline *outline = b->outline;
    GString *text = g_string_insert(outline->text, opening->start, before);
    Anchor *around = open_anchor(b);

    for (uint32_t i = opening->anchors; i < outline->anchors->len; i++) {
        g_array_index(outline->anchors, Anchor, i).start += strlen(before);
        g_array_index(outline->anchors, Anchor, i).end += strlen(before);
    }
    g_string_insert(text, (gssize)text->len - (text->str[text->len - 1] == ' '), after);
    if (around && around->block != NO_BLOCK)
        around->end = text->len;
}

/* A fraction that is drawn in two rows has its signs only for screen readers. */
static bool is_sign_of_fraction(const Builder *b, const char *text, size_t length)
{
    const GString *out = b->outline->text;

    return length == 1 && (*text == '/' || *text == '+') && b->scope->hidden &&
           !b->scope[-1].mute && out->len > 0 && g_ascii_isalnum(out->str[out->len - 1]);
}

static void on_text(void *data, const char *text, size_t length)
{
    Builder *b = data;
    const Scope *scope = b->scope;

    if (G_UNLIKELY(scope->button))
        controls_note_label(b, text, length);
    if (G_UNLIKELY(scope->mute)) {
        if (scope->title)
            append_collapsed(b->outline->title, text, length);
        else if (is_sign_of_fraction(b, text, length))
            builder_write(b, *text == '+' ? " " : "/", 1);
    } else if (G_UNLIKELY(scope->formula)) {
        formula_add_text(b, text, length);
    } else {
        builder_write(b, text, length);
    }
}

static void on_script(void *data, const char *text, size_t length)
{
    Builder *b = data;

    if (b->script == SCRIPT_TEX) {
        /* MathJax leaves the source after what it has drawn. */
        if (!b->drew)
            formula_add_source(b, text, length);
        b->drew = false;
    } else if (b->script == SCRIPT_JSON_LD && (memmem(text, length, "\"articleBody\"", 13) ||
                                               memmem(text, length, "\"text\"", 6))) {
        g_ptr_array_add(b->outline->json_ld, g_strndup(text, length));
    }
}

static ScriptKind script_kind(const char *type)
{
    if (type && g_str_has_prefix(type, "math/tex"))
        return SCRIPT_TEX;
    return type && strcasestr(type, "ld+json") ? SCRIPT_JSON_LD : SCRIPT_OTHER;
}

static bool stays_on_site(const Builder *b, const char *href)
{
    const char *slashes = strstr(href, "//");

    if (!slashes)
        return !strchr(href, ':');
    return b->host && g_str_has_prefix(slashes + 2, b->host);
}

/* A manual names each section after its heading, be that "Comments" or "Cookies", and has the
 * heading link to it. */
static void note_fragment(Builder *b, const char *fragment)
{
    if (!b->scope->heading)
        return;
    b->block.leads_on = false;
    for (const Scope *scope = b->scope; scope > b->scopes && scope > b->scope - 4; scope--)
        if (BOX(b->outline, scope->box)->hints & HINT_NAMED &&
            g_strcmp0(BOX(b->outline, scope->box)->id, fragment) == 0)
            BOX(b->outline, scope->box)->hints = HINT_SECTION;
}

static bool leads_to_a_page(const char **attributes)
{
    const char *href = html_attribute(attributes, "href");

    return href && !strpbrk(href, "#?(");
}

static void start_anchor(Builder *b, const char *href, const char **attributes)
{
    Outline *outline = b->outline;
    const char *rel = html_attribute(attributes, "rel");

    if (!href || b->scope->mute)
        return;
    b->scope->linked = *href != '#' || !b->scope->heading;
    if (*href == '#') {
        note_fragment(b, href + 1);
        if (!b->scope->code)
            builder_open(b, ENDING_NOTE_LINK);
        return;
    }

    Anchor anchor = {
        .href = g_string_chunk_insert_len(outline->strings, href, (gssize)strcspn(href, "#")),
        .block = NO_BLOCK,
        .is_next = rel && strcasestr(rel, "next"),
    };

    if (rel &&
        (strcasestr(rel, "nofollow") || strcasestr(rel, "sponsored") || strcasestr(rel, "ugc")))
        anchor.flags = LINK_NOFOLLOW;
    b->scope->anchor = g_array_append_val(outline->anchors, anchor)->len;
    b->scope->leads_on = stays_on_site(b, href);
}

static void note_image(Builder *b, const char **attributes)
{
    Anchor *anchor = open_anchor(b);
    const char *alt = html_attribute(attributes, "alt");
    const Box *box = BOX(b->outline, b->scope->box);

    /* One in <noscript> is the twin of one that a script loads. */
    b->outline->images += !b->scope->mute && !(box->hints & HINT_HIDDEN);
    if (is_empty(alt))
        return;
    if (anchor && !anchor->label)
        anchor->label = g_string_chunk_insert(b->outline->strings, alt);
    if ((hints_of(attributes) | box->hints | BOX(b->outline, box->parent)->hints) & HINT_MATH)
        formula_add_source(b, alt, strlen(alt));
}

static uint32_t span_of_cell(const char **attributes, const char *name)
{
    const char *value = html_attribute(attributes, name);

    return value ? CLAMP(g_ascii_strtoull(value, NULL, 10), 1, COLUMNS_MAX) : 1;
}

/* Gives the cell's column, which counts the empty cells and those that reach down into its row. */
static uint8_t place_cell(Builder *b, const char **attributes)
{
    uint32_t rows = span_of_cell(attributes, "rowspan"),
             width = span_of_cell(attributes, "colspan");

    while (b->column < COLUMNS_MAX && b->held[b->column] > 0)
        b->column++;

    uint32_t column = b->column;

    for (; b->column < MIN(column + width, COLUMNS_MAX); b->column++)
        b->held[b->column] = rows;
    return column;
}

static void start_row(Builder *b)
{
    for (size_t i = 0; i < COLUMNS_MAX; i++)
        b->held[i] -= b->held[i] > 0;
    b->column = 0;
}

static uint32_t hash_first_class(const char **attributes)
{
    const char *classes = html_attribute(attributes, "class");

    return classes ? keyed_hash(classes, strcspn(classes, " \t\r\n")) : 0;
}

static void start_box(Builder *b, BoxKind kind, Hints hints, const char **attributes)
{
    Outline *outline = b->outline;
    Scope *scope = b->scope;

    end_block(b);
    /* These take their ids from their words. */
    if (hints & HINT_NAMED && (hints & HINT_GENERATED || kind >= BOX_ITEM))
        hints &= HINT_SECTION;

    Box box = { scope->box, .first_block = outline->blocks->len, .kind = kind, .hints = hints };

    if (hints & HINT_ID && (kind == BOX_PLAIN || hints & HINT_NAMED))
        box.id = g_string_chunk_insert(outline->strings, html_attribute(attributes, "id"));
    if (hints & HINT_POST)
        box.style = hash_first_class(attributes);
    if (kind == BOX_CELL)
        box.column = place_cell(b, attributes);
    scope->box = g_array_append_val(outline->boxes, box)->len - 1;
    scope->aside = scope->comment = false;
    scope->foreign |= hints & HINT_FOREIGN;
    if (kind >= BOX_HEADING)
        scope->heading = kind;
}

static bool is_line_numbers(const char *text)
{
    return !text[strspn(text, "0123456789.: \t\n")];
}

static void end_box(Builder *b)
{
    Outline *outline = b->outline;
    Box *box = BOX(outline, b->scope->box);

    end_block(b);
    box->end = outline->boxes->len;
    box->end_block = outline->blocks->len;
    BOX(outline, box->parent)->hints |= box->hints & HINT_CONTROLS;
    if (box->first_block == box->end_block && b->scope->box > 0)
        g_array_set_size(outline->boxes, b->scope->box);
    else if (box->hints & HINT_GUTTER &&
             is_line_numbers(outline->text->str + BLOCK(outline, box->first_block)->start))
        box->hints |= HINT_HIDDEN;
}

static bool at_line_start(const Builder *b)
{
    const GString *text = b->outline->text;

    return text->len == b->block.start || text->str[text->len - 1] == '\n';
}

static void end_line(Builder *b)
{
    if (!at_line_start(b))
        g_string_append_c(b->outline->text, '\n');
}

static void end_gutter(Builder *b)
{
    const Opening *opening = builder_opening(b);
    Outline *outline = b->outline;

    if (opening->block == outline->blocks->len && opening->anchors == outline->anchors->len &&
        !b->scope->anchor && opening->start <= outline->text->len &&
        is_line_numbers(outline->text->str + opening->start))
        g_string_truncate(outline->text, opening->start);
}

/* Within <pre>, a highlighter makes elements of lines and of their numbers. Its other classes say
 * nothing of the page: a comment is something else there. */
static bool start_within_code(Builder *b, const Element *element, const char **attributes)
{
    bool is_line = is_boxed(element);

    if (is_line && (element->kind >= BOX_HEADING ||
                    (element->role == BOXED && element->kind == BOX_PARAGRAPH)))
        return false;
    if (is_line) {
        end_line(b);
        b->scope->ending = ENDING_LINE;
    }
    if (*attributes && at_line_start(b) && hints_of(attributes) & HINT_GUTTER)
        builder_open(b, ENDING_GUTTER);
    return true;
}

static Hints hints_of_element(const Builder *b, const Element *element, const char **attributes)
{
    if (!*attributes || (b->scope->code && (!is_boxed(element) || !b->scope->listing)))
        return element->hints;

    Hints hints = hints_of(attributes);

    if (element->role == PREFORMATTED || element->role == CODE)
        return hints & (HINT_HIDDEN | HINT_GUTTER | HINT_MATH);
    /* Footnotes and warnings are set in <aside>, and are the author's text all the same. */
    if (element->role == ASIDE && hints & HINT_NOTE)
        return hints & HINT_HIDDEN;
    return hints | element->hints;
}

static void start_part(Builder *b, const Element *element, const char **attributes)
{
    Scope *scope = b->scope;

    if (scope->preformatted && start_within_code(b, element, attributes))
        return;

    Hints hints = hints_of_element(b, element, attributes);

    if (is_boxed(element) || hints & HINT_TEXT) {
        start_box(b, element->kind, hints, attributes);
        scope->framing |= element->hints & hints & HINT_ASIDE;
    } else if (hints) {
        bool marked = hints & (HINT_ASIDE | HINT_FOREIGN) && !(hints & HINT_NAMED);
        bool only_comment = (hints & (HINT_COMMENT | HINT_ASIDE)) == HINT_COMMENT;

        scope->mute |= hints & HINT_HIDDEN;
        scope->aside |= marked && !only_comment;
        scope->comment |= marked && only_comment;
    }
    scope->preformatted |= element->role == PREFORMATTED;
    scope->code |= element->role == PREFORMATTED || element->role == CODE;
    if (!hints)
        return;

    /* A link that is drawn as a button acts like one, unless it plainly leads to a page. */
    if (hints & HINT_BUTTON && element->role == ANCHOR && !leads_to_a_page(attributes))
        controls_start_button(b, hints);
    /* A dialog or a form has a footer of its own. */
    if (!b->scope[-1].foreign && !scope->form)
        scope->chrome |= hints & (HINT_CHROME | HINT_COMMENT);
    if (hints & HINT_FORM)
        scope->form = ++b->forms;
    if (hints & HINT_LISTING && is_boxed(element))
        scope->listing = scope->code = true;
    scope->hidden |= hints & HINT_HIDDEN;
    if (hints & HINT_FORMULA && !scope->mute)
        formula_start(b);
}

static void note_metadata(Builder *b, const char *name, const char **attributes)
{
    if (!b->outline->refresh)
        b->outline->refresh_is_fallback = b->scope->hidden;
    outline_note_metadata(b->outline, name, attributes);
}

/* A formula has no paragraphs, so one shows that its end tag is missing. */
static bool start_within_formula(Builder *b, const Element *element, const char *name,
                                 const char **attributes)
{
    if (element->kind != BOX_PLAIN)
        return b->scope->formula = b->scope->mathml = false;
    if (element->role == SCRIPT)
        return false;
    b->scope->mute |= element->role == MUTE || element->role == BUTTON;
    formula_start_element(b, name, attributes);
    return true;
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Builder *b = data;
    const Element *element = element_named(name);
    Scope *scope = ++b->scope;

    *scope = scope[-1];
    scope->ending = ENDING_NONE;
    if (G_UNLIKELY(scope->formula) && start_within_formula(b, element, name, attributes))
        return;
    switch (element->role) {
    case ANCHOR:
        start_anchor(b, html_attribute(attributes, "href"), attributes);
        start_part(b, element, attributes);
        break;
    case AREA:
    case FRAME:
        start_anchor(b, html_attribute(attributes, element->role == AREA ? "href" : "src"), NULL);
        break;
    case BREAK:
        break_line(b);
        break;
    case RULE:
        end_block(b);
        break;
    case IMAGE:
        note_image(b, attributes);
        break;
    case INPUT:
        controls_note_input(b, attributes);
        break;
    case BUTTON:
        controls_start_button(b, hints_of(attributes));
        scope->mute = true;
        break;
    case SELECT:
    case TEXTAREA:
        controls_add(b, element->role == SELECT ? CONTROL_CHOICE : CONTROL_MESSAGE);
        scope->mute = true;
        break;
    case TITLE:
        scope->title = !scope->mute && b->outline->title->len == 0;
        scope->mute = true;
        break;
    case MUTE:
        scope->mute = true;
        scope->button = false;
        break;
    case SCRIPT:
        b->script = script_kind(html_attribute(attributes, "type"));
        break;
    case FORMULA:
        formula_start(b);
        formula_start_element(b, name, attributes);
        break;
    case METADATA:
        note_metadata(b, name, attributes);
        break;
    case WHOLE_PAGE:
        break;
    case TIME:
        b->outline->is_dated = true;
        start_part(b, &inline_element, attributes);
        break;
    case SUPERSCRIPT:
    case SUBSCRIPT:
        b->gap = false;
        start_part(b, &inline_element, attributes);
        (element->role == SUPERSCRIPT ? indices_start_superscript : indices_start_subscript)(b);
        break;
    case TABLE:
    case ROW:
        if (element->role == TABLE)
            memset(b->held, 0, sizeof b->held);
        start_row(b);
        G_GNUC_FALLTHROUGH;
    default:
        start_part(b, element, attributes);
    }
}

static void finish_element(Builder *b)
{
    switch (b->scope->ending) {
    case ENDING_LINE:
        end_line(b);
        break;
    case ENDING_GUTTER:
        end_gutter(b);
        break;
    case ENDING_FORMULA:
    case ENDING_MATHML:
        formula_end_element(b);
        break;
    default:
        indices_end(b);
    }
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Builder *b = data;

    if (b->scope == b->scopes)
        return;
    if (b->scope->ending && !b->scope->mute)
        finish_element(b);
    if (b->scope->box != b->scope[-1].box)
        end_box(b);
    b->scope--;
}

/* Adds to what the outline has. */
static bool build(Outline *outline, const char *host, const char *html, size_t length,
                  GError **error)
{
    static const HtmlHandler handler = { on_start,          on_end,
                                         on_text,           NULL,
                                         wanted_attributes, .script = on_script };
    g_autofree Scope *scopes = g_new(Scope, HTML_DEPTH_MAX + 2);
    g_autofree Opening *openings = g_new(Opening, HTML_DEPTH_MAX + 2);
    Builder b = { outline, host, { .start = outline->text->len }, scopes, scopes, openings };

    *scopes = (Scope){ 0 };

    bool parsed = html_parse(html, length, &handler, &b, error);

    while (b.scope > scopes)
        on_end(&b, NULL);
    end_box(&b);
    if (b.drawing)
        g_string_free(b.drawing, TRUE);
    return parsed;
}

static void mark_foreign_blocks(const Outline *outline)
{
    for (uint32_t i = 0; i < outline->blocks->len; i++)
        BLOCK(outline, i)->foreign = false;
    for (uint32_t i = 1; i < outline->boxes->len; i++) {
        const Box *box = BOX(outline, i);

        if (!(box->hints & HINT_FOREIGN))
            continue;
        for (uint32_t block = box->first_block; block < box->end_block; block++)
            BLOCK(outline, block)->foreign = true;
        i = box->end - 1;
    }
}

Outline *outline_read(const char *url, const char *html, size_t length, GError **error)
{
    g_autoptr(Outline) outline = g_new0(Outline, 1);
    g_autofree char *host = url ? url_host(url) : NULL;

    outline->text = g_string_sized_new(length / 2);
    outline->title = g_string_new(NULL);
    outline->boxes = g_array_set_size(g_array_sized_new(FALSE, TRUE, sizeof(Box), 128), 1);
    outline->blocks = g_array_sized_new(FALSE, FALSE, sizeof(Block), 128);
    outline->anchors = g_array_sized_new(FALSE, FALSE, sizeof(Anchor), 128);
    outline->controls = g_array_new(FALSE, FALSE, sizeof(Control));
    outline->json_ld = g_ptr_array_new_with_free_func(g_free);
    outline->strings = g_string_chunk_new(4096);
    if (!build(outline, host, html, length, error))
        return NULL;
    outline_note_sections(outline);
    mark_foreign_blocks(outline);
    outline_note_thread(outline, url, html, length);
    if (outline->is_thread)
        mark_foreign_blocks(outline);
    return g_steal_pointer(&outline);
}

void outline_append(Outline *outline, const char *html, size_t length)
{
    build(outline, NULL, html, length, NULL);
}

void outline_free(Outline *outline)
{
    g_string_free(outline->text, TRUE);
    g_string_free(outline->title, TRUE);
    g_array_unref(outline->boxes);
    g_array_unref(outline->blocks);
    g_array_unref(outline->anchors);
    g_array_unref(outline->controls);
    g_ptr_array_unref(outline->json_ld);
    g_string_chunk_free(outline->strings);
    g_free(outline);
}
