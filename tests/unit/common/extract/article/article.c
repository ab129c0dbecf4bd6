/* The reader's article. */
#include "common/extract/article/article.h"
#include "common/base/clock.h"
#include "common/extract/page.h"
#include "common/extract/parts.h"
#include "tests/support/article-rules.h"
#include "tests/support/test.h"

#define URL "https://example.org/rye/"
#define PROSE                                                                                      \
    "Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded. "
#define STORY "<p>" PROSE PROSE PROSE PROSE "</p>"
#define TOP "<title>Why rye cracks | Crumb</title><nav><a href=/>Home</a><img src=logo.png></nav>"
#define SOURCE(name) "<img src=\"asset?url=https%3A%2F%2Fexample.org%2Frye%2F" name "\""

static Article read_as(const char *type, const char *body)
{
    static const char *const stored[] = { URL "logo.png", URL "loaf.jpg", URL "lead.jpg", URL "i" };
    g_autoptr(GHashTable) images = g_hash_table_new(g_str_hash, g_str_equal);
    Article article = { 0 };

    for (size_t i = 0; i < G_N_ELEMENTS(stored); i++)
        g_hash_table_add(images, (char *)stored[i]);
    assert_ok(page_read_article(URL, type, body, strlen(body), &(ArticleOrder){ &article, images },
                                &error));
    if (!article_keeps_the_rules(article.html))
        fail_msg("%s\nbreaks the rules as\n%s", body, article.html);
    return article;
}

/* What a piece in the middle of a story becomes, without the newlines after its elements. */
static void assert_becomes(const char *piece, const char *expected)
{
    g_autofree char *page = g_strconcat(TOP "<article><h1>Why rye cracks</h1>" STORY, piece,
                                        STORY "</article><footer>Imprint</footer>", NULL);
    g_auto(Article) article = read_as("text/html", page);
    g_autoptr(GString) html = g_string_new(article.html);

    g_string_replace(html, ">\n<", "><", 0);
    g_string_replace(html,
                     "<p>" PROSE PROSE PROSE "Rye flour holds little gluten, so the dough "
                     "stays sticky and is stirred, not kneaded.</p>",
                     "", 0);
    assert_string_equal(g_strchomp(html->str), expected);
}

TEST(structure_is_kept)
{
    assert_becomes(
        "<h2 class=x>Steam</h2><p>Use <em>much</em> of <a href='../a b#c'>it</a>, always.",
        "<h2>Steam</h2><p>Use <em>much</em> of "
        "<a href=\"https://example.org/a%20b#c\">it</a>, always.</p>");
    assert_becomes(
        "<ol start=3><li>Mix<ul><li>well</ul><li><p>Wait.<p>Bake.</ol>",
        "<ol start=\"3\"><li>Mix<ul><li>well</li></ul></li><li>Wait.<p>Bake.</p></li></ol>");
    assert_becomes("<blockquote>So it goes,<br>he said.<br><br>And went.</blockquote>",
                   "<blockquote><p>So it goes,<br/>he said.</p><p>And went.</p></blockquote>");
    assert_becomes("<table><tr><th><th>g<tr><td colspan=2>Flour<td>500</table>",
                   "<table><tr><th></th><th>g</th></tr>"
                   "<tr><td colspan=\"2\">Flour</td><td>500</td></tr></table>");
    assert_becomes("<div class='admonition warning'><p>It is hot.</div>",
                   "<aside><p>It is hot.</p></aside>");
}

TEST(what_is_misplaced_is_made_valid)
{
    assert_becomes("<b><div>One.</div><div>Two.</div></b>", "<p><b>One.</b></p><p><b>Two.</b></p>");
    assert_becomes("<p>So (<site-tip>it</site-tip>) goes<i>\uf17c</i>.", "<p>So (it) goes.</p>");
    assert_becomes("<ul>Loose.<li>Item</ul>", "<ul><li>Loose.</li><li>Item</li></ul>");
    assert_becomes("<dl><dd>First.<dt>Last</dl>",
                   "<dl><dt></dt><dd>First.</dd><dt>Last</dt><dd></dd></dl>");
    assert_becomes("<table><tr><td>It only lays out.</table>", "<p>It only lays out.</p>");
}

