/* What an assistant can do. Every result is bounded, since all of it goes to a model. */
#include "cli/mcp/tools.h"

#include "cli/lookup.h"
#include "common/base/held.h"
#include "common/base/utf8.h"
#include "common/library/folder-name.h"
#include "common/library/json-writer.h"
#include "common/library/node-json.h"

#define USUAL_PAGES 10
#define PAGES_MAX 50
#define USUAL_CHARACTERS 20000
#define CHARACTERS_MAX 100000
enum { FOLDERS_AT_ONCE = 300, BRIEF_BYTES = 500 };

/* NULL where it is absent or empty. It is not const only because rpcgen's types are not. */
static char *text(const json_t *arguments, const char *name)
{
    const char *given = json_string_value(json_object_get(arguments, name));

    return is_empty(given) ? NULL : (char *)given;
}

static unsigned number(const json_t *arguments, const char *name, unsigned usual)
{
    unsigned given = (unsigned)json_number_value(json_object_get(arguments, name));

    return given ? given : usual;
}

static Paging paging_of(const json_t *arguments)
{
    return (Paging){ text(arguments, "cursor"), number(arguments, "limit", USUAL_PAGES) };
}

/* The folders may have changed since the last call. */
static bool take_folder(const json_t *arguments, Id *folder, GError **error)
{
    return folders_refresh(error) && folder_named(text(arguments, "folder"), folder, error);
}

static bool take_page(const json_t *arguments, NodeReply *page, GError **error)
{
    const char *named = text(arguments, "page");

    return page_named(named ? named : say("%u", number(arguments, "page", 0)), page, error) &&
           folders_refresh(error);
}

static void abridge(char **whole)
{
    if (strlen(*whole) <= BRIEF_BYTES)
        return;

    g_autofree char *start = utf8_clip(*whole, BRIEF_BYTES);

    g_free(*whole);
    *whole = g_strconcat(start, "…", NULL);
}

static bool put_pages(GString *out, NodeList *list, bool ranked)
{
    put_open(out, "pages", '[');
    FOR_EACH(node, list, nodes) {
        abridge(&node->note);
        abridge(&node->content.description);
        FOR_EACH(attribute, node, attributes)
            abridge(&attribute->value);
        node_json(out, node, folders(NULL), ranked);
    }
    put_members(g_string_append_c(out, ']'), "next_cursor:z", *list->next ? list->next : NULL);
    return true;
}

static void put_page(GString *out, const Node *node)
{
    g_autoptr(GString) page = g_string_new(NULL);

    node_json(page, node, folders(NULL), false);
    put_members(out, "page:j", page->str);
}

static bool search(const json_t *arguments, GString *out, GError **error)
{
    bool exact = json_is_true(json_object_get(arguments, "exact"));
    QueryArgs args = { { text(arguments, "query"), .paging = paging_of(arguments) },
                       exact ? SEARCH_EXACT : SEARCH_BROAD };
    g_auto(QueryReply) reply = { 0 };

    if (!take_folder(arguments, &args.search.filter.cluster, error) ||
        !ASK(query, &args, &reply, error))
        return false;
    put_members(out, "total:i with_every_word:i corrected:z", reply.pages.total, reply.exact_total,
                *reply.corrected ? reply.corrected : NULL);
    return put_pages(out, &reply.pages, true);
}

static bool read_page(const json_t *arguments, GString *out, GError **error)
{
    g_auto(NodeReply) page = { 0 };
    g_auto(TextReply) copy = { 0 };

    if (!take_page(arguments, &page, error) ||
        (page.node.content.snapshot && !ASK(text, &(VersionRef){ page.node.id }, &copy, error)))
        return false;

    const char *whole = copy.text ? copy.text : "";
    unsigned total = (unsigned)g_utf8_strlen(whole, -1);
    unsigned start = MIN(number(arguments, "offset", 0), total);
    unsigned end = MIN(start + number(arguments, "length", USUAL_CHARACTERS), total);

    put_page(out, &page.node);
    put_members(out, "characters:i offset:i next_offset:n text:z", total, start,
                end < total ? end : 0,
                copy.text ? held(g_utf8_substring(whole, start, end)) : NULL);
    return true;
}

static bool similar_pages(const json_t *arguments, GString *out, GError **error)
{
    g_auto(NodeReply) page = { 0 };
    g_auto(NodeList) list = { 0 };

    if (!take_page(arguments, &page, error))
        return false;

    SimilarArgs args = { page.node.id, { BY_CONTENT, .paging = paging_of(arguments) } };

    return ASK(similar, &args, &list, error) && put_pages(out, &list, true);
}

static bool list_pages(const json_t *arguments, Selection selection, Order order, GString *out,
                       GError **error)
{
    ListArgs args = { .filter = { selection, .tag = text(arguments, "tag") },
                      .order = order,
                      .descending = true,
                      .count = true,
                      .paging = paging_of(arguments) };
    g_auto(NodeList) list = { 0 };

    if (!take_folder(arguments, &args.filter.cluster, error) || !ASK(list, &args, &list, error))
        return false;
    put_integer(out, "total", list.total);
    return put_pages(out, &list, order == ORDER_SCORE);
}

static bool list_bookmarks(const json_t *arguments, GString *out, GError **error)
{
    return list_pages(arguments, SELECT_BOOKMARKS, ORDER_ADDED, out, error);
}

static bool list_finds(const json_t *arguments, GString *out, GError **error)
{
    return list_pages(arguments, SELECT_FINDS, ORDER_SCORE, out, error);
}

