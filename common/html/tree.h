/*
 * libxml2 decides which elements a tag opens and closes. It is used through its public functions
 * alone, and only for the rules that every version from 2.9 shares. Each call here has given the
 * handler all its events by the time that it returns.
 */
#pragma once

#include "common/html/handler.h"

enum { HTML_NAME_SIZE = 48 };

typedef enum {
    ELEMENT_ORDINARY, /* libxml2's rules for its name apply */
    ELEMENT_VOID,     /* it has no content, which libxml2 knows only from 2.15 */
    ELEMENT_GENERIC,  /* no rule applies: only an end tag closes it */
    /* The rest are generic too, and hold raw text. */
    ELEMENT_UNSHOWN,
    ELEMENT_SCRIPT,
    ELEMENT_LITERAL,
    ELEMENT_ESCAPABLE /* its references count */
} ElementKind;

typedef struct {
    char name[HTML_NAME_SIZE]; /* a small letter, then small letters, digits and "-_:." */
    size_t length;
    ElementKind kind;
} Tag;

ElementKind html_element_kind(const char *name);

typedef struct HtmlTree HtmlTree;

HtmlTree *html_tree_new(const HtmlHandler *handler, void *data);
void html_tree_free(HtmlTree *tree);

void html_tree_start_tag(HtmlTree *tree, const Tag *tag, const char **attributes,
                         bool self_closing);
void html_tree_end_tag(HtmlTree *tree, const Tag *tag);
/* Fails once the tags so far are of a kind that makes libxml2 slow. */
bool html_tree_check(const HtmlTree *tree, GError **error);
void html_tree_close_all(HtmlTree *tree);
