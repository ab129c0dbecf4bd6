/* An article on several pages: which link leads on, and what the pages have in common. */
#include "common/extract/next-page.h"

#include "common/base/key.h"
#include "common/extract/page-number.h"
#include "common/extract/survey.h"
#include "common/page/packed.h"
#include "common/url/url.h"

enum {
    PAGER_MAX = 120,
    LABEL_SIZE = 24,
    PARAGRAPH_MIN = 60,
    CANDIDATES_MAX = 200,
    ANCHORS_MAX = 20000
};

/* A document's place among the pages of its article. */
typedef struct {
    const HtmlReading *reading;
    Key as_first; /* the stem, if a number in its URL is no page's */
    PageNumber own;
    size_t prefix; /* of its URL, which they all share */
} PagePosition;

/* What the links to the article's other pages say. */
typedef struct {
    bool declared;    /* rel=next leads to the next page */
    bool linked;      /* a link outside the comments does */
    bool by_numeral;  /* that link's text is the number */
    bool to_first;    /* a link leads to the stem, which is an article's first page */
    bool to_number_1; /* a link other than a pager's leads to the first of a series */
} PagerEvidence;

static PagePosition place_of(const HtmlReading *r)
{
    return (PagePosition){ r, page_stem_of(r->url), page_number_of(r->url),
                           page_prefix_length(r->url) };
}

static bool same_key(Key a, Key b)
{
    return key_equal(&a, &b);
}

static bool is_numeral(const Outline *outline, const Anchor *anchor, unsigned number)
{
    const char *text = outline->text->str;

    if (anchor->block == NO_BLOCK || anchor->end - anchor->start > LABEL_SIZE)
        return false;

    g_autofree char *label = g_strndup(text + anchor->start, anchor->end - anchor->start);

    return page_number_in_label(label) == number;
}

static bool follows(const PagePosition *place, PageNumber page)
{
    /* Some sites count from 0, so that their second page is ?page=1. */
    if (page.number && same_key(page.stem, place->as_first))
        return page.number == 2 || (page.number == 1 && page.named);
    return place->own.number && same_key(page.stem, place->own.stem) &&
           page.number == place->own.number + 1;
}

static void weigh_anchor(const PagePosition *place, const Anchor *anchor, const char *next,
                         PagerEvidence *e)
{
    const Outline *outline = place->reading->outline;
    g_autofree char *url = url_resolve(place->reading->base, anchor->href);

    if (!url || strncmp(url, place->reading->url, place->prefix) != 0 ||
        (anchor->block != NO_BLOCK && BLOCK(outline, anchor->block)->foreign))
        return;

    PageNumber page = page_number_of(url);

    if (strcmp(url, next) == 0) {
        e->declared |= anchor->is_next;
        e->linked = true;
        e->by_numeral |= is_numeral(outline, anchor, page.number);
    } else if (place->own.number && page.number == 1 && same_key(page.stem, place->own.stem)) {
        e->to_number_1 |= !is_numeral(outline, anchor, 1);
    } else if (place->own.number) {
        e->to_first |= same_key(page_stem_of(url), place->own.stem);
    }
}

static bool is_next_page(const PagePosition *place, const char *url, bool continues)
{
    const GArray *anchors = place->reading->outline->anchors;
    PageNumber page = page_number_of(url);
    g_autofree char *digits = g_strdup_printf("%u", page.number);
    bool may_be_a_series = place->own.number && !page.named && !continues;
    PagerEvidence e = { 0 };

    for (uint32_t i = 0; i < MIN(anchors->len, ANCHORS_MAX); i++) {
        const Anchor *anchor = &g_array_index(anchors, Anchor, i);

        if (may_be_a_series || strstr(anchor->href, digits))
            weigh_anchor(place, anchor, url, &e);
    }
    if (page.number == 1)
        return e.declared;
    if (page.named || continues)
        return e.linked;
    if (same_key(page.stem, place->as_first))
        return e.declared || e.by_numeral;

    /* From one bare number to the next is also how posts, chapters and comics go on. */
    if (e.to_number_1 || page.number > PAGE_PARTS_MAX)
        return false;
    return e.by_numeral ||
           (e.declared && place->own.number > 1 && (page.number == 3 || e.to_first));
}

static bool may_be_numbered(const char *url, const char *own, size_t prefix)
{
    return strncmp(url, own, prefix) == 0 && strpbrk(url + prefix, "123456789");
}

