#include "common/html/tree.h"

#include <libxml/HTMLparser.h>

enum {
    KEPT_MAX = 65536,
    /* In libxml2 2.9, the table of names takes quadratic time. */
    NAMES_MAX = 10000,
    /* libxml2 searches all open elements for each stray end tag, and then words an error. */
    STRAY_COST = 100,
    STRAY_BUDGET = 30000000
};

/* Goes before the name of a generic element, so that libxml2 has no rule for it. */
#define PREFIX "x."

struct HtmlTree {
    const HtmlHandler *handler;
    void *data;
    htmlParserCtxt *parser;
    size_t kept;             /* bytes pushed since the last text */
    const char **attributes; /* of the start tag that is being pushed */
    /* As the parser has reported them. The first is a <body> around the whole document. */
    const char *open[HTML_DEPTH_MAX + 1];
    int depth;
    int64_t stray_work;
    GHashTable *names; /* the parser keeps one copy of each, so these are told by their address */
};

__attribute__((constructor)) static void start_libxml(void)
{
    xmlInitParser();
}

static const char *without_prefix(const char *name)
{
    return name[0] == PREFIX[0] && name[1] == PREFIX[1] ? name + strlen(PREFIX) : name;
}

/* The versions differ on what <html>, <head> and <body> imply, on whether <ol> and <ul> close each
 * other, and on which elements are void or hold raw text. A <noframes> holds markup, for its links.
 */
ElementKind html_element_kind(const char *name)
{
    static const struct {
        char name[12];
        ElementKind kind;
    } elements[] = {
        { "bgsound", ELEMENT_VOID },       { "keygen", ELEMENT_VOID },
        { "embed", ELEMENT_VOID },         { "source", ELEMENT_VOID },
        { "track", ELEMENT_VOID },         { "wbr", ELEMENT_VOID },
        { "html", ELEMENT_GENERIC },       { "head", ELEMENT_GENERIC },
        { "body", ELEMENT_GENERIC },       { "ol", ELEMENT_GENERIC },
        { "noframes", ELEMENT_GENERIC },   { "style", ELEMENT_UNSHOWN },
        { "iframe", ELEMENT_UNSHOWN },     { "noembed", ELEMENT_UNSHOWN },
        { "script", ELEMENT_SCRIPT },      { "xmp", ELEMENT_LITERAL },
        { "plaintext", ELEMENT_LITERAL },  { "title", ELEMENT_ESCAPABLE },
        { "textarea", ELEMENT_ESCAPABLE },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (same_name(elements[i].name, name))
            return elements[i].kind;
    return without_prefix(name) == name ? ELEMENT_ORDINARY : ELEMENT_GENERIC;
}

static void on_start(void *data, const xmlChar *name, G_GNUC_UNUSED const xmlChar **none)
{
    HtmlTree *tree = data;

    g_hash_table_add(tree->names, (void *)name);
    tree->open[tree->depth++] = (const char *)name;
    if (tree->depth > 1)
        tree->handler->start(tree->data, without_prefix((const char *)name), tree->attributes);
}

static void on_end(void *data, const xmlChar *name)
{
    HtmlTree *tree = data;

    tree->depth--;
    tree->handler->end(tree->data, without_prefix((const char *)name));
}

static inline void push(HtmlTree *tree, const char *opening, const char *name, size_t length,
                        bool self_closing)
{
    char markup[sizeof " </" PREFIX "/>" + HTML_NAME_SIZE], *at = markup;

    /* libxml2 2.9 lets go of its input when it meets text. From 2.12 it keeps every name. */
    if (tree->kept > KEPT_MAX) {
        *at++ = ' ';
        tree->kept = 0;
    }
    while (*opening)
        *at++ = *opening++;
    at = mempcpy(at, name, length);
    if (self_closing)
        *at++ = '/';
    *at++ = '>';
    tree->kept += at - markup;
    htmlParseChunk(tree->parser, markup, (int)(at - markup), false);
}

HtmlTree *html_tree_new(const HtmlHandler *handler, void *data)
{
    htmlSAXHandler events = { .startElement = on_start, .endElement = on_end };
    HtmlTree *tree = g_new0(HtmlTree, 1);

    tree->handler = handler;
    tree->data = data;
    tree->names = g_hash_table_new(NULL, NULL);
    tree->parser = htmlCreatePushParserCtxt(&events, tree, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);
    if (!tree->parser)
        g_error("libxml2 has no memory for a parser");
    htmlCtxtUseOptions(tree->parser, HTML_PARSE_NOIMPLIED | HTML_PARSE_NOERROR |
                                         HTML_PARSE_NOWARNING | XML_PARSE_HUGE);
    /* The parser would stop at the end of the outermost element, and no tag can end this one. */
    push(tree, "<", "body", strlen("body"), false);
    return tree;
}

void html_tree_free(HtmlTree *tree)
{
    htmlFreeParserCtxt(tree->parser);
    g_hash_table_unref(tree->names);
    g_free(tree);
}

static void close_innermost(HtmlTree *tree)
{
    const char *name = tree->open[tree->depth - 1];

    push(tree, "</", name, strlen(name), false);
}

static bool is_definition(const char *name)
{
    return name[0] == 'd' && (name[1] == 't' || name[1] == 'd') && !name[2];
}

void html_tree_start_tag(HtmlTree *tree, const Tag *tag, const char **attributes, bool self_closing)
{
    /* libxml2 has no depth limit, and nests each unclosed <dt> of a bookmark file in the last. */
    if (tree->depth > HTML_DEPTH_MAX ||
        (is_definition(tag->name) && is_definition(tree->open[tree->depth - 1])))
        close_innermost(tree);
    tree->attributes = attributes;
    push(tree, tag->kind >= ELEMENT_GENERIC ? "<" PREFIX : "<", tag->name, tag->length,
         self_closing || tag->kind == ELEMENT_VOID);
}

void html_tree_end_tag(HtmlTree *tree, const Tag *tag)
{
    int depth = tree->depth;

    push(tree, tag->kind >= ELEMENT_GENERIC ? "</" PREFIX : "</", tag->name, tag->length, false);
    if (tree->depth == depth)
        tree->stray_work += STRAY_COST + depth;
}

bool html_tree_check(const HtmlTree *tree, GError **error)
{
    if (g_hash_table_size(tree->names) > NAMES_MAX)
        return fail(error, STATUS_TOO_LARGE, _("the markup has more than %d different tags"),
                    NAMES_MAX);
    return tree->stray_work <= STRAY_BUDGET ||
           fail(error, STATUS_TOO_LARGE, _("the markup has too many stray end tags"));
}

void html_tree_close_all(HtmlTree *tree)
{
    for (int left = tree->depth - 1; left > 0; left--)
        close_innermost(tree);
}
