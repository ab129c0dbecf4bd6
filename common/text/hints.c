#include "common/text/hints.h"

#include "common/base/key.h"
#include "common/text/html-sax.h"

enum { WORD_SIZE = 32, PREFIX_MIN = 5 };

/* Marks of words, beside the hints: a name with both of the first two stands for the text. */
enum {
    STORY = 1 << 16,
    SUBSTANCE = 1 << 17,
    QUOTED = 1 << 18,
    MODIFIER = 1 << 19,
    PREFIX = 1 << 20
};

/* A word that ends in '*' may go on. */
static const struct {
    Hints marks;
    const char *words;
} vocabulary[] = {
    { HINT_FOREIGN | HINT_COMMENT,
      "comment comments commentlist commentaire commentaires kommentar "
      "kommentare comentario comentarios replies" },
    { HINT_FOREIGN | HINT_CHROME, "commentform commentbox disqus* respond trackback* pingback*" },
    { HINT_FOREIGN,
      "cookie* consent* gdpr dsgvo cmp onetrust didomi usercentrics modal popup dialog" },
    { HINT_ASIDE | HINT_BUTTON, "button btn" },
    { HINT_ASIDE, "banner cta login register disclaimer" },
    { HINT_ASIDE | HINT_CHROME,
      "nav navi navbar navigat* navheader navfooter navbox subnav topnav mainnav sidenav menu "
      "menus submenu mainmenu menubar breadcrumb* crumbs pager paginat* paging toolbar topbar "
      "masthead footer* foot sidebar* sphinxsidebar aside rail skip skiplink* offcanvas dropdown "
      "share* sharing social* addthis* follow like likes rating ratings vote print "
      "related* recommend* similar popular trending teaser* readmore more next prev previous "
      "outbrain taboola promo* sponsor* advert* ad ads adsense werbung anzeige "
      "newsletter* subscri* signup paywall donate donation search "
      "tags taglist tagcloud categories keywords meta metadata postmeta postmetadata byline* "
      "author* bio date dateline timestamp published posted caption credit credits copyright "
      "gallery slideshow slider carousel lightbox tooltip "
      "editsection noprint nocontent" },
    { HINT_PICTURE, "image img photo picture bild foto" },
    { QUOTED, "embed tweet" },
    { STORY, "article artikel entry post story blog news beitrag" },
    { SUBSTANCE, "body content text inhalt" },
    { STORY | SUBSTANCE, "articlebody articletext articlecontent postbody postcontent storybody "
                         "storytext entrytext entrycontent bodytext" },
    { HINT_SECTION, "section sect refsect refentry chapter table example" },
    /* What follows these describes the element or its subject, as in "has-sidebar". */
    { MODIFIER, "has no not non with without is tag category topic format status enable enabled" },
};

static void *index_vocabulary(G_GNUC_UNUSED void *unused)
{
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
        g_autofree char **words = g_strsplit(vocabulary[i].words, " ", -1);

        for (char **word = words; *word; word++) {
            char *star = strchr(*word, '*');

            if (star)
                *star = '\0';
            g_hash_table_insert(table, *word,
                                GUINT_TO_POINTER(vocabulary[i].marks | (star ? PREFIX : 0)));
        }
    }
    return table;
}

static Hints marks_of_word(char *word, size_t length)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *table = g_once(&once, index_vocabulary, NULL);

    for (size_t size = length; size == length || size >= PREFIX_MIN; size--) {
        word[size] = '\0';

        Hints marks = GPOINTER_TO_UINT(g_hash_table_lookup(table, word));

        if (marks && (size == length || marks & PREFIX))
            return marks;
    }
    return 0;
}

