/* What each kind of markup within an article reads as. */
#include "common/extract/page.h"
#include "tests/support/test.h"

#define PROSE                                                                                      \
    "Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded."
#define STORY PROSE " " PROSE " " PROSE

typedef struct {
    const char *html, *text;
} Case;

static void assert_reads(const Case *cases)
{
    for (const Case *c = cases; c->html; c++) {
        g_autofree char *html =
            g_strconcat("<article><p>" STORY "</p>", c->html, "</article>", NULL);
        g_autofree char *text = g_strconcat(STORY, *c->text ? "\n" : "", c->text, NULL);
        g_autoptr(Page) page = page_read(NULL, "text/html", html, strlen(html), NULL);

        assert_string_equal(page->text, text);
    }
}

#define ASSERT_READS(...) assert_reads((const Case[]){ __VA_ARGS__, { 0 } })

#define CODE "if hot:\n  bake(230)"

TEST(code_is_read_once_from_any_wrapper)
{
    ASSERT_READS(
        { "<div class=code-toolbar><pre><code>" CODE
          "</code></pre><div class=toolbar>Copy</div></div>",
          CODE },
        { "<div class=with-copy-button><button>Copy</button><pre>" CODE "</pre></div>", CODE },
        { "<pre class='brush: py; toolbar: false'>" CODE "</pre>", CODE },
        { "<figure><figcaption>a.py</figcaption><pre>" CODE "</pre></figure>", CODE },
        { "<pre class=light>" CODE "</pre><pre class=dark>" CODE "</pre>", CODE },
        { "<div role=tabpanel><pre>pip</pre></div><div role=tabpanel hidden><pre>conda</pre></div>",
          "pip\nconda" },
        { "<pre><div><div>if hot:</div></div><div><div>  bake(230)</div></div></pre>", CODE },
        { "<pre>a:<br><br>  b</pre>", "a:\n\n  b" },
        { "<div class=syntaxhighlighter><table><tr><td class=gutter><div>1</div><div>2</div>"
          "<td><div><code class=comments># hot</code></div><div><code>bake()</code></div></table></div>",
          "# hot\nbake()" },
        { "<aside><pre>" CODE "</pre></aside>", "" });
}

TEST(the_numbers_of_lines_are_left_out)
{
    ASSERT_READS(
        { "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>" CODE "</pre></table>", CODE },
        { "<pre><span class=linenos> 9</span>if hot:\n<span class=linenos>10</span>  bake(230)</pre>",
          CODE },
        { "<pre><code><table><tr><td class='rouge-gutter gl'><pre>1\n2\n</pre><td><pre>" CODE
          "</pre></table></code></pre>",
          CODE },
        { "<pre><span style='user-select:none'><a href=#l1>1</a></span>230</pre>", "230" },
        { "<pre class=line-numbers>230</pre>", "230" });
}

TEST(raised_and_lowered_text_keeps_its_meaning)
{
    ASSERT_READS(
        { "<p>10<sup>3</sup> and 10<sup>−3</sup>, 2<sup>n+1</sup>x", "10^3 and 10^−3, 2^(n+1)x" },
        { "<p>a<sup>2</sup>b in m<sup>2</sup>/s", "a^2 b in m^2/s" },
        { "<p>the 1<sup>st</sup> of XIX<sup>e</sup> Rye<sup>®</sup>", "the 1st of XIXe Rye®" },
        { "<p>H<sub>2</sub>O, x<sub>i</sub>, 101<sub>2</sub>, log<sub>2</sub>8",
          "H2O, x_i, 101_2, log2 8" },
        { "<p>1<sup>1</sup>&frasl;<sub>2</sub> or <sup>3</sup>/<sub>4</sub>", "1 1⁄2 or 3/4" },
        { "<p><span>1<span class=sr-only>+</span><span>1</span><span class=sr-only>/</span><span>2</span></span>",
          "1 1/2" },
        { "<p>in 1990<sup><a href=#n2>2</a></sup>, rye<a href=#n3><sup>3</sup></a>",
          "in 1990[2], rye[3]" },
        { "<p>rye<sup><a href=#n>[4]</a></sup>, see <a href=#s>5</a>", "rye[4], see 5" },
        { "<p><sup>1</sup>A note", "1 A note" });
}

#define MATHML                                                                                     \
    "<math><semantics><msup><mi>x</mi> <mn>2</mn></msup><annotation>x^{2}</annotation></semantics></math>"

