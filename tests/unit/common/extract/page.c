#include "common/extract/page.h"

#include "common/words/words.h"
#include "tests/support/test.h"

#define URL "https://blog.example.org/2020/rye-bread.html"
#define PROSE                                                                                      \
    "Rye flour holds little gluten, so the dough stays sticky and is better stirred than kneaded. "
#define STORY "<p>" PROSE PROSE "</p><p>" PROSE PROSE PROSE "</p><p>" PROSE PROSE "The end.</p>"
#define OTHER "This is what somebody else thinks of it, at a length that makes it look like prose. "

static Page *read_as(const char *type, const char *body)
{
    Page *page;

    assert_ok(page = page_read(URL, type, body, strlen(body), &error));
    return page;
}

static Page *read_html(const char *html)
{
    return read_as("text/html", html);
}

static const Link *link_to(const Page *page, const char *url)
{
    FOR_EACH(link, &page->links, items)
        if (strcmp(link->url, url) == 0)
            return link;
    fail_msg("no link to %s", url);
}

static uint32_t count_of(const Page *page, const char *text, Context context)
{
    Token token;
    Word word;

    tokenizer_next(&(Tokenizer){ text, strlen(text), 0, stemming_of(page->facts.language) },
                   &token);
    for (WordReader r = { VAL(page, words), LEN(page, words) }; word_next(&r, &word);)
        if (word.id == token.id)
            return word.counts[context];
    return 0;
}

TEST(the_facts_come_from_the_markup)
{
    g_autoptr(Page) page = read_html(
        "<html lang=de-AT><title> Gr\xfc\xdf\x65\n&amp; mehr </title><meta charset=iso-8859-1>"
        "<meta name=description content='Kurz'><meta name=ROBOTS content='noindex, nofollow'>"
        "<svg><title>icon</title></svg><img src=a><noscript><img src=a></noscript><a href=/x>x</a>");

    assert_string_equal(page->facts.title, "Grüße & mehr");
    assert_string_equal(page->facts.description, "Kurz");
    assert_string_equal(page->facts.language, "de");
    assert_true(page->facts.noindex);
    assert_int_equal(page->facts.images, 1);
    assert_true(link_to(page, "https://blog.example.org/x")->flags & LINK_NOFOLLOW);
}

TEST(missing_facts_come_from_the_text)
{
    g_autoptr(Page) page =
        read_html("<h1>Rye</h1><p>Kingdom: Plantae Division: Magnoliophyta Class: Liliopsida "
                  "Order: Poales Family: Poaceae." STORY);

    assert_string_equal(page->facts.title, "Rye");
    assert_string_equal(page->facts.language, "en");
    assert_true(g_str_has_prefix(page->facts.description, "Rye flour holds"));
}

TEST(the_words_outrank_a_language_left_in_the_theme)
{
    static const char *const cases[][2] = {
        { "de", "Der Teig ist nicht fest, und das Brot wird mit den Händen auf ein Blech gelegt." },
        { "fr", "Le pain est dans le four et la pâte qui reste est pour une tarte avec du sel." },
        { "ru", "Это хлеб из ржи, и он не был готов, как для нас или по рецепту." },
        { "zh", "今天学习烤面包" },
        { "ja", "今日はパンを焼きます" },
        { "en", "Kindergarten, die cast, Zeitgeist." },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html = g_strconcat("<html lang=en><p>", cases[i][1], NULL);
        g_autoptr(Page) page = read_html(html);

        assert_string_equal(page->facts.language, cases[i][0]);
    }
}

TEST(the_text_has_a_line_for_each_block)
{
    g_autoptr(Page) page = read_html(
        "<p>One <b>tw</b>o&nbsp; thr&shy;ee<br>four<script>x</script><template>t</template></p>"
        "<pre>\r\nif a:\r    <span class=comment># b</span>\n</pre>"
        "<table><tr><td>a<td>b<tr><td>c</table><p>" PROSE "<button>Copy</button>");

    assert_true(g_str_has_prefix(page->text, "One two three\nfour\nif a:\n    # b\na\tb\nc\nRye"));
    assert_true(g_str_has_suffix(page->text, "kneaded."));
}