TEST(code_keeps_its_indentation_and_loses_its_numbers)
{
    assert_becomes("<pre>\n  if (a &lt; b)\r\n\t<span class=comment>go</span>();\n</pre>",
                   "<pre>  if (a &#60; b)\n\tgo();</pre>");
    assert_becomes(
        "<pre><div><span class=lineno>1</span>a</div><div><span class=lineno>2</span>  b</div></pre>",
        "<pre>a\n  b</pre>");
    assert_becomes("<table><tr><td class=blob-num>1<td class=blob-code>a:</tr>\n"
                   "<tr><td class=blob-num>2<td class=blob-code>  b</table>",
                   "<pre>a:\n  b</pre>");
}

TEST(a_formula_is_written_once)
{
    assert_becomes(
        "<p>So it is <span class=katex><span><math display=block onclick=x><semantics>"
        "<mfrac><mi>a</mi><mn>2</mn></mfrac><annotation>\\frac a2</annotation></semantics>"
        "</math></span><span aria-hidden=true>a2</span></span>.",
        "<p>So it is <math xmlns=\"http://www.w3.org/1998/Math/MathML\" display=\"block\">"
        "<mrow><mfrac><mi>a</mi><mn>2</mn></mfrac></mrow></math>.</p>");
    assert_becomes(
        "<p>So it is <script type=math/tex>x^2</script> and <img class=latex alt=y src=f>.",
        "<p>So it is <code>x^2</code> and <code>y</code>.</p>");
}

TEST(images_come_from_the_store_with_their_captions)
{
    assert_becomes("<figure><figcaption>A <i>loaf</i></figcaption><img data-src=loaf.jpg alt='\"A'"
                   " src=blank.gif width=40></figure>",
                   "<figure>" SOURCE("loaf.jpg") " alt=\"&#34;A\" width=\"40\"/>"
                                                 "<figcaption>A <i>loaf</i></figcaption></figure>");
    assert_becomes(
        "<div class=wp-caption><img src=loaf.jpg><p class=wp-caption-text>Ours</div>",
        "<figure>" SOURCE("loaf.jpg") " alt=\"\"/><figcaption>Ours</figcaption></figure>");
    assert_becomes("<figure><img src=missing.jpg><figcaption>Gone</figcaption></figure>", "");
    assert_becomes(
        "<figure><div>2/6</div><img src=loaf.jpg><p>Ours<span class=credit>Us</figure>",
        "<figure>" SOURCE("loaf.jpg") " alt=\"\"/><figcaption>Ours Us</figcaption></figure>");
    assert_becomes("<div class=share><img src=loaf.jpg></div>", "");

    g_auto(Article) led = read_as(
        "text/html", TOP "<header><h1>Why rye cracks</h1><img src=loaf.jpg width=40><img "
                         "src=lead.jpg width=900></header><div class=entry-content>" STORY STORY);

    assert_true(g_str_has_prefix(led.html, "<figure>" SOURCE("lead.jpg")));
    assert_lacks(led.html, "loaf.jpg");
    assert_lacks(led.html, "logo.png");
}

TEST(a_footnote_leads_to_its_note)
{
    g_auto(Article) article =
        read_as("text/html", STORY "<p>It cracks.<a href=#n1>1</a> Or <a href=#gone>not</a>." STORY
                                   "<p id=n1>It is so, mostly.");

    assert_contains(article.html, "<a href=\"#at-");
    assert_contains(article.html, "</span>It is so");
    assert_contains(article.html, "Or not.");
}

TEST(nothing_that_acts_gets_through)
{
    assert_becomes(
        "<p style='background:url(//t.test)' onclick=go() id=toast>It is <a "
        "href=' jav&#9;ascript:go()' ping=//t.test>safe</a><script>go()</script><style>"
        "@import '//t.test'</style><svg onload=go()></svg><iframe src=//t.test></iframe>"
        "<img src=//t.test/x onerror=go()><object data=//t.test></object> &lt;b&gt; now.",
        "<p>It is safe &#60;b&#62; now.</p>");
}