TEST(a_formula_is_read_once)
{
    ASSERT_READS(
        { "<p>So <span>" MATHML "</span><span aria-hidden=true>x2</span> is.", "So x^2 is." },
        { "<p>" MATHML " and <script type=math/tex>a</script> <script type=math/tex>b</script>",
          "x^2 and a b" },
        { "<p>So <span class=katex><span>" MATHML
          "</span><span aria-hidden=true>x2</span></span> is.",
          "So x^2 is." },
        { "<p>So <span class=katex><span aria-hidden=true>x+y</span></span> is.", "So x+y is." },
        { "<p>So <span class=mwe-math-element><span style='display: none'>" MATHML
          "</span><img alt='x^{2}'></span> is.",
          "So x^2 is." },
        { "<p>So <mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml>" MATHML
          "</mjx-assistive-mml></mjx-container> is.",
          "So x^2 is." },
        { "<p>So <span class=MathJax_Preview>x</span><span class=MathJax><nobr>x2</nobr><span>" MATHML
          "</span></span><script type=math/tex>x^{2}</script> is.",
          "So x^2 is." },
        { "<p>So<script type='math/tex; mode=display'>a<b</script>is.", "So a<b is." },
        { "<p>So <img class=latex alt='a+b'> is <img alt=Rye>.", "So a+b is ." },
        { "<div class=math><p><img alt='a+b'></div>", "a+b" },
        { "<figure><math><mfrac>\n<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>\n<msqrt><mn>2</mn></msqrt></mfrac></math></figure>",
          "(a+b)/(√(2))" },
        { "<div><math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>sin</mi><mo>&#x2061;</mo><mi>x</mi></math></div>",
          "1 1/2 sin x" },
        { "<p><math><mi>x</mi><p>No end tag.", "x\nNo end tag." });
}

TEST(each_cell_stays_in_its_column)
{
    ASSERT_READS(
        { "<table><tr><th><th>Rye<th>Oats<tr><td>Fat<td><td>7</table>", "\tRye\tOats\nFat\t\t7" },
        { "<table><tr><td>&nbsp;<td><p>a</p><td><p>b</p></table>", "\ta\tb" },
        { "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<tr><td>e</table>",
          "a\tb\t\tc\n\td\ne" });
}

TEST(footnotes_and_warnings_are_text)
{
    ASSERT_READS({ "<aside class=footnote role=note><p>" PROSE "</aside>", PROSE },
                 { "<aside class='aside aside--caution'><p>" PROSE "</aside>", PROSE },
                 { "<div hidden=until-found><p>" PROSE "</div>", PROSE },
                 { "<aside><p>" PROSE "</aside>", "" });
}

TEST(a_section_named_after_its_heading_is_text)
{
    ASSERT_READS(
        { "<section id=comments><h2>Comments</h2><p>" PROSE "</section>", "Comments\n" PROSE },
        { "<div id=cookies><h2>4.2. Cookies</h2><p>" PROSE "</div>", "4.2. Cookies\n" PROSE },
        { "<section id=sec-related-work><h2>2 Related Work</h2><p>" PROSE "</section>",
          "2 Related Work\n" PROSE },
        { "<div id=usage><h2>Usage</h2><p>Stir.</div><div id=navigation><h2>Moving about</h2><p>" PROSE
          "</div>",
          "Usage\nStir.\nMoving about\n" PROSE },
        { "<section id=comments><h2>3 Comments</h2><p>" PROSE "</section>", "" },
        { "<section id=comments><h2>Comments</h2><div class=comment><p>" PROSE "</div></section>",
          "" },
        { "<div id=cookies><h2>Cookies</h2><p>" PROSE "</p><button>OK</button></div>", "" },
        { "<div id=newsletter><h2>Newsletter</h2><p>" PROSE "</p><form><input></form></div>", "" },
        { "<div id=navigation><h2>Navigation</h2><a href=/>Home</a> <a href=/a>About us</a></div>",
          "" });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_is_read_once_from_any_wrapper),
        cmocka_unit_test(the_numbers_of_lines_are_left_out),
        cmocka_unit_test(raised_and_lowered_text_keeps_its_meaning),
        cmocka_unit_test(a_formula_is_read_once),
        cmocka_unit_test(each_cell_stays_in_its_column),
        cmocka_unit_test(footnotes_and_warnings_are_text),
        cmocka_unit_test(a_section_named_after_its_heading_is_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
