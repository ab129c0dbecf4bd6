#include "common/text/outline.h"

#include "common/base/utf8.h"
#include "common/text/html-sax.h"
#include "common/text/spacing.h"
#include "common/text/url.h"

typedef enum {
    INLINE,
    BOXED,
    MUTE, /* its text is not for reading */
    PREFORMATTED,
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
    { "div center table tbody thead tfoot tr fieldset details summary header hgroup section",
      BOXED },
    { "p ul ol dl blockquote caption address", BOXED, BOX_PARAGRAPH },
    { "li dt dd", BOXED, BOX_ITEM },
    { "td th", BOXED, BOX_CELL },
    { "h1", BOXED, BOX_HEADLINE },
    { "h2 h3 h4 h5 h6", BOXED, BOX_HEADING },
    { "nav aside footer menu figcaption legend", BOXED, .hints = HINT_ASIDE | HINT_CHROME },
    { "form", BOXED, .hints = HINT_FORM },
    { "figure", BOXED, .hints = HINT_PICTURE },
    { "noscript noframes", BOXED, .hints = HINT_HIDDEN },
    { "dialog", BOXED, .hints = HINT_FOREIGN },
    { "main", BOXED, .hints = HINT_MAIN },
    { "article", BOXED, .hints = HINT_ARTICLE },

    { "template svg datalist video audio canvas rt rp annotation", MUTE },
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
    { "title", TITLE },
    { "html meta link base", METADATA },
    { "body head", WHOLE_PAGE },
};

static const char *const wanted_attributes[] = {
    "class",   "href",       "id",   "rel",      "role", "style",    "itemprop",
    "hidden",  "alt",        "src",  "title",    "name", "property", "type",
    "content", "http-equiv", "lang", "xml:lang", NULL,
};

/* What holds inside an open element. */
typedef struct {
    uint32_t box;
    uint32_t anchor; /* 1 + its index; 0 outside a link */
    const char *id;  /* of the box, if its hints rest on that */
    uint32_t form;
    BoxKind heading;
    bool mute, title, preformatted, code, aside, foreign, framing, linked, leads_on;
    bool hidden, chrome;
    bool button; /* text here is a button's label */
} Scope;

