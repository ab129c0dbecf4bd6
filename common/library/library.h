/* What the command and the web interface both do with a user's library. */
#pragma once

#include "common/library/folder-tree.h"

/* ASK(get, &ref, &reply, error) calls DOC_GET through peer_documents, which the caller includes. */
#define ASK(procedure, args, reply, error)                                                         \
    rpc_call(peer_documents(), doc_##procedure##_1, args, reply, error)

/* TELL(NodeList, edit, &args, error) is ASK for a reply of which only the status matters. */
#define TELL(Reply, procedure, args, error)                                                        \
    G_GNUC_EXTENSION({                                                                             \
        g_auto(Reply) unread = { 0 };                                                              \
        ASK(procedure, args, &unread, error);                                                      \
    })

#define NO_ARGS (&(Nothing){ 0 })

/* An address as people type it: "example.org/a" gains https://. */
char *typed_url(const char *text);
/* Likewise, but "feed:" is taken off too. */
char *typed_feed_url(const char *text);

/* The host in a typed address, or NULL. */
char *typed_host(const char *text);

/* Adds the tags that commas separate in `text`, which may be NULL. */
void node_add_tags(Node *node, const char *text);

/* The value of its attribute of that name, or "". */
const char *node_attribute(const Node *node, const char *name);

/* Commas and spaces between the labels. */
char *labels_join(char *const *labels, size_t count);

/* Where the Wayback Machine may have a copy; NULL unless the page is dead. */
char *node_wayback_url(const Node *node);
/* What its copy is, if not the body that its site sent; else NULL. In a daemon it is a problem. */
char *node_source_text(const Node *node);

/* For people, in N_(). */
const char *node_state_phrase(NodeState state);
/* Likewise, to stand before its `problem`. */
const char *node_trouble_phrase(const Node *node);

/* Fills a zeroed *stored with the page at that URL, and leaves it so if there is none. */
bool page_lookup(RpcClient *documents, const char *url, NodeReply *stored, GError **error);

/* Saves one page, as the user means it now, and fills a zeroed *reply with the result. The draft's
 * note is added to the one that the page has. */
bool page_save(RpcClient *documents, Draft *draft, bool no_fetch, InsertReply *reply,
               GError **error);

/* Where `after` is 0 it becomes the newest version, and `before` the one that precedes it. */
bool versions_choose(const VersionList *versions, unsigned *before, unsigned *after);

/* Hands a reply's cursor to a Paging that owns its own. The list has ended if it is empty. */
void cursor_advance(Paging *paging, Cursor *next);

/* For DiscoverArgs. */
uint64_t discovery_request(void);

/* As JSON has it, and in N_(). */
const char *token_kind_name(TokenKind kind);

/* A day, or a time in RFC 3339, given as `name`. Empty text leaves *instant as it is. */
bool typed_instant(const char *name, const char *text, Instant *instant, GError **error);
