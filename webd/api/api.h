/* The HTTP API: that part of linkding's which its extensions and apps use. */
#pragma once

#include "common/library/json-writer.h"
#include "webd/request.h"

#include <jansson.h>

Handler api_list, api_list_shared, api_check, api_get;
Handler api_create, api_update, api_delete, api_set_put_away, api_singlefile;
Handler api_tags, api_tag, api_create_tag, api_profile, api_health;
Handler api_icon, api_preview;

/* A 400 that blames one field, as linkding's clients expect it. */
bool api_refuse(Request *request, const char *name, const char *why);

/* The `limit` and `offset` of a list. */
unsigned api_limit(const Request *request);

/* `results` holds `given` objects: the part of a list of `count` from the request's offset on. */
bool api_reply_list(Request *request, const char *results, unsigned given, unsigned count);

/* The members of a JSON body, or a form's fields as strings. */
json_t *api_input(const Request *request, GError **error);

/* With microseconds, as linkding writes them; held. */
const char *api_instant(Instant instant);

/* Where a client finds the pictures of some pages. */
typedef struct {
    const Request *request;
    PictureList list;
    PictureKey key;
} PictureUrls;

void picture_urls_clear(PictureUrls *urls);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PictureUrls, picture_urls_clear)

/* Fills a zeroed *urls. */
bool picture_urls_fetch(PictureUrls *urls, const Request *request, const Node *pages, size_t count,
                        GError **error);
/* Each is held, or NULL. */
const char *icon_url(const PictureUrls *urls, Id page);
const char *preview_url(const PictureUrls *urls, Id page);

/* linkding's extension splits tags at spaces. Joins again those words of *values that are one
 * tag of the page, or of the user. */
bool tags_rejoin(Node *values, Id page, GError **error);

bool api_reply_bookmark(Request *request, unsigned status, const Node *node, GError **error);

/* Fills a zeroed *reply with the page, and then fails if that is a find or in the trash. */
bool bookmark_get(PageRef *ref, NodeReply *reply, GError **error);
