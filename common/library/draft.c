#include "common/library/draft.h"

#include "common/base/utf8.h"
#include "common/library/library.h"
#include "common/url/url.h"

static bool is_blank(const char *character)
{
    gunichar c = g_utf8_get_char(character);

    return g_unichar_isspace(c) || c == 0xfeff || c == 0x200b;
}

/* Like g_strstrip, and also for the unseen spaces that come with pasted text. */
static char *trim(char *text)
{
    const char *start = text, *end = strchr(text, '\0');

    while (*start && is_blank(start))
        start = g_utf8_next_char(start);
    while (end > start && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    memmove(text, start, end - start);
    text[end - start] = '\0';
    return text;
}

bool node_has_tag(const Node *node, const char *name)
{
    FOR_EACH(tag, node, tags)
        if (strcmp(*tag, name) == 0)
            return true;
    return false;
}

void draft_add_tags(Draft *draft, const char *text, const char *separators)
{
    Node *node = &draft->node;

    /* One too many tells draft_fit that some are lost. */
    while (!is_empty(text) && LEN(node, tags) <= TAGS_MAX) {
        size_t length = strcspn(text, separators);
        g_autofree char *tag = trim(g_utf8_make_valid(text, (gssize)length));

        if (*tag && !node_has_tag(node, tag))
            *APPEND(node, tags) = g_steal_pointer(&tag);
        text += length + (text[length] != '\0');
    }
}

void draft_add_attribute(Draft *draft, const char *name, const char *value)
{
    if (!is_empty(name) && !is_empty(value))
        *APPEND(&draft->node, attributes) = (Attribute){ g_strdup(name), g_strdup(value) };
}

void folder_path_copy(FolderPath *to, const FolderPath *from)
{
    to->created = from->created;
    for (u_int i = 0; i < MIN(LEN(from, names), DEPTH_MAX); i++) {
        g_autofree char *name = trim(utf8_clip(VAL(from, names)[i], LABEL_MAX));

        *APPEND(to, names) = *name ? g_steal_pointer(&name) : g_strdup("Untitled");
    }
}

void draft_add_filing(Draft *draft, const FolderPath *path, float score)
{
    if (!LEN(path, names))
        return;

    Filing *filing = APPEND(draft, filings);

    filing->score = score;
    folder_path_copy(&filing->path, path);
}

/* Gives whether all of it was within the limit. */
static bool fit_text(char **text, size_t limit)
{
    size_t length = *text ? strlen(*text) : 0;

    if (!*text || length > limit || !g_utf8_validate_len(*text, length, NULL)) {
        g_autofree char *unfit = *text;

        *text = utf8_clip(unfit, limit);
    }
    return length <= limit;
}

static bool fit_list(void *elements, size_t size, u_int *count, u_int limit, xdrproc_t codec)
{
    bool within = *count <= limit;

    while (*count > limit)
        xdr_free(codec, (char *)elements + --*count * size);
    return within;
}

#define FIT_LIST(Type, owner, field, limit)                                                        \
    fit_list(VAL(owner, field), sizeof(Type), &LEN(owner, field), limit, XDR_CODEC(Type))

bool draft_fit(Draft *draft)
{
    Node *node = &draft->node;
    bool whole = true;

    if (!fit_text(&node->url, URL_MAX))
        *node->url = '\0';
    trim(node->url);
    whole &= fit_text(&node->title, TITLE_MAX);
    whole &= fit_text(&node->note, NOTE_MAX);
    whole &= FIT_LIST(Label, node, tags, TAGS_MAX);
    whole &= FIT_LIST(Attribute, node, attributes, ATTRIBUTES_MAX);
    whole &= FIT_LIST(Filing, draft, filings, FILINGS_MAX);
    whole &= FIT_LIST(Visit, draft, visits, HISTORY_MAX);
    FOR_EACH(tag, node, tags)
        whole &= fit_text(tag, LABEL_MAX);
    FOR_EACH(attribute, node, attributes) {
        whole &= fit_text(&attribute->name, LABEL_MAX);
        whole &= fit_text(&attribute->value, VALUE_MAX);
    }
    FIT_LIST(Label, &node->reason, words, REASON_WORDS_MAX);
    FOR_EACH(word, &node->reason, words)
        fit_text(word, LABEL_MAX);
    fit_text(&node->reason.seed, URL_MAX);
    fit_text(&draft->body.content_type, LABEL_MAX);
    return whole;
}

bool text_is_true(const char *text)
{
    return text && (strcmp(text, "1") == 0 || g_ascii_strcasecmp(text, "true") == 0 ||
                    g_ascii_strcasecmp(text, "yes") == 0);
}

static bool has_scheme(const char *text)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-");

    return length > 1 && g_ascii_isalpha(*text) && text[length] == ':' && text[length + 1] &&
           text[length + 1] != ' ';
}

char *link_from_text(const char *text)
{
    g_autofree char *link = trim(g_utf8_make_valid(text ? text : "", -1));
    bool is_number = !link[strspn(link, G_CSET_DIGITS ".")];

    if (has_scheme(link))
        return g_steal_pointer(&link);

    g_autofree char *typed =
        strchr(link, '.') && !strpbrk(link, " \"") && !is_number ? typed_url(link) : NULL;

    return url_is_web(typed ? typed : "") ? g_steal_pointer(&typed) : NULL;
}

static int by_page(const void *id, const void *flags)
{
    Id wanted = *(const Id *)id, found = ((const PageFlags *)flags)->id;

    return (wanted > found) - (wanted < found);
}

unsigned flags_of_page(const FlagList *list, Id page)
{
    const PageFlags *found = LEN(list, pages) ? bsearch(&page, VAL(list, pages), LEN(list, pages),
                                                        sizeof *found, by_page)
                                              : NULL;

    return found ? found->flags : 0;
}
