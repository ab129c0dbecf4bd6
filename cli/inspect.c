/* What Fossick reads from a file, with no daemon running. */
#include "cli/command.h"
#include "cli/output.h"
#include "common/base/clock.h"
#include "common/extract/kind.h"
#include "common/extract/page.h"
#include "common/extract/sitemap.h"
#include "common/feed/feed.h"
#include "common/url/url.h"

#include <stdio.h>

/* Only web links are read, so a file's relative links are resolved under this, and shown as the
 * file: URLs that a browser would make of them. */
#define FILE_ORIGIN "http://file.invalid"

enum { CHUNK = 65536 };

static char *origin;
static gboolean show_links;

static GString *read_file(const char *path, GError **error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    g_autoptr(GString) body = g_string_new(NULL);
    char chunk[CHUNK];

    /* One chunk past the largest limit is enough to have the reader refuse it. */
    while (file && body->len <= SITEMAP_SIZE_MAX && !feof(file) && !ferror(file))
        g_string_append_len(body, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));

    bool read = (file && !ferror(file)) || fail_errno(error, _("cannot read %s"), path);

    if (file && file != stdin)
        fclose(file);
    return read ? g_steal_pointer(&body) : NULL;
}

static char *shown_url(const char *url)
{
    if (g_str_has_prefix(url, FILE_ORIGIN "/"))
        return g_strconcat("file://", url + strlen(FILE_ORIGIN), NULL);
    return *url ? g_strdup(url) : NULL;
}

static void print_feed_json(const FeedDocument *feed)
{
    g_autoptr(GString) items = g_string_new("[");

    FOR_EACH(item, feed, items)
        put_object(items, NULL, "title:s url:z summary:s published:t", item->title,
                   *item->url ? item->url : NULL, item->summary, item->published);
    output_json("kind:s title:s items:j", "feed", feed->title, g_string_append_c(items, ']')->str);
}

static void show_feed(const FeedDocument *feed)
{
    output_part(STYLE_BOLD, "%s", feed->title);
    output_end_line();
    output_part(STYLE_FAINT, _("feed; items: %u"), LEN(feed, items));
    output_end_line();
    FOR_EACH(item, feed, items) {
        g_autofree char *published = instant_format(item->published);

        output_end_line();
        output_line("%s", item->title);
        output_part(STYLE_FAINT, "%-10.10s  %s", published ? published : "", item->url);
        output_end_line();
    }
}

static void print_page_json(const Page *page)
{
    const PageFacts *facts = &page->facts;
    g_autoptr(GString) links = g_string_new("["), anchors = g_string_new("["),
                       feeds = g_string_new("[");
    g_autofree char *canonical = shown_url(facts->canonical), *refresh = shown_url(page->refresh);
    g_autofree char *next_page = NULL;

    FOR_EACH(link, &page->links, items) {
        g_autofree char *url = shown_url(link->url);

        if (link->flags & LINK_NEXT_PAGE && !next_page)
            next_page = g_strdup(url);
        put_text(link->flags & LINK_FEED ? feeds : links, NULL, url);
        if (!(link->flags & LINK_FEED))
            put_object(anchors, NULL, "url:s text:s navigation:b nofollow:b", url, link->anchor,
                       link->flags & LINK_NAVIGATION, link->flags & LINK_NOFOLLOW);
    }
    output_json("kind:s title:s description:s language:s canonical:z refresh:z next_page:z"
                " noindex:b size:i images:i text:s links:j anchors:j feeds:j",
                page_kind_name(facts->kind), facts->title, facts->description, facts->language,
                canonical, refresh, next_page, facts->noindex, facts->size, facts->images,
                page->text, g_string_append_c(links, ']')->str,
                g_string_append_c(anchors, ']')->str, g_string_append_c(feeds, ']')->str);
}

static void show_page(const Page *page)
{
    const PageFacts *facts = &page->facts;

    output_part(STYLE_BOLD, "%s", facts->title);
    output_end_line();
    output_part(STYLE_FAINT, _("%s; language: %s; links: %u; images: %u"),
                page_kind_name(facts->kind), *facts->language ? facts->language : "?",
                LEN(&page->links, items), facts->images);
    output_end_line();
    output_end_line();
    if (!show_links && facts->kind != PAGE_SITEMAP) {
        output_text(page->text);
        return;
    }
    FOR_EACH(link, &page->links, items) {
        g_autofree char *url = shown_url(link->url);

        output_part(link->flags & LINK_NAVIGATION ? STYLE_FAINT : STYLE_PLAIN, "%s  %s", url,
                    link->anchor);
        output_end_line();
    }
}

static bool inspect_feed(const GString *body, bool json, GError **error)
{
    g_autoptr(FeedDocument) feed = feed_read(origin, NULL, body->str, body->len, error);

    if (feed && json)
        print_feed_json(feed);
    else if (feed)
        show_feed(feed);
    return feed != NULL;
}

static bool inspect_page(const char *path, const GString *body, bool json, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
    g_autofree char *url = origin ? g_strdup(origin) : g_strconcat(FILE_ORIGIN, escaped, NULL);
    bool html = g_str_has_suffix(path, ".html") || g_str_has_suffix(path, ".htm");
    g_autoptr(Page) page =
        g_str_has_suffix(path, ".xml.gz")
            ? sitemap_read(url, body->str, body->len, error)
            : page_read(url, html ? "text/html" : NULL, body->str, body->len, error);

    if (page && json)
        print_page_json(page);
    else if (page)
        show_page(page);
    return page != NULL;
}

static bool inspect(Invocation *call, GError **error)
{
    const char *path = call->args[0];

    if (origin && !url_is_web(origin)) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    _("--url must start with http:// or https://"));
        return false;
    }
    if (url_is_web(path))
        return fail(
            error, STATUS_INVALID,
            _("inspect reads files and fetches nothing; save the page first, or use `fossick add`"));

    g_autoptr(GString) body = read_file(path, error);

    if (!body)
        return false;
    if (body_is_feed(body->str, body->len) ? inspect_feed(body, call->json, error)
                                           : inspect_page(path, body, call->json, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static const GOptionEntry options[] = {
    { "url", 0, 0, G_OPTION_ARG_STRING, &origin,
      N_("Where the file came from, for its relative links"), "URL" },
    { "links", 0, 0, G_OPTION_ARG_NONE, &show_links,
      N_("Show a page's links in place of its text") },
    { 0 },
};

const Command inspect_commands[] = {
    { "inspect", "FILE", N_("Show what Fossick reads from a page, a feed or a sitemap."), 1, 1,
      options, NEEDS_NOTHING, .run = inspect },
    { 0 },
};