TEST(only_the_article_is_kept_of_a_crowded_page)
{
    static const char *const clutter[] = {
        "<nav><p>" OTHER "</nav>",
        "<div id=comments><p>" OTHER OTHER OTHER OTHER "<p>" OTHER OTHER OTHER OTHER OTHER OTHER
        "</div>",
        "<div class=cookieBanner><h1>Privacy</h1><p>" OTHER OTHER OTHER OTHER "</div>",
        "<div role=dialog><p>" OTHER OTHER OTHER OTHER OTHER OTHER OTHER OTHER OTHER OTHER "</div>",
        "<div class=x1><h2>Hello</h2><p>We use cookies. " OTHER OTHER "<p>" OTHER OTHER "</div>",
        "<div><h3><a href=/next>Another story</a></h3><p>" OTHER OTHER "</div>",
        "<figure><img src=a><p>" OTHER "</figure>",
        "<div style='display: none'>" OTHER "</div>",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(clutter); i++) {
        g_autofree char *html = g_strdup_printf(
            "<title>Rye bread</title>%s<div class=sidebar-layout><h1>Rye bread</h1>" STORY
            "%s</div>",
            clutter[i], clutter[i]);
        g_autoptr(Page) page = read_html(html);

        assert_lacks(page->text, "somebody");
        assert_contains(page->text, "The end.");
        assert_int_equal(page->facts.kind, PAGE_ARTICLE);
    }
}

TEST(a_manual_keeps_sections_that_sound_like_furniture)
{
    g_autoptr(Page) page = read_html(
        "<h1>Syntax</h1>" STORY "<section id=comments><h2>Comments<a class=headerlink "
        "href=#comments>¶</a></h2><p>They start with a hash.</section>"
        "<div class=section id=search><h2><a href=search.html>search</a><a href=#search></a></h2>"
        "<p>It finds things.</div>");

    assert_contains(page->text, "Comments\nThey start with a hash.\nsearch\nIt finds things.");
}

TEST(a_manual_keeps_a_table_whose_id_sounds_like_furniture)
{
    g_autoptr(Page) page = read_html(
        "<h1>Key words</h1>" STORY "<div id=KEYWORDS-TABLE><table><tr><td>ABORT<td>reserved</table>"
        "</div><div class=table id=search-options><table><tr><td>depth<td>a number</table></div>");

    assert_contains(page->text, "ABORT");
    assert_contains(page->text, "depth");
}

#define REPLIES                                                                                    \
    "<div class=comments><div class=comment><p>" OTHER "First.</div>"                              \
    "<div class=comment><div class=comment-meta>Posted on Monday.</div><p>" OTHER                  \
    "Last.</div></div>"