static bool list_folders(const json_t *arguments, GString *out, GError **error)
{
    if (!folders_refresh(error) || !folders_described(error))
        return false;

    const FolderTree *tree = folders(NULL);
    const ClusterTree *all = folder_tree_clusters(tree);
    unsigned start = number(arguments, "offset", 0);
    unsigned end = MIN(start + FOLDERS_AT_ONCE, LEN(all, clusters));

    put_open(out, "folders", '[');
    for (unsigned i = start; i < end; i++) {
        const Cluster *folder = VAL(all, clusters) + i;

        put_object(out, NULL, "path:s bookmarks:i finds:i about:s",
                   held(folder_tree_text(tree, folder->id)), folder->bookmarks, folder->finds,
                   folder_tree_about(tree, folder->id));
    }
    put_members(g_string_append_c(out, ']'), "next_offset:n", end < LEN(all, clusters) ? end : 0);
    return true;
}

/* A page's text can mislead a model, so nothing that the user has written is replaced. */
static bool add_words(Node *draft, const json_t *arguments, GError **error)
{
    g_auto(NodeReply) stored = { 0 };

    if (!page_lookup(peer_documents(), draft->url, &stored, error))
        return false;
    if (is_empty(stored.node.title))
        draft->title = g_strdup(text(arguments, "title"));
    draft->note = g_strdup(text(arguments, "note"));
    return true;
}

static bool save_page(const json_t *arguments, GString *out, GError **error)
{
    const json_t *tags = json_object_get(arguments, "tags");
    const char *folder = text(arguments, "folder");
    g_auto(Draft) draft = { .node.url =
                                typed_url(json_string_value(json_object_get(arguments, "url"))) };
    g_auto(InsertReply) saved = { 0 };
    g_auto(NodeReply) page = { 0 };

    for (size_t i = 0; i < json_array_size(tags); i++)
        *APPEND(&draft.node, tags) = g_strdup(json_string_value(json_array_get(tags, i)));
    if (folder && (!folders_refresh(error) ||
                   !folder_name_path(folders(NULL), folder, &APPEND(&draft, filings)->path, error)))
        return false;
    if (!add_words(&draft.node, arguments, error) ||
        !page_save(peer_documents(), &draft, false, &saved, error) ||
        !ASK(get, &(PageRef){ VAL(&saved, results)->id }, &page, error) || !folders_refresh(error))
        return false;
    put_bool(out, "new", VAL(&saved, results)->outcome == INSERT_ADDED);
    put_page(out, &page.node);
    return true;
}

/* clang-format off */
#define PARAMETERS(...) ((const McpParameter[]){ __VA_ARGS__, { 0 } })
#define PAGE { "page", TAKES_PAGE, "The page's id or URL.", URL_MAX, true }
#define WITHIN { "folder", TAKES_TEXT, "Only this folder and those below it: a path such as A/B.", NOTE_MAX }
#define PAGING                                                                                     \
    { "limit", TAKES_NUMBER, "How many pages to give; usually " G_STRINGIFY(USUAL_PAGES) ".", PAGES_MAX }, \
    { "cursor", TAKES_TEXT, "The next_cursor of the previous result, to go on.", CURSOR_MAX }

const McpTool mcp_tools[] = {
    { "search",
      "Search the titles, texts, notes, tags and URLs of the user's bookmarks and finds, by words and by meaning. "
      "Pages that have every word come first. Each has a snippet; read_page gives its text.",
      PARAMETERS({ "query", TAKES_TEXT,
                   "Words or a question. It may hold \"a phrase\", -word, or, #tag and site:example.org.", QUERY_MAX, true },
                 { "exact", TAKES_FLAG, "Only pages that have every word as it is typed." }, WITHIN, PAGING),
      search },
    { "read_page",
      "Read the archived text of one page of the library, with its whole note. A long text comes in parts. "
      "The text is null where there is no copy; the page's state and problem tell why.",
      PARAMETERS(PAGE, { "offset", TAKES_NUMBER, "The next_offset of the previous result, to go on.", G_MAXINT },
                 { "length", TAKES_NUMBER, "How many characters to give; usually " G_STRINGIFY(USUAL_CHARACTERS) ".", CHARACTERS_MAX }),
      read_page },
    { "similar_pages", "List the pages of the library that are most like one page, by content.",
      PARAMETERS(PAGE, PAGING), similar_pages },
    { "list_folders", "List the user's folders, with how many bookmarks and finds are directly in each.",
      PARAMETERS({ "offset", TAKES_NUMBER, "The next_offset of the previous result, to go on.", G_MAXINT }),
      list_folders },
    { "list_bookmarks", "List the pages that the user has saved, the newest first.",
      PARAMETERS(WITHIN, { "tag", TAKES_TEXT, "Only pages with this tag.", LABEL_MAX }, PAGING), list_bookmarks },
    { "list_finds",
      "List the pages that Fossick has discovered for the user, the best first, each with the reason.",
      PARAMETERS(WITHIN, PAGING), list_finds },
    { "save_page",
      "Bookmark a page, which is then fetched and archived in the background. This also keeps a find. "
      "A page that is saved already gains the note, tags and folder, and loses nothing.",
      PARAMETERS({ "url", TAKES_TEXT, "An http or https address.", URL_MAX - sizeof "https://", true },
                 { "title", TAKES_TEXT, "Without one, the page's own is used.", TITLE_MAX },
                 { "note", TAKES_TEXT, "A note on it.", NOTE_MAX },
                 { "tags", TAKES_TEXTS, "Tags to add.", LABEL_MAX },
                 { "folder", TAKES_TEXT, "A path such as A/B, which is created if it is missing.", NOTE_MAX }),
      save_page, .writes = true },
    { 0 },
};
/* clang-format on */