typedef struct {
    Outline *outline;
    char *host;
    Block block; /* the open one */
    uint32_t forms;
    bool unlabelled; /* the last button has had no text yet */
    Scope *scope;
    Scope scopes[HTML_DEPTH_MAX + 2];
} Builder;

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
    static const Element other = { "", INLINE }, custom = { "", BOXED };
    static GOnce once = G_ONCE_INIT;
    const Element *element = g_hash_table_lookup(g_once(&once, index_elements, NULL), name);

    if (element)
        return element;
    return strchr(name, '-') ? &custom : &other;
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
    if (text->str[text->len - 1] == '\n') {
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

static void add_control(Builder *b, ControlKind kind)
{
    Outline *outline = b->outline;
    Control control = { kind, outline->blocks->len + (outline->text->len > b->block.start),
                        b->scope->form, b->scope->foreign };

    if (!b->scope->chrome && !b->scope->hidden)
        g_array_append_val(outline->controls, control);
}

static bool is_type(const char *type, const char *name)
{
    return g_ascii_strcasecmp(type, name) == 0;
}

static ControlKind field_kind(const char *type, const char *name)
{
    static const char *const queries[] = { "q", "s", "query", "keywords", NULL };

    if (is_type(type, "search") || strcasestr(name, "search") || g_strv_contains(queries, name))
        return CONTROL_SEARCH;
    return is_type(type, "email") || strcasestr(name, "mail") ? CONTROL_EMAIL : CONTROL_FIELD;
}

static void note_input(Builder *b, const char **attributes)
{
    const char *type = html_attribute(attributes, "type") ?: "";

    if (is_type(type, "password"))
        b->outline->asks_password = true;
    else if (is_type(type, "submit") || is_type(type, "button") || is_type(type, "image"))
        add_control(b, CONTROL_BUTTON);
    else if (is_type(type, "checkbox") || is_type(type, "radio"))
        add_control(b, CONTROL_CHOICE);
    else if (!is_type(type, "hidden"))
        add_control(b, field_kind(type, html_attribute(attributes, "name") ?: ""));
}

static void start_button(Builder *b, Hints hints)
{
    b->scope->button = b->unlabelled = !b->scope->mute && !(hints & (HINT_CHROME | HINT_HIDDEN));
}

static void note_label(Builder *b, const char *text, size_t length)
{
    for (size_t i = 0; i < length && b->unlabelled; i++)
        if (g_ascii_isalnum(text[i]) || ((guchar)text[i] > 0xc3 && (guchar)text[i] != 0xe2)) {
            b->unlabelled = false;
            add_control(b, CONTROL_BUTTON);
        }
}

static void on_text(void *data, const char *text, size_t length)
{
    Builder *b = data;
    const Scope *scope = b->scope;
    GString *out = b->outline->text;
    size_t start = out->len;

    if (scope->title)
        append_collapsed(b->outline->title, text, length);
    if (scope->button)
        note_label(b, text, length);
    if (scope->mute)
        return;
    if (scope->preformatted)
        append_preformatted(b, text, length);
    else
        append_collapsed(out, text, length);
    if (out->len == start)
        return;
    b->block.box = scope->box;
    b->block.heading = scope->heading;
    b->block.code = scope->preformatted;
    b->block.foreign = scope->foreign;
    b->block.framing = scope->framing;
    b->block.hidden = scope->hidden;
    b->block.leads_on |= scope->leads_on;
    b->block.linked += scope->linked ? out->len - start : 0;
    b->block.aside += scope->aside ? out->len - start : 0;

    Anchor *anchor = open_anchor(b);

    if (anchor && anchor->block == NO_BLOCK) {
        anchor->block = b->outline->blocks->len;
        anchor->start = start;
    }
    if (anchor)
        anchor->end = out->len;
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
        if (g_strcmp0(scope->id, fragment) == 0)
            BOX(b->outline, scope->box)->hints = HINT_SECTION;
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

    /* One in <noscript> is the twin of one that a script loads. */
    b->outline->images += !b->scope->mute && !(BOX(b->outline, b->scope->box)->hints & HINT_HIDDEN);
    if (anchor && !anchor->label && !is_empty(alt))
        anchor->label = g_string_chunk_insert(b->outline->strings, alt);
}

static void start_box(Builder *b, BoxKind kind, Hints hints, const char **attributes)
{
    Outline *outline = b->outline;
    Scope *scope = b->scope;

    end_block(b);
    /* These take their ids from their words. */
    if (hints & HINT_NAMED && (hints & HINT_SECTION || kind >= BOX_ITEM))
        hints &= HINT_SECTION;

    Box box = { scope->box, .first_block = outline->blocks->len, .kind = kind, .hints = hints };

    scope->box = g_array_append_val(outline->boxes, box)->len - 1;
    scope->aside = false;
    scope->foreign |= hints & HINT_FOREIGN;
    scope->id = hints & HINT_NAMED
                    ? g_string_chunk_insert(outline->strings, html_attribute(attributes, "id"))
                    : NULL;
    if (kind >= BOX_HEADING)
        scope->heading = kind;
}

static void end_box(Builder *b)
{
    Outline *outline = b->outline;
    Box *box = BOX(outline, b->scope->box);

    end_block(b);
    box->end = outline->boxes->len;
    box->end_block = outline->blocks->len;
    if (box->first_block == box->end_block && b->scope->box > 0)
        g_array_set_size(outline->boxes, b->scope->box);
}

static void start_part(Builder *b, const Element *element, const char **attributes)
{
    Scope *scope = b->scope;
    /* The classes in code are a highlighter's, to which a comment is something else. */
    Hints hints = element->hints | (scope->code ? 0 : hints_of(attributes));

    /* A link that is drawn as a button acts like one, unless it plainly leads to a page. */
    if (hints & HINT_BUTTON && element->role == ANCHOR &&
        strpbrk(html_attribute(attributes, "href") ?: "#", "#?("))
        start_button(b, hints);
    /* A dialog or a form has a footer of its own. */
    if (!scope->foreign && !scope->form)
        scope->chrome |= hints & (HINT_CHROME | HINT_COMMENT);
    if (element->hints & HINT_FORM)
        scope->form = ++b->forms;
    scope->hidden |= hints & HINT_HIDDEN;
    if (element->role == BOXED || element->role == PREFORMATTED || hints & HINT_TEXT) {
        start_box(b, element->kind, hints, attributes);
        scope->framing |= element->hints & HINT_ASIDE;
    } else {
        scope->mute |= hints & HINT_HIDDEN;
        scope->aside |= hints & (HINT_ASIDE | HINT_FOREIGN) && !(hints & HINT_NAMED);
    }
    scope->preformatted |= element->role == PREFORMATTED;
    scope->code |= element->role == PREFORMATTED || element->role == CODE;
}

static void note_metadata(Builder *b, const char *name, const char **attributes)
{
    if (!b->outline->refresh)
        b->outline->refresh_is_fallback = b->scope->hidden;
    outline_note_metadata(b->outline, name, attributes);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    Builder *b = data;
    const Element *element = element_named(name);
    Scope *scope = ++b->scope;

    *scope = scope[-1];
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
        note_input(b, attributes);
        break;
    case BUTTON:
        start_button(b, hints_of(attributes));
        scope->mute = true;
        break;
    case SELECT:
    case TEXTAREA:
        add_control(b, element->role == SELECT ? CONTROL_CHOICE : CONTROL_MESSAGE);
        scope->mute = true;
        break;
    case TIME:
        b->outline->is_dated = true;
        start_part(b, element, attributes);
        break;
    case TITLE:
        scope->title = !scope->mute && b->outline->title->len == 0;
        scope->mute = true;
        break;
    case MUTE:
        scope->mute = true;
        scope->button = false;
        break;
    case METADATA:
        note_metadata(b, name, attributes);
        break;
    case WHOLE_PAGE:
        break;
    default:
        start_part(b, element, attributes);
    }
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Builder *b = data;

    if (b->scope == b->scopes)
        return;
    if (b->scope->box != b->scope[-1].box)
        end_box(b);
    b->scope--;
}