TEST(the_headline_author_date_and_time_stand_apart)
{
    g_auto(Article) declared =
        read_as("text/html",
                TOP "<script type=application/ld+json>{\"@graph\":[{\"author\":[{\"name\":\"A"
                    " Baker\"},\"A Miller\"],\"datePublished\":\"2020-03-04T23:30:00-08:00\"}]}"
                    "</script><h1>Why rye cracks</h1>" STORY STORY STORY STORY STORY);
    g_auto(Article) shown =
        read_as("text/html", TOP "<h1>Why rye cracks</h1><p class=byline>By The Baker</p>"
                                 "<time datetime=2021-05-06>May</time>" STORY);
    g_autofree char *first = instant_format(declared.published);
    g_autofree char *second = instant_format(shown.published);

    assert_string_equal(declared.title, "Why rye cracks");
    assert_lacks(declared.html, "Why rye");
    assert_string_equal(declared.author, "A Baker, A Miller");
    assert_string_equal(first, "2020-03-04T12:00:00Z");
    assert_int_equal(declared.minutes, 2);
    assert_string_equal(shown.author, "The Baker");
    assert_string_equal(second, "2021-05-06T12:00:00Z");
}

TEST(all_pages_of_an_article_and_a_declared_body_are_read)
{
    static const char second[] = "<h1>Why rye cracks</h1><p>Second. " PROSE STORY;
    g_autoptr(GString) body = g_string_new("<h1>Why rye cracks</h1><p>First. " PROSE PROSE);

    page_body_append(body, URL "?page=2", second, strlen(second));

    g_auto(Article) joined = read_as("text/html", body->str);
    g_auto(Article) declared =
        read_as("text/html", TOP "<script type=application/ld+json>{\"articleBody\":\"" PROSE
                                 "\\n" PROSE "\"}</script><div id=app></div>");

    assert_contains(strstr(joined.html, "<p>First."), "<p>Second.");
    assert_contains(declared.html, "kneaded.</p>\n<p>Rye");
    assert_lacks(declared.html, "<img");
}

TEST(plain_text_is_reflowed_and_keeps_its_shapes)
{
    g_auto(Article) article = read_as(
        "text/plain", "Rye\n===\n\n"
                      "Rye flour holds little gluten, so the dough stays sticky and\n"
                      "is stirred, not kneaded. See https://example.org/a, or `man`\n"
                      "for <more>.\n\n## Steps\n\n- Mix\n- Bake, as [told](javascript:x)\n\n"
                      "    if (hot)\n        wait();\n\nYours,\nThe baker\n");

    assert_string_equal(
        article.html,
        "<p>Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded. "
        "See <a href=\"https://example.org/a\">https://example.org/a</a>, or <code>man</code> for "
        "&#60;more&#62;.</p>\n<h2>Steps</h2>\n<ul><li>Mix</li>\n<li>Bake, as told</li>\n</ul>\n"
        "<pre>    if (hot)\n        wait();</pre>\n<p>Yours,<br/>The baker</p>\n");
}

#define RUN(top, left, width, font, text)                                                          \
    "<text top='" #top "' left='" #left "' width='" #width "' height='10' font='" #font "'>" text  \
    "</text>"

TEST(a_pdf_is_read_by_its_fonts_and_places)
{
    /* clang-format off */
    static const char xml[] =
        "<page><fontspec size='10' family='Times'/><fontspec size='20' family='Times'/>"
        "<fontspec size='10' family='Courier'/><fontspec size='7' family='Times'/>"
        RUN(10, 50, 100, 1, "On Rye")
        RUN(50, 50, 60, 0, "<b>1 Dough</b>")
        RUN(70, 50, 400, 0, "Rye flour holds little glu-")
        RUN(82, 50, 100, 0, "ten, some 10") RUN(78, 150, 5, 3, "2") RUN(82, 158, 50, 0, "less.")
        RUN(110, 50, 24, 2, "if a") RUN(122, 62, 30, 2, "b &lt; c")
        RUN(150, 50, 400, 0, "So it is stirred, and")
        RUN(700, 250, 5, 0, "1") "</page><page>"
        RUN(70, 50, 100, 0, "not kneaded.") "</page>";
    /* clang-format on */
    g_auto(Article) article = { 0 };

    article_from_pdf(&article, xml, strlen(xml));
    assert_string_equal(article.title, "On Rye");
    assert_string_equal(
        article.html,
        "<h4>1 Dough</h4>\n<p>Rye flour holds little gluten, some 10<sup>2</sup> less.</p>\n"
        "<pre>if a\n  b &#60; c</pre>\n<p>So it is stirred, and not kneaded.</p>\n");
}