TEST(a_forum_thread_keeps_its_replies)
{
    static const struct {
        const char *url, *html;
    } threads[] = {
        { "https://example.org/forum/12",
          "<h1>Rye</h1><div class=post-body>" STORY "</div>" REPLIES },
        { URL, "<div itemtype=\"https://schema.org/DiscussionForumPosting\"><h1>Rye</h1>" STORY
               "</div>" REPLIES },
        { URL, "<h1>Rye</h1>" REPLIES "<footer>" PROSE "</footer>" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        const char *html = threads[i].html;
        g_autoptr(Page) page = page_read(threads[i].url, "text/html", html, strlen(html), NULL);

        assert_contains(page->text, "First.");
        assert_contains(page->text, "Last.");
        assert_lacks(page->text, "Monday");
    }
}

TEST(the_shortest_article_is_kept_without_its_comments)
{
    g_autoptr(Page) brief = read_html("<h1>Rye</h1><p>" PROSE "</p>" REPLIES);
    g_autoptr(Page) photo = read_html("<article><h1>Rye</h1><img src=a></article>" REPLIES);

    assert_lacks(brief->text, "somebody");
    assert_lacks(photo->text, "somebody");
}

TEST(a_table_of_contents_keeps_its_text_and_links)
{
    g_autoptr(GString) html =
        g_string_new("<nav><a href=/>Home</a></nav><div><h1>Contents</h1><p>" PROSE "<ul>");

    for (int i = 0; i < 20; i++)
        g_string_append_printf(html, "<li><a href=%d.html>Chapter number %d</a>", i, i);
    g_string_append(html, "</ul></div><div class=footer>" OTHER OTHER OTHER OTHER OTHER "</div>");

    g_autoptr(Page) page = read_html(html->str);

    assert_int_equal(page->facts.kind, PAGE_INDEX);
    assert_true(g_str_has_suffix(page->text, "Chapter number 19"));
    assert_int_equal(link_to(page, "https://blog.example.org/2020/7.html")->flags, 0);
    assert_int_equal(link_to(page, "https://blog.example.org/")->flags, LINK_NAVIGATION);
}

TEST(each_target_is_listed_once_with_its_place_in_the_text)
{
    g_autoptr(Page) page = read_html(
        "<base href=/b/><link rel=alternate type=application/atom+xml href=feed>"
        "<nav><a href=oven rel=nofollow>Menu</a><a href=logo><img alt=Logo></a></nav>" STORY
        "<p>" PROSE "<a href='./oven#top'>A hot\n<b>oven</b></a> helps, <a href=#x>as</a> "
        "<a href='javascript:void(0)'>do</a> <a href=//other.example/ rel='ugc'>others</a>.");
    const Link *oven = link_to(page, "https://blog.example.org/b/oven");

    assert_int_equal(LEN(&page->links, items), 4);
    assert_string_equal(oven->anchor, "A hot oven");
    assert_int_equal(oven->flags, 0);
    assert_true(g_str_has_prefix(page->text + oven->offset, "A hot oven"));
    assert_string_equal(link_to(page, "https://blog.example.org/b/logo")->anchor, "Logo");
    assert_true(link_to(page, "https://blog.example.org/b/feed")->flags & LINK_FEED);
    assert_int_equal(link_to(page, "https://other.example/")->flags, LINK_NOFOLLOW);
}

TEST(a_link_that_opens_with_white_space_keeps_whole_characters)
{
    g_autoptr(Page) page = read_html("<div><pre>a<a href=/x>\n\n\n<h2>面包</h2></a></pre></div>");

    assert_string_equal(link_to(page, "https://blog.example.org/x")->anchor, "面包");
}

TEST(a_canonical_link_counts_only_within_the_site)
{
    static const char *const cases[][2] = {
        { "https://www.example.org/rye", "https://www.example.org/rye" },
        { "https://example.net/rye", "" },
        { URL "?utm_source=x", "" },
        { "/", "" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html =
            g_strdup_printf("<link rel=canonical href='%s'>" STORY, cases[i][0]);
        g_autoptr(Page) page = read_html(html);

        assert_string_equal(page->facts.canonical, cases[i][1]);
    }
}

#define FALLBACK "<noscript><meta http-equiv=refresh content='0;url=/new'></noscript>"

TEST(only_an_empty_page_is_left_by_its_refresh)
{
    static const char *const cases[][2] = {
        { "<meta http-equiv=refresh content='0;URL=/new'>", "https://blog.example.org/new" },
        { "<meta http-equiv=Refresh content=\"3 ; url = '/new'\">Moved.",
          "https://blog.example.org/new" },
        { "<meta http-equiv=refresh content='0; /new'>", "https://blog.example.org/new" },
        { "<meta http-equiv=refresh content=60>", "" },
        { "<meta http-equiv=refresh content='0;url=file:///x'>", "" },
        { "<meta http-equiv=refresh content='0;url=/new'>" STORY, "" },
        { "<head>" FALLBACK "</head><h1>Undo</h1><p>Takes back the last step.", "" },
        { "<h1>Undo</h1>" FALLBACK, "" },
        { "<head>" FALLBACK "<script>location = '/new'</script>", "https://blog.example.org/new" },
        { FALLBACK "<p>If nothing happens, <a href=/new>go on</a> to the new page.",
          "https://blog.example.org/new" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Page) page = read_html(cases[i][0]);

        assert_string_equal(page->refresh, cases[i][1]);
    }
}

TEST(words_are_counted_in_their_contexts)
{
    g_autoptr(Page) page = read_html("<title>Loaves</title><nav>Archive</nav><h2>Ovens</h2>" STORY
                                     "<p>" PROSE "See <a href=/x>the oven</a>.");

    assert_int_equal(count_of(page, "loaves", CONTEXT_TITLE), 1);
    assert_int_equal(count_of(page, "oven", CONTEXT_BODY), 2);
    assert_int_equal(count_of(page, "oven", CONTEXT_HEADING), 1);
    assert_int_equal(count_of(page, "oven", CONTEXT_ANCHOR), 1);
    assert_int_equal(count_of(page, "gluten", CONTEXT_LEAD), 2);
    assert_int_equal(count_of(page, "bread", CONTEXT_URL), 1);
    assert_int_equal(count_of(page, "html", CONTEXT_URL), 0);
    assert_int_equal(count_of(page, "archive", CONTEXT_BODY), 0);
}

static Page *numbered_words(const char *before, int first)
{
    g_autoptr(GString) html = g_string_new(before);

    for (int i = first; i < first + 2000; i++)
        g_string_append_printf(html, " w%d", i);
    return read_html(html->str);
}

TEST(keys_and_sketches_tell_twins_and_near_twins)
{
    g_autoptr(Page) page = numbered_words("<p>", 0);
    g_autoptr(Page) twin = numbered_words("<nav>Menu</nav><p>", 0);
    g_autoptr(Page) near = numbered_words("<p>", 2);
    g_autoptr(Page) far = numbered_words("<p>", 1000);

    assert_memory_equal(&page->facts.text_key, &twin->facts.text_key, sizeof(Key));
    assert_memory_not_equal(&page->facts.text_key, &near->facts.text_key, sizeof(Key));
    assert_in_range(__builtin_popcountll(page->facts.sketch ^ near->facts.sketch), 0,
                    SKETCH_NEAR_BITS);
    assert_in_range(__builtin_popcountll(page->facts.sketch ^ far->facts.sketch),
                    SKETCH_NEAR_BITS + 1, 64);
}

TEST(plain_text_stays_text)
{
    g_autoptr(Page) page =
        read_as("text/plain", "\r\n# Notes on <b>\r\n\r\n\r\n  see (https://a.example/x).\033\r\n");

    assert_string_equal(page->facts.title, "Notes on <b>");
    assert_string_equal(page->text, "# Notes on <b>\n\n  see (https://a.example/x).");
    assert_true(
        g_str_has_prefix(page->text + link_to(page, "https://a.example/x")->offset, "https"));
}

TEST(a_pdf_gives_its_title_and_text)
{
    g_autoptr(Page) page = read_as(
        NULL,
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        "4 0 obj<</Length 71>>stream\n"
        "BT /F 12 Tf 9 50 Td (Rye needs a sour dough </pre> &amp; time.) Tj ET\nendstream endobj\n"
        "5 0 obj<</Title(Rye & <oats>)>>endobj\ntrailer<</Root 1 0 R/Info 5 0 R>>\n%%EOF");

    assert_string_equal(page->facts.title, "Rye & <oats>");
    assert_string_equal(page->text, "Rye needs a sour dough </pre> &amp; time.");
    assert_fails(page_read(URL, NULL, "%PDF-1.4 cut", 12, &error), STATUS_INVALID, "damaged");
}

TEST(other_types_and_huge_bodies_are_refused)
{
    g_autofree char *huge = g_strnfill(PAGE_BODY_MAX + 1, '<');

    assert_false(page_type_is_readable("image/png"));
    assert_true(page_type_is_readable("Text/HTML; charset=utf-8"));
    assert_fails(page_read(URL, "image/png", "x", 1, &error), STATUS_INVALID, "image/png");
    assert_fails(page_read(URL, NULL, "\x89PNG\r\n\x1a\n\1\2\3", 11, &error), STATUS_INVALID,
                 "not HTML");
    assert_fails(page_read(URL, NULL, huge, PAGE_BODY_MAX + 1, &error), STATUS_TOO_LARGE, "32 MB");
    assert_fails(page_read(URL, NULL, huge, 3000000, &error), STATUS_TOO_LARGE, "tags");
}

#define ASSERT_REFUSED_AS_ZIP(bytes)                                                               \
    assert_fails(page_read(URL, "text/html", bytes, sizeof(bytes) - 1, &error), STATUS_INVALID,    \
                 "ZIP")
#define ZIP "PK\3\4\24\0index.htmlPK\5\6\0\0"

TEST(a_zip_archive_is_refused_by_name_in_any_wrapping)
{
    g_autoptr(Page) unpacked = read_html("<html data-sfz>" STORY);

    assert_contains(unpacked->text, "The end.");
    ASSERT_REFUSED_AS_ZIP(ZIP);
    ASSERT_REFUSED_AS_ZIP("<!doctype html><html><body hidden>Please wait...<!--" ZIP "--></html>");
    ASSERT_REFUSED_AS_ZIP("<html data-sfz><!--" ZIP "--><sfz-extra-data>" STORY
                          "</sfz-extra-data>");
    ASSERT_REFUSED_AS_ZIP("\x89PNG\r\n\x1a\n\0\0tEXt<html data-sfz>" ZIP STORY);
}

TEST(any_soup_of_tags_gives_a_page_that_survives_packing)
{
    static const char *const pieces[] = {
        "<p>",
        "</p>",
        "<div class=sidebar>",
        "<div>",
        "</div>",
        "<a href=/a>",
        "<a href=b#c>",
        "</a>",
        "<h1>",
        "</h1>",
        "<pre>",
        "</pre>",
        "<br>",
        "<td>",
        "<li>",
        "<article>",
        "<main>",
        "<body id=b>",
        "</html>",
        "<title>",
        "</title>",
        "<sup>",
        "</sup>",
        "<sub>",
        "</sub>",
        "<a href=#n>",
        "1",
        "/",
        "<tr>",
        "<td rowspan=3>",
        "<math>",
        "</math>",
        "<mfrac>",
        "<mi>",
        "</mi>",
        "<span class=katex>",
        "<span class=ln>",
        "</span>",
        "<section id=comments><h2>Comments</h2>",
        "<div class=answer>",
        "<button>",
        "<script type=math/tex>é</script>",
        "<script type=application/ld+json>{\"articleBody\": \"<a href=j>A body that only the script has, and that is long enough.</a>\"}</script>",
        " ",
        "\n",
        "&nbsp;",
        "面",
        "\xff",
        PROSE,
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) html = g_string_new(NULL);
        g_auto(PackedPage) packed = { 0 };

        for (int i = 0; i < round % 80; i++)
            g_string_append(html, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        g_autoptr(Page) page = read_html(html->str);

        page_pack(page, &packed);

        g_autoptr(Page) copy = page_unpack(&packed, PART_TEXT | PART_WORDS | PART_LINKS, NULL);
        g_autoptr(Page) bare = page_unpack(&packed, 0, NULL);
        g_autoptr(GBytes) before = xdr_to_bytes(XDR_CODEC(Page), page);
        g_autoptr(GBytes) after = xdr_to_bytes(XDR_CODEC(Page), copy);

        assert_true(g_bytes_equal(before, after));
        assert_string_equal(bare->text, "");
        FOR_EACH(link, &page->links, items) {
            assert_in_range(link->offset, 0, strlen(page->text));
            assert_true(g_utf8_validate(page->text + link->offset, -1, NULL));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_facts_come_from_the_markup),
        cmocka_unit_test(missing_facts_come_from_the_text),
        cmocka_unit_test(the_words_outrank_a_language_left_in_the_theme),
        cmocka_unit_test(the_text_has_a_line_for_each_block),
        cmocka_unit_test(only_the_article_is_kept_of_a_crowded_page),
        cmocka_unit_test(a_manual_keeps_sections_that_sound_like_furniture),
        cmocka_unit_test(a_manual_keeps_a_table_whose_id_sounds_like_furniture),
        cmocka_unit_test(a_forum_thread_keeps_its_replies),
        cmocka_unit_test(the_shortest_article_is_kept_without_its_comments),
        cmocka_unit_test(a_table_of_contents_keeps_its_text_and_links),
        cmocka_unit_test(each_target_is_listed_once_with_its_place_in_the_text),
        cmocka_unit_test(a_link_that_opens_with_white_space_keeps_whole_characters),
        cmocka_unit_test(a_canonical_link_counts_only_within_the_site),
        cmocka_unit_test(only_an_empty_page_is_left_by_its_refresh),
        cmocka_unit_test(words_are_counted_in_their_contexts),
        cmocka_unit_test(keys_and_sketches_tell_twins_and_near_twins),
        cmocka_unit_test(plain_text_stays_text),
        cmocka_unit_test(a_pdf_gives_its_title_and_text),
        cmocka_unit_test(other_types_and_huge_bodies_are_refused),
        cmocka_unit_test(a_zip_archive_is_refused_by_name_in_any_wrapping),
        cmocka_unit_test(any_soup_of_tags_gives_a_page_that_survives_packing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
