#include "webd/layout.h"

#include "common/base/utf8.h"
#include "webd/guard.h"
#include "webd/icons.h"
#include "webd/sidebar.h"

enum { FOLDER_CHOICES_MAX = 2000 };

void layout_link(Request *request, const char *path, const char *text, bool current)
{
    html(request->out, "<a href='%s'%s>%s</a>", path, current ? " aria-current=page" : "", text);
}

static bool wants_list(const Request *request)
{
    return !g_strcmp0(request_cookie(request, "cards"), "list");
}

static void write_header(Request *request)
{
    GString *out = request->out;
    const char *other = wants_list(request) ? _("Show as cards") : _("Show as a list");

    html(out, "<header class=top><button class='bare menu' popovertarget=side>");
    icon_write(out, ICON_MENU, _("Folders and views"));
    html(out, "</button><form action=/library role=search>");
    icon_write(out, ICON_SEARCH, NULL);
    html(out,
         "<input type=search name=q autocomplete=off value='%s' placeholder='%s' aria-label='%s' "
         "aria-keyshortcuts='/'></form><form id=shape method=post action=/settings/cards>"
         "<button class=bare name=cards value='%s' title='%s' aria-keyshortcuts=v>",
         field(request, "q"), _("Search"), _("Search"), wants_list(request) ? "" : "list", other);
    icon_write(out, wants_list(request) ? ICON_CARDS : ICON_LIST, other);
    html(out,
         "</button></form><button class='bare help' title='%s' aria-label='%s' "
         "aria-keyshortcuts='?'><kbd>?</kbd></button>"
         "<a class='button primary' href='%s' aria-keyshortcuts='+'>",
         _("Show the keys"), _("Show the keys"),
         href("/save", "folder", digits(request->folder), NULL));
    icon_write(out, ICON_ADD, _("Add"));
    html(out, "</a></header>");
}

static void write_head(Request *request, const char *title)
{
    static const char *const sheets[] = { "style.css", "frame.css", "cards.css" };

    html(request->out,
         "<!doctype html><html lang='%s' data-theme='%s'><meta charset=utf-8>"
         "<meta name=viewport content='width=device-width,initial-scale=1'>"
         "<title>%s · Fossick</title><link rel=icon href='%s'><link rel=apple-touch-icon href='%s'>"
         "<link rel=manifest href=/assets/manifest.json crossorigin=use-credentials>"
         "<script type=module src='%s'></script>",
         language_code(), request_cookie(request, "theme"), title, asset_href("icon.svg"),
         asset_href("icon-192.png"), asset_href("app.js"));
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++)
        html(request->out, "<link rel=stylesheet href='%s'>", asset_href(sheets[i]));
}

void layout_begin(Request *request, const char *section, const char *title)
{
    write_head(request, title);
    html(request->out, "<a class=skip href='#main'>%s</a>", _("Skip to the content"));
    if (request->me.user.space) {
        sidebar_write(request, section);
        write_header(request);
    } else {
        html(request->out,
             "<header class=door><a class=brand href='/'><img src='%s' alt=''>Fossick</a></header>",
             asset_href("icon.svg"));
    }
    html(request->out, "<main id=main class='%s'>", wants_list(request) ? "as-list" : "as-cards");
}

void layout_begin_column(Request *request, const char *section, const char *title)
{
    layout_begin(request, section, title);
    html(request->out, "<div class=column><header class=heading><h1>%s</h1></header>", title);
}

bool layout_end(Request *request)
{
    const char *notice = request_cookie(request, "notice");
    const char *message = notice ? strchr(notice, '\n') : NULL;
    const char *undo = message ? say("%.*s", (int)(message - notice), notice) : NULL;
    bool undoable = guard_local_path(undo);

    if (notice)
        reply_cookie(request, "notice", "", 0);
    html(request->out, "</div>");
    keys_write(request);
    html(request->out,
         "</main><dialog id=add aria-label='%s'></dialog>"
         "<form id=toast method=post action='%s' data-offline='%s'>"
         "<span role=status>%s</span><button%s aria-keyshortcuts=u>%s</button></form></html>",
         _("Add a page"), undoable ? undo : "", _("Fossick does not answer."),
         message ? message + 1 : "", undoable ? "" : " hidden", _("Undo"));
    return true;
}