TEST(a_pdf_loses_its_ligatures_and_a_head_that_follows_the_body)
{
    /* clang-format off */
#define PAGE(words)                                                                                \
    "<page>" RUN(70, 50, 400, 0, words) RUN(20, 0, 80, 0, "On Rye") RUN(700, 0, 5, 0, "1") "</page>"
    static const char xml[] = "<fontspec size='10' family='Times'/>"
        PAGE("Rye \ufb02our is") PAGE("di\ufb03cult to") PAGE("kn\u00e9ad.");
    /* clang-format on */
    g_auto(Article) article = { 0 };

    article_from_pdf(&article, xml, strlen(xml));
    assert_string_equal(article.html, "<p>Rye flour is difficult to kn\u00e9ad.</p>\n");
}

TEST(an_article_that_would_outgrow_its_limit_is_refused)
{
    g_autofree char *path = g_strnfill(50000, 'a');
    g_autoptr(GString) html = g_string_new(NULL);
    g_auto(Article) article = { 0 };

    g_string_printf(html, "<a href=%s>", path);
    for (int i = 0; i < 100000; i++)
        g_string_append(html, "<div>x</div>");
    assert_fails(page_read_article(URL, "text/html", html->str, html->len,
                                   &(ArticleOrder){ &article }, &error),
                 STATUS_TOO_LARGE, "larger than 64 MB");
}

static void append_soup(GString *html, GRand *chance, unsigned *words)
{
    static const char *const names[] = {
        "p",  "div", "ul",     "ol",  "li",   "dl",   "dt",     "dd",      "table",
        "tr", "td",  "th",     "pre", "h1",   "h3",   "figure", "caption", "figcaption",
        "a",  "b",   "code",   "br",  "hr",   "img",  "math",   "mfrac",   "blockquote",
        "mi", "mtr", "mtable", "svg", "form", "span", "object", "button",  "noscript",
    };
    static const char *const attributes[] = {
        "",
        "",
        "",
        " href=#n",
        " id=n",
        " src=i",
        " href='/\"><x'",
        " href=javascript:x",
        " onclick=x",
        " style='x:url(y)'",
        " class=note",
        " class=caption",
        " class=blob-code",
        " colspan='2\" x=\"'",
        " alt='\"><script>'",
        " href=data:text/html,x",
    };
    const char *name = names[g_rand_int_range(chance, 0, G_N_ELEMENTS(names))];
    int kind = g_rand_int_range(chance, 0, 10);

    if (kind < 5)
        g_string_append_printf(html, "<%s%s>", name,
                               attributes[g_rand_int_range(chance, 0, G_N_ELEMENTS(attributes))]);
    else if (kind < 7)
        g_string_append_printf(html, "</%s>", name);
    else
        g_string_append_printf(html, " w%uw &lt;&amp;\xef\xbf\xbf, as it goes on. ", ++*words);
}

TEST(any_markup_gives_a_valid_article_with_all_of_the_main_text)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(14);

    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) html = g_string_new(NULL);
        unsigned words = 0;

        for (int left = g_rand_int_range(chance, 1, 90); left > 0; left--)
            append_soup(html, chance, &words);

        g_auto(Article) article = read_as("text/html", html->str);
        g_autoptr(Page) page = page_read(URL, "text/html", html->str, html->len, NULL);

        for (; words > 0; words--) {
            g_autofree char *word = g_strdup_printf("w%uw", words);

            if (strstr(page->text, word) && !strstr(article.html, word) &&
                !strstr(article.title, word))
                fail_msg("%s\nloses %s as\n%s", html->str, word, article.html);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structure_is_kept),
        cmocka_unit_test(what_is_misplaced_is_made_valid),
        cmocka_unit_test(code_keeps_its_indentation_and_loses_its_numbers),
        cmocka_unit_test(a_formula_is_written_once),
        cmocka_unit_test(images_come_from_the_store_with_their_captions),
        cmocka_unit_test(a_footnote_leads_to_its_note),
        cmocka_unit_test(nothing_that_acts_gets_through),
        cmocka_unit_test(the_headline_author_date_and_time_stand_apart),
        cmocka_unit_test(all_pages_of_an_article_and_a_declared_body_are_read),
        cmocka_unit_test(plain_text_is_reflowed_and_keeps_its_shapes),
        cmocka_unit_test(a_pdf_is_read_by_its_fonts_and_places),
        cmocka_unit_test(a_pdf_loses_its_ligatures_and_a_head_that_follows_the_body),
        cmocka_unit_test(an_article_that_would_outgrow_its_limit_is_refused),
        cmocka_unit_test(any_markup_gives_a_valid_article_with_all_of_the_main_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
