/* The live part of the import and activity views. */
#include "common/base/utf8.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/views/views.h"

enum { DISCOVERY_PAGES = 200, NEWEST_FINDS = 3 };

static void write_figure(Request *request, const char *path, unsigned count, const char *label)
{
    html(request->out, "<a href='%s'><b>%u</b>%s</a>", path, count, label);
}

static void write_bar(Request *request, unsigned done, unsigned total, const char *text)
{
    html(request->out, "<label>%s<progress", text);
    if (total)
        html(request->out, " value=%u max=%u", done, total);
    html(request->out, "></progress></label>");
}

static void write_state(Request *request, const ActivityReply *activity, const Discovery *latest)
{
    bool running = latest->id && !latest->finished;
    const char *counts = say(_("Fetched: %u. Found: %u."), latest->fetched, latest->found);

    html(request->out, "<div class=state%s>",
         running || activity->bookmarks_waiting ? " data-busy" : "");
    if (activity->bookmarks_waiting)
        write_bar(request,
                  activity->bookmarks - MIN(activity->bookmarks, activity->bookmarks_waiting),
                  activity->bookmarks,
                  say(_("Fetching your bookmarks. Left: %u"), activity->bookmarks_waiting));
    else if (running)
        write_bar(request, latest->fetched, latest->pages, say("%s %s", _("Discovering."), counts));
    else if (latest->id)
        html(request->out, "<p>%s %s %s</p>", _("The last discovery has ended."), counts,
             translate_problem(latest->remark));
    else
        html(request->out, "<p>%s</p>", _("No discovery has run yet."));
    if (running)
        layout_button(request, "/discover?stop=1", _("Stop"), NULL);
    else if (activity->bookmarks)
        layout_button(request, "/discover", _("Discover now"), NULL);
    html(request->out, "</div>");
}

static bool write_newest(Request *request, GError **error)
{
    ListArgs args = {
        { SELECT_FINDS }, ORDER_ADDED, .descending = true, .paging.limit = NEWEST_FINDS
    };
    g_auto(NodeList) list = { 0 };

    if (!ASK(list, &args, &list, error))
        return false;
    if (LEN(&list, nodes))
        html(request->out, "<h2 class=rule>%s<a class=all href=/finds>%s</a></h2>",
             _("The newest finds"), _("Show all"));
    FOR_EACH(node, &list, nodes) {
        html(request->out, "<div class=arrival><a href='/page/%u'>%s</a>", node->id,
             card_title(node));
        card_facts(request, node, 0);
        html(request->out, "</div>");
    }
    return true;
}

static bool write_inside(Request *request, const ActivityReply *activity, bool with_finds,
                         GError **error)
{
    g_auto(DiscoveryReply) latest = { 0 };
    g_autoptr(GError) cause = NULL;

    if (!ASK(discovery, &(DiscoveryRef){ 0 }, &latest, &cause) &&
        error_code(cause) != STATUS_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    html(request->out, "<p class=figures>");
    write_figure(request, "/library", activity->bookmarks, _("Bookmarks"));
    write_figure(request, "/library", activity->bookmarks_waiting, _("Waiting"));
    write_figure(request, "/finds", activity->finds, _("Finds"));
    html(request->out, "</p>");
    write_state(request, activity, &latest.discovery);
    return !with_finds || write_newest(request, error);
}

bool progress_write(Request *request, const ActivityReply *activity, bool with_finds,
                    GError **error)
{
    html(request->out, "<section id=progress data-live='%s'>",
         href("/progress", "finds", digits(with_finds), NULL));
    if (!write_inside(request, activity, with_finds, error))
        return false;
    html(request->out, "</section>");
    return true;
}

bool view_progress(Request *request, GError **error)
{
    g_auto(ActivityReply) activity = { 0 };

    return ASK(activity, &(Nothing){ 0 }, &activity, error) &&
           write_inside(request, &activity, field(request, "finds"), error);
}

bool post_discover(Request *request, GError **error)
{
    DiscoverArgs args = { discovery_request(), DISCOVERY_PAGES };
    g_auto(DiscoveryReply) reply = { 0 };
    const char *referrer = request_header(request, "Referer");

    if (field(request, "stop"))
        return ASK(stop_discovery, &(DiscoveryRef){ 0 }, &reply, error) &&
               reply_done(request, NULL, _("Discovery has been stopped."), NULL);
    return ASK(discover, &args, &reply, error) &&
           reply_done(request, referrer && strstr(referrer, "/finds") ? "/activity" : NULL,
                      _("Discovery runs in the background."), NULL);
}
