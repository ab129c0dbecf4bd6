/* The handlers of the web interface: view_ shows, and post_ changes. */
#pragma once

#include "webd/request.h"

Handler view_login, post_login, post_logout;
Handler view_home, view_finds, view_atom, post_atom;
Handler view_library, view_tags, post_empty_trash;
Handler post_new_folder, post_folder;
Handler post_action;
Handler view_reader, view_copy, view_similar, post_visit;
Handler view_archive, view_versions;
Handler view_edit, post_edit, view_save, post_save;
Handler view_map, view_map_points;
Handler view_activity, view_progress, post_discover;
Handler view_feeds, post_feed, view_feed_items;
Handler view_import, post_import, view_export;
Handler view_settings, post_looks, post_password, post_new_token, post_revoke;

/* Rows on one page of a list. */
enum { PAGE_ROWS = 30 };

/* The forms that rename, move, pause and remove a folder, or add one in it. */
void folder_tools(Request *request, Id folder);

/* Fetches the request's page into a zeroed *reply, and begins its view, at the tab `tab`. */
bool page_begin(Request *request, const char *tab, NodeReply *reply, GError **error);
bool page_end(Request *request);

/* How fetching and discovery are getting on; a script keeps it current. */
bool progress_write(Request *request, const ActivityReply *activity, bool with_finds,
                    GError **error);

/* The daemons, and who holds which work. */
void operations_write(Request *request);

/* Shows a secret that has just been made, this once. */
bool secret_page(Request *request, const char *title, const char *advice, const char *secret);

/* The path to post that lifts this rule, and no other. */
const char *lift_rule_href(const SiteRule *rule);
