/* An archived body, served so that it can do nothing. */
#include "common/base/utf8.h"
#include "common/html/charset.h"
#include "common/url/url.h"
#include "webd/views/views.h"

/* The sandbox gives it an origin of its own, and stops scripts, forms and refreshes. */
#define INERT                                                                                      \
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "      \
    "media-src data:; form-action 'none'; frame-ancestors 'self'"

/* No policy stops the connections that a browser opens ahead for these, so they are renamed. */
static const char *const renamings[][2] = {
    { "<link", "<meta" },
    { "<frame", "<meta" },
    { "<iframe", "<noembed" },
    { "</iframe", "</noembed" },
};

static void append_disarmed(GString *out, const char *markup)
{
    for (const char *tag; (tag = strchr(markup, '<'));) {
        const char *written = "<";

        g_string_append_len(out, markup, tag - markup);
        markup = tag + 1;
        for (size_t i = 0; i < G_N_ELEMENTS(renamings); i++) {
            size_t length = strlen(renamings[i][0]);

            if (!g_ascii_strncasecmp(tag, renamings[i][0], length) &&
                !g_ascii_isalnum(tag[length])) {
                written = renamings[i][1];
                markup = tag + length;
            }
        }
        g_string_append(out, written);
    }
    g_string_append(out, markup);
}

bool view_archive(Request *request, GError **error)
{
    VersionRef ref = { request->id, field_number(request, "version") };
    g_auto(BodyReply) reply = { 0 };

    if (!ASK(body, &ref, &reply, error))
        return false;

    const char *bytes = LEN(&reply.body, bytes) ? VAL(&reply.body, bytes) : "";
    size_t size = LEN(&reply.body, bytes);

    request->policy = INERT;
    reply_header(request, "Referrer-Policy", "no-referrer");
    if (size > 5 && !memcmp(bytes, "%PDF-", 5)) {
        request->type = "application/pdf";
        reply_header(request, "Content-Disposition",
                     say("attachment; filename=page-%u.pdf", ref.id));
        g_string_append_len(request->out, bytes, (gssize)size);
        return true;
    }

    g_autofree char *text = bytes_to_utf8(bytes, size, reply.body.content_type, &size);

    if (strcasestr(reply.body.content_type, "text/plain")) {
        request->type = "text/plain; charset=utf-8";
        g_string_append(request->out, text);
        return true;
    }
    /* Its links lead to the web. In the frame they would show an error, so there they are dead. */
    html(request->out, "<!doctype html><base href='%s' target='%s'>",
         url_is_web(reply.url) ? reply.url : "about:blank",
         field(request, "framed") ? "_blank" : "_self");
    append_disarmed(request->out, text);
    return true;
}