void layout_keys(Request *request, const KeyHelp *keys)
{
    request->keys = keys;
}

void layout_menu_begin(Request *request)
{
    html(request->out, "<details class=dropdown><summary class=bare title='%s'>", _("More"));
    icon_write(request->out, ICON_MORE, _("More"));
    html(request->out, "</summary><div>");
}

void layout_menu_end(Request *request)
{
    html(request->out, "</div></details>");
}

unsigned status_of(const GError *error)
{
    switch (error_code(error)) {
    case STATUS_INVALID:
    case STATUS_CONFLICT:
        return MHD_HTTP_BAD_REQUEST;
    case STATUS_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case STATUS_DENIED:
        return MHD_HTTP_UNAUTHORIZED;
    case STATUS_TOO_LARGE:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case STATUS_BUSY:
        return MHD_HTTP_TOO_MANY_REQUESTS;
    case STATUS_UNAVAILABLE:
    case STATUS_TIMED_OUT:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

const char *sentence_of(const GError *error)
{
    /* Its own message names sockets, which are the operator's business. */
    if (error_code(error) == STATUS_UNAVAILABLE)
        return _("Fossick's database is away. Try again in a moment.");

    const char *text = held(utf8_printable(translate_problem(error->message), false));

    /* An operator such as "is:" is written as it is typed. */
    bool is_literal = text[strcspn(text, " :")] == ':';

    return *text ? say("%c%s.", is_literal ? *text : g_ascii_toupper(*text), text + 1) : text;
}

void layout_error(Request *request, const GError *error)
{
    const char *title =
        request->status == MHD_HTTP_NOT_FOUND ? _("Not found") : _("That did not work");

    layout_begin(request, NULL, title);
    html(request->out, "<div class=narrow><h1>%s</h1><p role=alert>%s</p><p><a href='/'>%s</a>",
         title, sentence_of(error), _("Back to the start"));
    layout_end(request);
}

void layout_empty(Request *request, const char *text, const char *path, const char *action)
{
    html(request->out, "<div class=empty><p>%s</p>", text);
    if (path)
        html(request->out, "<a class=button href='%s'>%s</a>", path, action);
    html(request->out, "</div>");
}

void layout_button(Request *request, const char *path, const char *text, const char *question)
{
    html(request->out, "<form method=post action='%s' data-confirm='%s'><button>%s</button></form>",
         path, question, text);
}

void layout_input(Request *request, const char *label, const char *name, const char *value,
                  const char *list)
{
    html(request->out, "<label>%s<input name='%s' value='%s' autocomplete=off", label, name, value);
    if (list)
        html(request->out, " list='%s'", list);
    html(request->out, "></label>");
}

void layout_option(Request *request, const char *value, const char *text, bool selected)
{
    html(request->out, "<option value='%s'%s>%s</option>", value, selected ? " selected" : "",
         text);
}

void layout_more(Request *request, const char *cursor)
{
    if (!is_empty(cursor))
        html(request->out, "<p class=more><a class=button rel=next href='%s'>%s</a></p>",
             request_href(request, "cursor", cursor), _("Next page"));
}

const char *folder_text(const Request *request, Id folder)
{
    return held(folder_tree_text(request->folders, folder));
}

void layout_folder_choices(Request *request)
{
    const ClusterTree *tree = folder_tree_clusters(request->folders);

    html(request->out, "<datalist id=folders>");
    for (unsigned i = 0; i < MIN(LEN(tree, clusters), FOLDER_CHOICES_MAX); i++)
        html(request->out, "<option value='%s'>", folder_text(request, VAL(tree, clusters)[i].id));
    html(request->out, "</datalist>");
}