Outline *outline_read(const char *url, const char *html, size_t length, GError **error)
{
    static const HtmlHandler handler = { on_start, on_end, on_text, NULL, wanted_attributes };
    g_autoptr(Outline) outline = g_new0(Outline, 1);
    g_autofree char *host = url ? url_host(url) : NULL;
    g_autofree Builder *b = g_new(Builder, 1);

    outline->text = g_string_sized_new(length / 2);
    outline->title = g_string_new(NULL);
    outline->boxes = g_array_set_size(g_array_sized_new(FALSE, TRUE, sizeof(Box), 128), 1);
    outline->blocks = g_array_sized_new(FALSE, FALSE, sizeof(Block), 128);
    outline->anchors = g_array_sized_new(FALSE, FALSE, sizeof(Anchor), 128);
    outline->controls = g_array_new(FALSE, FALSE, sizeof(Control));
    outline->strings = g_string_chunk_new(4096);
    b->outline = outline;
    b->host = host;
    b->block = (Block){ 0 };
    b->forms = 0;
    b->unlabelled = false;
    *(b->scope = b->scopes) = (Scope){ 0 };
    if (!html_parse(html, length, &handler, b, error))
        return NULL;
    while (b->scope > b->scopes)
        on_end(b, NULL);
    end_box(b);
    outline_note_thread(outline, url, html, length);
    return g_steal_pointer(&outline);
}

void outline_free(Outline *outline)
{
    g_string_free(outline->text, TRUE);
    g_string_free(outline->title, TRUE);
    g_array_unref(outline->boxes);
    g_array_unref(outline->blocks);
    g_array_unref(outline->anchors);
    g_array_unref(outline->controls);
    g_string_chunk_free(outline->strings);
    g_free(outline);
}
