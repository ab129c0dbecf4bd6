/* A tag is only a word on some pages: its id comes from its name, and its date from the user. */
#include "common/base/key.h"
#include "common/base/utf8.h"
#include "common/words/tag.h"
#include "webd/api/api.h"

static Id tag_id(const char *name)
{
    Key key = key_of(name, strlen(name));
    uint32_t number;

    memcpy(&number, key.bytes, sizeof number);
    return number % G_MAXINT + 1;
}

static json_t *tag_json(const Request *request, const char *name)
{
    return json_pack("{si ss so}", "id", tag_id(name), "name", name, "date_added",
                     api_instant(request->me.user.created));
}

bool api_tags(Request *request, GError **error)
{
    g_auto(TagList) list = { 0 };
    unsigned offset = field_number(request, "offset");

    if (!ASK(tags, &(Nothing){ 0 }, &list, error))
        return false;

    json_t *results = json_array();

    for (unsigned i = offset; i < MIN(LEN(&list, tags), offset + api_limit(request)); i++)
        json_array_append_new(results, tag_json(request, VAL(&list, tags)[i].name));
    return api_reply_list(request, results, LEN(&list, tags));
}

bool api_tag(Request *request, GError **error)
{
    g_auto(TagList) list = { 0 };

    if (!ASK(tags, &(Nothing){ 0 }, &list, error))
        return false;
    FOR_EACH(tag, &list, tags)
        if (tag_id(tag->name) == request->id)
            return api_reply(request, MHD_HTTP_OK, tag_json(request, tag->name));
    return fail(error, STATUS_NOT_FOUND, _("no page has this tag"));
}

/* The space's spelling of it, if a page has it. */
static const char *spelling_in(const TagList *list, const char *name)
{
    g_autofree char *key = tag_key(name);

    FOR_EACH(tag, list, tags) {
        g_autofree char *other = tag_key(tag->name);

        if (g_str_equal(key, other))
            return tag->name;
    }
    return name;
}

bool api_create_tag(Request *request, GError **error)
{
    json_auto_t *input = api_input(request, error);
    const char *name = json_string_value(json_object_get(input, "name"));
    g_auto(TagList) list = { 0 };

    if (!input)
        return false;
    if (is_empty(name))
        return api_refuse(request, "name", _("This field is required."));
    return ASK(tags, &(Nothing){ 0 }, &list, error) &&
           api_reply(request, MHD_HTTP_CREATED, tag_json(request, spelling_in(&list, name)));
}