Link *reading_next_page(const HtmlReading *reading, bool continues, Links *links)
{
    enum { WEIGHED_MAX = 3 };
    size_t prefix = reading->url ? page_prefix_length(reading->url) : 0;
    unsigned candidates = 0, weighed = 0;
    PagePosition place = { 0 };
    Link *next = NULL;
    unsigned next_number = 0;

    FOR_EACH(link, links, items) {
        if (!prefix || candidates == CANDIDATES_MAX || weighed == WEIGHED_MAX)
            break;
        if (!may_be_numbered(link->url, reading->url, prefix))
            continue;

        PageNumber page = page_number_of(link->url);

        if (page.number && candidates++ == 0)
            place = place_of(reading);
        if (!page.number || !follows(&place, page) || (next && page.number >= next_number))
            continue;
        weighed++;
        if (is_next_page(&place, link->url, continues)) {
            next = link;
            next_number = page.number;
        }
    }
    return next;
}

static bool leads_within(const HtmlReading *r, Key article, const Anchor *anchor)
{
    g_autofree char *url = url_resolve(r->base, anchor->href);
    PageNumber page = url ? page_number_of(url) : (PageNumber){ 0 };

    return url &&
           ((page.number && same_key(page.stem, article)) || same_key(page_stem_of(url), article));
}

/* Such as "Pages:", "2" or "Page 2 of 3". */
static bool is_pager_label(const Outline *outline, uint32_t index)
{
    const Block *block = BLOCK(outline, index);
    const char *start = outline->text->str + block->start;
    size_t size = block->end - block->start;

    return size <= LABEL_SIZE && !block->heading && !block->code &&
           BOX(outline, block->box)->kind != BOX_CELL &&
           (g_ascii_isdigit(start[size - 1]) || start[size - 1] == ':');
}

static void drop_pager(HtmlReading *r, Key article)
{
    const Outline *outline = r->outline;
    bool *kept = r->main_text.kept;

    for (uint32_t i = 0; i < MIN(outline->anchors->len, ANCHORS_MAX); i++) {
        const Anchor *anchor = &g_array_index(outline->anchors, Anchor, i);
        uint32_t index = anchor->block;

        if (index == NO_BLOCK || BLOCK(outline, index)->heading ||
            block_size(BLOCK(outline, index)) > PAGER_MAX ||
            block_prose(outline, BLOCK(outline, index)) > LABEL_SIZE ||
            !leads_within(r, article, anchor))
            continue;
        kept[index] = false;
        if (index > 0 && is_pager_label(outline, index - 1))
            kept[index - 1] = false;
        if (index + 1 < outline->blocks->len && is_pager_label(outline, index + 1))
            kept[index + 1] = false;
    }
}

static char *block_text(const Outline *outline, uint32_t index)
{
    const Block *block = BLOCK(outline, index);

    return g_strndup(outline->text->str + block->start, block->end - block->start);
}

/* From one end of the text, up to its first new paragraph, heading, list or code. */
static void drop_seen(HtmlReading *r, GHashTable *seen, uint32_t from, int step)
{
    for (uint32_t i = from; i < r->outline->blocks->len; i += step) {
        const Block *block = BLOCK(r->outline, i);
        BoxKind kind = BOX(r->outline, block->box)->kind;

        if (!r->main_text.kept[i])
            continue;

        g_autofree char *text = block_text(r->outline, i);

        if (block->code || kind == BOX_CELL)
            return;
        if (g_hash_table_contains(seen, text))
            r->main_text.kept[i] = false;
        else if (block->heading == BOX_HEADING || kind == BOX_ITEM ||
                 block_prose(r->outline, block) > PARAGRAPH_MIN)
            return;
    }
}

/* A further page may add its number to the headline. */
static void drop_headline(HtmlReading *r, const HtmlReading *first)
{
    if (r->main_text.headline == NO_BLOCK || first->main_text.headline == NO_BLOCK)
        return;

    g_autofree char *own = block_text(r->outline, r->main_text.headline);
    g_autofree char *headline = block_text(first->outline, first->main_text.headline);

    if (g_str_has_prefix(own, headline) && strlen(own) <= strlen(headline) + LABEL_SIZE)
        r->main_text.kept[r->main_text.headline] = false;
}

void readings_drop_repeats(HtmlReading *readings, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(text_hash, g_str_equal, g_free, NULL);
    Key article = page_number_of(readings[1].url).stem;

    for (HtmlReading *r = readings; r < readings + count; r++) {
        drop_pager(r, article);
        if (r > readings) {
            drop_headline(r, readings);
            drop_seen(r, seen, 0, 1);
            drop_seen(r, seen, r->outline->blocks->len - 1, -1);
        }
        for (uint32_t i = 0; i < r->outline->blocks->len; i++)
            if (r->main_text.kept[i])
                g_hash_table_add(seen, block_text(r->outline, i));
    }
}