/* Of one name, such as "post-footer" or "articleBody". */
static Hints hints_of_name(const char *at, const char *end)
{
    Hints marks = 0;

    while (at < end && !(marks & MODIFIER)) {
        char word[WORD_SIZE];
        size_t length = 0;

        while (at < end && g_ascii_isalpha(*at) && length < WORD_SIZE - 1 &&
               !(length > 0 && g_ascii_isupper(*at) && g_ascii_islower(at[-1])))
            word[length++] = (char)(*at++ | 0x20);
        if (length > 0)
            marks |= marks_of_word(word, length);
        else
            at++;
    }
    if (marks & (HINT_ASIDE | HINT_FOREIGN) && !(marks & QUOTED))
        return marks & (HINT_ASIDE | HINT_FOREIGN | HINT_COMMENT | HINT_CHROME | HINT_BUTTON);
    return (marks & STORY && marks & SUBSTANCE ? HINT_TEXT : 0) |
           (marks & (HINT_SECTION | HINT_PICTURE));
}

static bool hides(const char *name, size_t length)
{
    static const char *const names[] = { "hidden",          "sr-only",        "screen-reader-text",
                                         "visually-hidden", "visuallyhidden", "invisible",
                                         "headerlink" };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (*name == *names[i] && strncmp(name, names[i], length) == 0 && !names[i][length])
            return true;
    return false;
}

static Hints hints_of_names(const char *names)
{
    Hints hints = 0;

    for (const char *at = names; *(at += strspn(at, " \t\r\n"));) {
        size_t length = strcspn(at, " \t\r\n");

        hints |= hides(at, length) ? HINT_HIDDEN : hints_of_name(at, at + length);
        at += length;
    }
    return hints;
}

/* A site uses the same few classes again and again. */
static Hints hints_of_classes(const char *classes)
{
    static _Thread_local struct {
        uint32_t check;
        Hints hints;
    } cache[512];
    uint64_t hash = keyed_hash(classes, strlen(classes));
    size_t slot = hash % G_N_ELEMENTS(cache);

    if (cache[slot].check != hash >> 32) {
        cache[slot].check = hash >> 32;
        cache[slot].hints = hints_of_names(classes);
    }
    return cache[slot].hints;
}

static Hints hints_of_role(const char *role)
{
    static const char *const asides[] = { "navigation", "banner", "complementary", "contentinfo",
                                          "search",     "menu",   "menubar",       "toolbar",
                                          "tooltip",    NULL };

    if (strstr(role, "dialog"))
        return HINT_FOREIGN;
    if (strcmp(role, "main") == 0)
        return HINT_MAIN;
    if (strcmp(role, "button") == 0)
        return HINT_ASIDE | HINT_BUTTON;
    return g_strv_contains(asides, role) ? HINT_ASIDE | HINT_CHROME : 0;
}

static bool style_hides(const char *style)
{
    const char *display = strstr(style, "display:");

    return display && g_str_has_prefix(display + 8 + strspn(display + 8, " "), "none");
}

/* Manuals make ids such as "method.next" and "KEYWORDS-TABLE" from the subject. */
static bool names_a_subject(const char *id)
{
    return strchr(id, '.') ||
           (!id[strspn(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-")] && strchr(id, '-'));
}

Hints hints_of(const char **attributes)
{
    Hints hints = 0, by_id = 0;

    for (; *attributes; attributes += 2) {
        const char *name = attributes[0], *value = attributes[1];

        if (same_name(name, "class") || same_name(name, "itemprop"))
            hints |= hints_of_classes(value);
        else if (same_name(name, "id"))
            by_id = names_a_subject(value) ? 0 : hints_of_names(value);
        else if (same_name(name, "role"))
            hints |= hints_of_role(value);
        else if (same_name(name, "hidden") || (same_name(name, "style") && style_hides(value)))
            hints |= HINT_HIDDEN;
    }
    if (by_id & (HINT_ASIDE | HINT_FOREIGN) && !(hints & (HINT_ASIDE | HINT_FOREIGN)))
        hints |= HINT_NAMED;
    return hints | (by_id & ~HINT_HIDDEN);
}
