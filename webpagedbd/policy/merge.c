#include "webpagedbd/policy/merge.h"

#include "common/base/utf8.h"
#include "common/library/description.h"
#include "common/library/note.h"
#include "webpagedbd/policy/dates.h"
#include "webpagedbd/policy/edits.h"

#include <math.h>

const char *draft_fault(const Draft *draft)
{
    const char *url = draft->node.url;

    if (!url[strspn(url, " \t\r\n")])
        return "it has no URL";
    if (draft->node.kind != NODE_BOOKMARK && draft->node.kind != NODE_FIND)
        return "it is neither a bookmark nor a find";
    return NULL;
}

bool entry_was_removed(const Entry *entry)
{
    return entry->node.deleted && !(entry->edited & EDITED_MUTED) &&
           (entry->node.kind == NODE_BOOKMARK || entry->touched || entry->node.dismissed);
}

float score_or_zero(float score)
{
    return isfinite(score) ? score : 0;
}

void entry_begin(Entry *entry, const Node *draft, unsigned flags, Instant now)
{
    Node *node = &entry->node;
    bool bookmark = draft->kind == NODE_BOOKMARK;

    entry->edited = 0;
    entry_set_url(entry, draft->url);
    entry->purged = false;
    node->kind = draft->kind;
    node->kept = bookmark && draft->kept;
    node->dismissed = draft->dismissed;
    node->unread = node->archived = false;
    node->score = score_or_zero(draft->score);
    node->added = date_or(draft->added, now, now);
    node->bookmarked = bookmark ? date_or(draft->bookmarked, node->added, now) : 0;
    node->deleted = draft->deleted || draft->dismissed ? date_or(draft->deleted, now, now) : 0;
    entry->touched = node->kept || node->deleted;
    entry_take_flags(entry, flags);
    Reason_clear(&node->reason);
    XDR_COPY(Reason, &node->reason, &draft->reason);
}

/* A saved note is the user's own word on the page, to which no import adds. */
static bool merge_note(Entry *entry, const char *offered, bool save)
{
    if (is_empty(offered))
        return true;
    if (!save)
        return entry->edited & EDIT_NOTE || note_add(&entry->node.note, offered);
    text_replace(&entry->node.note, offered);
    entry->edited |= EDIT_NOTE;
    return true;
}

static bool names_folder(const Draft *draft)
{
    FOR_EACH(filing, draft, filings)
        if (LEN(&filing->path, names) > 0)
            return true;
    return false;
}

/* The user has a bookmark of what Fossick found: their spelling and their folders prevail. */
static void adopt_find(Entry *entry, const Draft *draft, Instant now)
{
    entry_keep(entry, date_or(draft->node.added, now, now));
    entry_set_url(entry, draft->node.url);
    if (names_folder(draft) && entry->left_clusters->len == 0)
        LEN(&entry->node, placements) = 0;
}

/* The earlier date counts, whichever comes first. So an import mends one that had no dates. */
static void merge_date(Entry *entry, Instant offered, Instant now)
{
    Instant added = entry->node.added;

    entry_set_added(entry, MIN(added, date_or(offered, added, now)));
}

bool entry_merge(Entry *entry, const Draft *draft, InsertMode mode, Instant now)
{
    const Node *offered = &draft->node;
    Node *node = &entry->node;
    bool save = mode == INSERT_SAVE;
    unsigned edited = save ? 0 : entry->edited;

    if (offered->kind == NODE_BOOKMARK && !offered->deleted && !offered->dismissed) {
        if (node->kind == NODE_FIND && !(edited & EDITED_KIND))
            adopt_find(entry, draft, now);
        entry_restore(entry);
    }
    if (!node->id || (!save && node->bookmarked == node->added && !(edited & EDIT_ADDED)))
        merge_date(entry, offered->added, now);
    if (!is_empty(offered->title) && (save || (is_empty(node->title) && !(edited & EDIT_TITLE))))
        text_replace(&node->title, offered->title);
    node->unread |= offered->unread && !(edited & EDIT_UNREAD);
    node->archived |= offered->archived && !(edited & EDIT_ARCHIVED);
    FOR_EACH(tag, offered, tags)
        entry_add_tag(entry, *tag, save);
    FOR_EACH(attribute, offered, attributes)
        if (!(edited & EDIT_ATTRIBUTES) && !is_empty(attribute->name))
            entry_set_attribute(entry, attribute, save);
    /* The purger takes untouched finds, and must not take the user's words with them. */
    entry->touched |= !is_empty(offered->note) || LEN(offered, tags) > 0 || LEN(draft, visits) > 0;
    return merge_note(entry, offered->note, save);
}

/* ---- Duplicates ---- */

bool notes_do_not_fit(Id page, GError **error)
{
    return fail(error, STATUS_TOO_LARGE,
                _("the notes of page %u and its duplicates are too long for one page"), page);
}

/* A page has one title and one description, so a second of the user's goes into its note. */
static bool absorb_words(Node *node, const Node *duplicate)
{
    g_autofree char *own = description_of(node);
    g_autofree char *offered = description_of(duplicate);
    bool title_is_known = strstr(node->title, duplicate->title) ||
                          g_strcmp0(duplicate->title, duplicate->content.title) == 0;

    return (title_is_known || note_add(&node->note, duplicate->title)) &&
           (strstr(own, offered) || note_add(&node->note, offered)) &&
           note_add(&node->note, duplicate->note);
}

bool entry_absorb(Entry *entry, const Node *duplicate, Instant now, GError **error)
{
    Node *node = &entry->node;

    entry->touched = true;
    if (duplicate->kind == NODE_BOOKMARK)
        entry_keep(entry, now);
    if (is_empty(node->title))
        text_replace(&node->title, duplicate->title);
    entry_set_added(entry, MIN(node->added, duplicate->added));
    node->unread |= duplicate->unread;
    node->archived &= duplicate->archived;
    FOR_EACH(attribute, duplicate, attributes)
        entry_set_attribute(entry, attribute, false);
    FOR_EACH(placement, duplicate, placements)
        if (!entry_place(entry, *placement, true))
            return fail(error, STATUS_TOO_LARGE, _("a page is in at most %d folders"), FILINGS_MAX);
    return entry_add_tags(entry, VAL(duplicate, tags), LEN(duplicate, tags), error) &&
           (absorb_words(node, duplicate) || notes_do_not_fit(node->id, error));
}
