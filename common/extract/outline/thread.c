/* Forums mark their posts as blogs mark their comments, so the page as a whole must tell. */
#include "common/extract/outline/builder.h"
#include "common/extract/survey.h"

enum { OWN_PROSE_MIN = 50, PATH_SAMPLE = 300 };

static bool url_names_a_forum(const char *url)
{
    static const char *const marks[] = {
        "/forum/",  "/forums/",  "://forum.",  "://forums.",  "://discuss.",  "://discourse.",
        "/thread/", "/threads/", "/viewtopic", "/showthread", "/discussion/", "/discussions/",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strstr(url, marks[i]))
            return true;
    return false;
}

/* These words are common, and name a thread only with its number. */
static bool url_numbers_a_thread(const char *url)
{
    static GRegex *regex;

    if (g_once_init_enter(&regex))
        g_once_init_leave(
            &regex, g_regex_new("/(?:topics?|questions?|t|t/[^/]+|\\w/[^/]+/(?:issues|pull))/\\d|"
                                "/r/\\w+/comments/|/item\\?id=\\d|[?&](?:show)?topic=\\d",
                                G_REGEX_RAW, 0, NULL));
    return g_regex_match_full(regex, url, (gssize)strnlen(url, PATH_SAMPLE), 0, 0, NULL, NULL);
}

/* In microdata or JSON-LD. */
static bool declares(const char *html, const char *schema_type)
{
    for (const char *at = html; (at = strstr(at, schema_type)); at++)
        if (at > html && strchr("/\"", at[-1]) && strspn(at + strlen(schema_type), "\"'>") > 0)
            return true;
    return false;
}

/* An <article> is the page's own even without prose, as when a blog shows a photograph. */
static bool has_own_text(const Outline *outline)
{
    float prose = 0;

    for (uint32_t i = 1; i < outline->boxes->len; i++) {
        const Box *box = BOX(outline, i);

        if (box->hints & (HINT_FOREIGN | HINT_HIDDEN))
            i = box->end - 1;
        else if (box->hints & HINT_ARTICLE)
            return true;
    }
    for (uint32_t i = 0; i < outline->blocks->len && prose < OWN_PROSE_MIN; i++) {
        const Block *block = BLOCK(outline, i);

        if (!block->foreign && !block->framing)
            prose += block_prose(outline, block);
    }
    return prose >= OWN_PROSE_MIN;
}

/* A blog's post has its own headline, or a heading that leads to its page. */
static bool is_titled(const Outline *outline, const Box *box)
{
    enum { OPENING_BLOCKS = 4 };

    for (uint32_t i = box->first_block; i < MIN(box->end_block, box->first_block + OPENING_BLOCKS);
         i++)
        if (BLOCK(outline, i)->heading == BOX_HEADLINE ||
            block_is_linked_heading(BLOCK(outline, i)))
            return true;
    return false;
}

static float prose_of(const Outline *outline, const Box *box)
{
    float prose = 0;

    for (uint32_t i = box->first_block; i < box->end_block; i++)
        prose += BLOCK(outline, i)->framing ? 0 : block_prose(outline, BLOCK(outline, i));
    return prose;
}

/* Whether posts of one class, which only a forum has several of, hold most of the prose. */
static bool is_row_of_posts(const Outline *outline)
{
    uint32_t style = 0, count = 0;
    float prose = 0;

    for (uint32_t i = 1; i < outline->boxes->len; i++) {
        const Box *box = BOX(outline, i);

        if (!(box->hints & HINT_POST) || (count && box->style != style) || is_titled(outline, box))
            continue;

        float own = prose_of(outline, box);

        if (own > 0 && (count || !BLOCK(outline, box->first_block)->foreign)) {
            style = box->style;
            prose += own;
            count++;
        }
        i = box->end - 1;
    }
    return count > 1 && prose > 0.7F * prose_of(outline, BOX(outline, 0));
}

static bool is_thread(const Outline *outline, const char *url, const char *html)
{
    unsigned comments = 0, posts = 0;

    for (uint32_t i = 1; i < outline->boxes->len; i++) {
        comments += (BOX(outline, i)->hints & HINT_COMMENT) != 0;
        posts += (BOX(outline, i)->hints & HINT_POST) != 0;
    }
    if (url && url_names_a_forum(url))
        return true;
    if (comments == 0 && posts < 2)
        return false;
    return (url && url_numbers_a_thread(url)) || (comments && !has_own_text(outline)) ||
           (posts > 1 && is_row_of_posts(outline)) || declares(html, "DiscussionForumPosting") ||
           declares(html, "QAPage");
}

void outline_note_thread(Outline *outline, const char *url, const char *html)
{
    outline->is_thread = is_thread(outline, url, html);
    if (!outline->is_thread)
        return;
    for (uint32_t i = 1; i < outline->boxes->len; i++)
        if (BOX(outline, i)->hints & HINT_COMMENT && !(BOX(outline, i)->hints & HINT_CHROME))
            BOX(outline, i)->hints &= ~(Hints)HINT_FOREIGN;
    for (uint32_t i = 0; i < outline->blocks->len; i++)
        BLOCK(outline, i)->aside -= BLOCK(outline, i)->comment;
}
