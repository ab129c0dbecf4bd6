/* Which parts of a page are its text. */
#include "common/extract/page.h"
#include "tests/support/test.h"

#define PROSE                                                                                      \
    "Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded. "
#define MORE PROSE PROSE PROSE PROSE
#define STORY "<p>" MORE "</p><p>" MORE "</p><p>" MORE "</p>"
#define TOP                                                                                        \
    "<title>Why does rye crack?</title><nav><a href=/>Home</a></nav><h1>Why does rye crack?</h1>"
#define FOOT "<footer><p>All of this site is the property of somebody else.</footer>"

typedef struct {
    const char *path, *html;
} Case;

/* Each page has the words First, Second and Third in its text, and "somebody" only outside. */
static void assert_whole(const Case *cases)
{
    static const char *const words[] = { "First", "Second", "Third" };

    for (const Case *c = cases; c->path; c++) {
        g_autofree char *url = g_strconcat("https://example.org", c->path, NULL);
        g_autoptr(Page) page = page_read(url, "text/html", c->html, strlen(c->html), NULL);
        const char *last = page->text;

        for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
            const char *found = strstr(page->text, words[i]);

            if (!found || found < last || strstr(found + 1, words[i]))
                fail_msg("%s lacks \"%s\", once and in order:\n%s", c->path, words[i], page->text);
            last = found;
        }
        assert_lacks(page->text, "somebody");
        assert_int_equal(page->facts.kind, PAGE_ARTICLE);
    }
}

#define ASSERT_WHOLE(...) assert_whole((const Case[]){ __VA_ARGS__, { 0 } })

TEST(a_question_keeps_its_answers)
{
    ASSERT_WHOLE(
        { "/short-answers",
          TOP "<div class=question><div class=post-body><p>First." STORY "</div></div>"
              "<div class=answer><div class=post-body><p>Second: steam.</div></div>"
              "<div itemprop=suggestedAnswer><div>Third</div></div>" FOOT },
        { "/long-answer", TOP
          "<div><p>First, why?</div><div id=answers><div class=answer><div class=post-body><p>Second." STORY
          "</div></div><div class=answer><p>Third.</div></div>" FOOT },
        { "/questions/7/rye", TOP
          "<div class=question><p>First." STORY "<ul class=comments-list><li class=comment>"
          "<span class=comment-copy>Second, how hot?</span></ul></div><div class=answer><p>Third.</div>"
          "<div class=related><p>A question of somebody else.</div>" FOOT },
        { "/article",
          TOP "<article><p>First." STORY "<p>Second.<div class=faq-answer><p>Third.</div></article>"
              "<div id=comments><div class=reply><p>So says somebody. " PROSE "</div></div>" });
}

TEST(a_thread_keeps_its_replies)
{
#define POST(text)                                                                                   \
    "<div class='post bg'><h3><a href=viewtopic.php?p=1#p1>Re: rye</a></h3><div class=content>" text \
    "</div><div class=signature>Said somebody</div></div>"
#define MESSAGE(text)                                                                              \
    "<article class='message message--post'><div class=message-body>" text "</div></article>"
    ASSERT_WHOLE(
        { "/viewtopic.php?t=1", TOP POST("First." STORY) POST("Second." PROSE) POST("Third") FOOT },
        { "/no-sign",
          TOP MESSAGE("First." STORY) MESSAGE("Second, try more steam.") MESSAGE("Third") FOOT },
        { "/declared", TOP
          "<div itemtype='http://schema.org/DiscussionForumPosting'><div class=post><p>First." STORY
          "</div><div itemprop=comment><p>Second.</div><div itemprop=comment><p>Third.</div></div>" FOOT },
        { "/r/bread/comments/a1/rye",
          TOP "<div class=entry-text><p>First." STORY "</div><div class=comment><p>Second."
              "<div class=comment><p>Third.</div></div>" FOOT },
        { "/plain-replies", TOP "<div class=post-content><p>First." STORY
                                "</div><div class=replies><div class=reply><p>Second, try steam."
                                "</div><div class=reply><p>Third, wait longer.</div></div>" FOOT });
}

TEST(a_long_part_does_not_crowd_out_the_rest)
{
    ASSERT_WHOLE(
        { "/listing",
          TOP "<div><p>First, the program.<div class=highlight><pre>Second" MORE MORE MORE
              "</pre></div><p>Third, run it.</div>" },
        { "/modules",
          "<div><section id=rye><h1>Rye</h1><p>First." STORY STORY "<p>Second.</section>"
          "<section id=oats><h1>Oats</h1><p>Third, oats are another matter.</section></div>" });
}

#define JSON_LD(json) "<script type=application/ld+json>" json "</script>"

TEST(a_body_that_is_only_declared_is_read)
{
    ASSERT_WHOLE(
        { "/plain", JSON_LD("{\"articleBody\": \"First &amp; a < b.\\nSecond. " MORE
                            "Third.\"}") "<div id=app></div>" FOOT },
        { "/markup",
          JSON_LD(
              "//<![CDATA[\n{\"@graph\": [{}, {\"articleBody\": \"<p>First.</p>\n<p>Second. " MORE
              "Third.</p>\"}]}//]]>") "<noscript>Tell somebody to enable JavaScript.</noscript>" },
        { "/teaser", JSON_LD("{\"articleBody\": \"Second. " MORE MORE MORE "Third.\"}") TOP
          "<p>First, a summary that the page alone has, and that is long enough to be taken for one by its size.<p>Second. " PROSE },
        { "/both", JSON_LD("{\"articleBody\": \"First. " MORE "Second. Third, says somebody.\"}")
                       TOP "<p>First. " MORE "<p>Second. Third." },
        { "/list",
          JSON_LD("[{\"articleBody\": \"By somebody. " MORE "\"}, {\"articleBody\": \"" MORE
                  "somebody\"}]") TOP "<p>First. Second. Third. " PROSE },
        { "/question",
          JSON_LD(
              "{\"@type\": \"QAPage\", \"mainEntity\": {\"@type\": \"Question\", \"text\": \"First. " PROSE
              "\", \"acceptedAnswer\": {\"text\": \"Second.\"}, \"suggestedAnswer\": [{\"text\": \"Third.\"}]}}") });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_question_keeps_its_answers),
        cmocka_unit_test(a_thread_keeps_its_replies),
        cmocka_unit_test(a_long_part_does_not_crowd_out_the_rest),
        cmocka_unit_test(a_body_that_is_only_declared_is_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
