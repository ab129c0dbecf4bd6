#include "common/extract/kind.h"
#include "common/extract/page.h"
#include "tests/support/test.h"

#define MENU "<nav><a href=/>Home</a> <a href=/about>About</a> <a href=/login>Log in</a></nav>"
#define SENTENCE                                                                                   \
    "A server answers each request with a status, which tells the client what came of it. "
#define SHORT "<p>" SENTENCE SENTENCE SENTENCE
#define LONG SHORT SHORT SHORT SHORT SHORT SHORT SHORT
#define TEASER                                                                                     \
    "<article><h2><a href=/p>Another day of baking</a></h2>" SHORT SHORT SHORT "</article>"

typedef struct {
    const char *title, *body, *path;
} Case;

static void assert_kinds(PageKind kind, const Case *cases)
{
    for (const Case *c = cases; c->title; c++) {
        g_autofree char *url = g_strconcat("https://example.org", c->path ? c->path : "/a/b", NULL);
        g_autofree char *html = g_strdup_printf("<title>%s</title><body>%s", c->title, c->body);
        g_autoptr(Page) page = page_read(url, "text/html", html, strlen(html), NULL);

        if (page->facts.kind != kind)
            fail_msg("\"%s\" is taken for %s", c->title, page_kind_name(page->facts.kind));
    }
}

#define ASSERT_KINDS(kind, ...) assert_kinds(kind, (const Case[]){ __VA_ARGS__, { 0 } })

TEST(a_missing_page_is_recognised)
{
    ASSERT_KINDS(
        PAGE_NOT_FOUND,
        { "404 Not Found", "<h1>Not Found</h1><p>The requested URL was not found on this server." },
        { "404", "<center><h1>404</h1></center>" },
        { "Page not found – Rye Blog",
          MENU "<h1>Oops! That page can’t be found.</h1><p>Maybe try a search?" },
        { "Rye Blog", MENU "<p>Sorry, the page you are looking for does not exist." },
        { "Rye Blog", MENU "<h1>Sorry, we couldn't find that page</h1><p>Try the archive." },
        { "Not found",
          MENU "<p>This article may have moved, or been deleted by its author. Go back." },
        { "Error 404 | Shop",
          MENU "<h1>Hmm.</h1><p>It looks like nothing was found at this location." },
        { "Seite nicht gefunden", MENU "<p>Die gewünschte Seite existiert leider nicht mehr." },
        { "Page introuvable - Le Pain", MENU }, { "Ошибка 404: Страница не найдена", MENU },
        { "ページが見つかりません", MENU });
}

TEST(a_parked_domain_is_recognised)
{
    ASSERT_KINDS(PAGE_PARKED,
                 { "example.org",
                   "<h1>example.org</h1><p>This domain may be for sale!<p><a href=/q>Loans</a>" },
                 { "example.org is for sale | Names", "<p>Make an offer today." },
                 { "Domain for sale", "<p>Contact the owner for a price." },
                 { "example.org", "<h1>This domain is for sale</h1>" SHORT SHORT SHORT },
                 { "Welcome", "<p>The domain name example.org has expired. Renew it now." },
                 { "example.org", "<header>Buy this domain.</header><p>Related searches" },
                 { "Info", "<p>Diese Domain steht zum Verkauf." },
                 { "Домен", "<p>Этот домен продаётся." });
}

TEST(a_bot_check_is_recognised)
{
    ASSERT_KINDS(
        PAGE_BOT_CHECK,
        { "Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>" },
        { "Attention Required! | Guard", "<h1>Sorry, you have been blocked</h1>" SHORT SHORT },
        { "example.org",
          "<h1>example.org</h1><p>Verifying you are human. This may take a few seconds." },
        { "example.org", "<p>Checking your browser before accessing example.org." },
        { "Are you a robot?", "<p>Tick the box, so that we know that you mean well." },
        { "Access Denied", "<p>You don't have permission to access this server. Reference #18.2" },
        { "", "<script src=https://ct.captcha-delivery.com/c.js></script>" },
        { "Prüfung", "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind." },
        { "Ой!", "<p>Подтвердите, что вы не робот" });
}

TEST(tools_and_legal_pages_are_recognised)
{
    ASSERT_KINDS(
        PAGE_UTILITY, { "Log in | Rye Blog", MENU "<form><input type=password></form>" SHORT },
        { "Rye Blog", "<form>Name <input> Password <input type=password></form>" },
        { "Members",
          SHORT "<form><input name=who><input type=password><button>Go</button></form>" },
        { "Anmelden", MENU }, { "Share this post", "<p>Send it to your friends by mail." },
        { "Rye Blog", "<p>Send it to your friends by mail.", "/rye?share=email" },
        { "Rye Blog", SHORT, "/share?url=/rye" },
        { "Privacy Policy - Rye Blog", "<p>We keep your data as our law demands." LONG },
        { "Terms of Service", LONG, "/terms" }, { "Impressum", "<p>Angaben gemäß § 5 TMG" },
        { "Mentions légales", "<p>Nous gardons ce que vous donnez, et nous seuls." LONG });
}

TEST(lists_of_other_pages_are_recognised)
{
    ASSERT_KINDS(PAGE_INDEX, { "Rye Blog", MENU TEASER TEASER TEASER, "/" },
                 { "Tag: rye – Rye Blog", MENU TEASER }, { "Rye", MENU TEASER, "/tags/rye/" },
                 { "Rye Blog – Page 2", MENU TEASER }, { "Rye Blog", MENU TEASER, "/page/3/" },
                 { "Rye Blog", MENU "<h1>Older</h1>" TEASER TEASER, "/?page=2" },
                 { "Rye Blog", MENU "<h1>May</h1>" TEASER, "/2020/05/" },
                 { "Kategorie: Brot", MENU TEASER });
}

TEST(a_page_without_text_is_empty)
{
    ASSERT_KINDS(
        PAGE_EMPTY, { "App", "<div id=root></div><script src=app.js></script>" },
        { "App", "<noscript>You need to enable JavaScript to run this app.</noscript>" },
        { "App",
          "<noscript><h1>JavaScript is disabled</h1><p>Please enable JavaScript, or use another browser.</noscript>" },
        { "App", "<header><a href=/>Help</a><button>Modules</button></header><div id=root></div>" },
        { "App", "<div class=consent>" LONG "</div>" });
}

#define LINKS MENU MENU MENU
#define ANSWERS "<button>Reject all</button> <button>Accept all</button>"

TEST(a_page_that_only_asks_is_a_gate)
{
    ASSERT_KINDS(
        PAGE_GATE,
        { "Consent", "<h1>Before you go on</h1>" LONG "<form method=post>" ANSWERS "</form>" },
        { "All in a dialog", "<div class=consent-page><h1>Ihre Wahl</h1>" LONG
                             "<div class=footer>" ANSWERS "</div></div>" },
        { "Divs",
          "<h1>Votre choix</h1>" SHORT "<div role=button>Oui</div><div role=button>Non</div>" },
        { "Terms", LONG LONG LONG "<form method=post>" ANSWERS "</form>" },
        { "Scripted",
          MENU "<h1>Cookie の選択</h1>" SHORT SHORT SHORT "<div class=btn-row>" ANSWERS "</div>" },
        { "Hotel",
          "<h1>Hotel</h1>" SHORT
          "<form><input type=checkbox> Jag godkänner <input type=submit></form>",
          "/login" },
        { "Room", "<div class=login-box><h1>Hotel</h1>" SHORT
                  "<form><input name=room><input name=surname><button>Go</button></form></div>" },
        { "Cafe", SHORT
          "<form method=post><input type=email><input type=checkbox><button>Connect</button></form>" },
        { "Age",
          "<h1>Hoe oud ben je?</h1><form><select><option>1990</select><button>Verder</button></form>" },
        { "Over 18",
          "<h1>Are you over 18?</h1><a class=btn href=?adult=1>Yes</a> <a class=btn href=/>No</a>" },
        { "Licence", "<h1>Licence</h1><form><textarea readonly>" SENTENCE
                     "</textarea><button>Agree</button></form>" },
        { "Within the site", "<nav>" LINKS LINKS LINKS "</nav><h1>Samtycke</h1>" SHORT
                             "<form method=post><button>Ja</button></form>" },
        { "Terms of use",
          "<p>We ask you to accept our terms." LONG "<form><button>I accept</button></form>" });
}

TEST(a_notice_that_cookies_or_scripts_are_needed_is_a_gate)
{
    ASSERT_KINDS(PAGE_GATE, { "App", MENU "<p>This site requires JavaScript to work properly." },
                 { "Journal", "<h1>Sorry</h1><p>Your browser does not accept cookies. " SENTENCE },
                 { "Cookies required | Journal", SHORT },
                 { "Oops", "<p>Your browser must have cookies enabled." },
                 { "Cookies disabled", "<p>Please enable cookies." LONG },
                 { "Shop", "<div class=cookie-error>Bitte aktivieren Sie Cookies.</div>" },
                 { "Сайт", "<p>Для работы сайта включите JavaScript в браузере." });
}

TEST(a_short_article_with_controls_is_no_gate)
{
    ASSERT_KINDS(
        PAGE_ARTICLE, { "Search", SHORT "<form><input name=q><button>Go</button></form>" },
        { "Comment",
          SHORT "<form><input name=who><textarea></textarea><button>Send</button></form>" },
        { "Newsletter", SHORT "<form><input type=email><button>Join</button></form>" },
        { "Copy", SHORT "<pre>ls</pre><button>Copy</button><pre>pwd</pre><button>Copy</button>" },
        { "Dialog", SHORT "<div role=dialog>" LONG "<form>" ANSWERS "</form></div>" },
        { "Unmarked dialog",
          "<h1>Rye</h1>" SHORT "<div><p>We use cookies. " SENTENCE "</p>" ANSWERS "</div>" },
        { "Menu", "<button>Menu</button><button>Dark</button><h1>Rye</h1>" SHORT },
        { "Sharing", SHORT "<div class=share><button>Mail</button><button>Print</button></div>" },
        { "Diagrams",
          "<h1>Drop</h1><p>Syntax <button>hide</button><p>Name <button>show</button>" SHORT },
        { "Unmarked search", SHORT "<form><input name=term><button>Go</button></form>" },
        { "Opt-in", SHORT
          "<form method=post action=/subscribe><input type=email><input type=checkbox><button>Join</button></form>" },
        { "Poll", LINKS LINKS LINKS SHORT "<p>Did this help?</p>" ANSWERS },
        { "Cookies", "<p>Please allow cookies to cool on a rack. " SENTENCE },
        { "Post", "<article>" SHORT "<button>Like</button><button>Save</button></article>" },
        { "Icons", SHORT "<button><svg><title>Up</title></svg></button><button>×</button>" },
        { "How to enable JavaScript", SHORT },
        { "Widget", SHORT "<noscript>Please enable JavaScript to see the comments.</noscript>" },
        { "Manual", LONG "<p>Did this help?</p>" ANSWERS },
        { "Calculator", LONG "<form><input name=a><input name=b><button>Add</button></form>" },
        { "Long", LONG LONG LONG "<form>" ANSWERS "</form>" });
}

TEST(an_article_about_such_pages_is_an_article)
{
    ASSERT_KINDS(
        PAGE_ARTICLE, { "HTTP 404", "<h1>HTTP 404</h1><p>Page not found is its message." LONG },
        { "404 Not Found - HTTP | Reference", "<h1>404 Not Found</h1>" LONG },
        { "How to fix a page not found error", SHORT },
        { "The 404 (page not found) view", "<p>It is shown when the page does not exist." },
        { "CAPTCHA", "<p>Sites ask: please verify you are human." LONG }, { "Captcha", SHORT },
        { "Buying a name",
          "<p>A sign that says \"this domain is for sale\" invites offers. " SENTENCE },
        { "Privacy policy - Encyclopedia", LONG }, { "Login", LONG }, { "Share", SHORT },
        { "Rye", MENU LONG "<form><input type=password></form>" },
        { "Rye", SHORT, "/category/bread/rye-at-home" }, { "Rye", SHORT, "/index.php?page=rye" },
        { "Rye", MENU "<h1>Rye</h1>" LONG TEASER TEASER TEASER TEASER },
        { "CHECKPOINT", "<h1>CHECKPOINT</h1><p>Forces a write-ahead log checkpoint." });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_page_is_recognised),
        cmocka_unit_test(a_parked_domain_is_recognised),
        cmocka_unit_test(a_bot_check_is_recognised),
        cmocka_unit_test(tools_and_legal_pages_are_recognised),
        cmocka_unit_test(lists_of_other_pages_are_recognised),
        cmocka_unit_test(a_page_without_text_is_empty),
        cmocka_unit_test(a_page_that_only_asks_is_a_gate),
        cmocka_unit_test(a_notice_that_cookies_or_scripts_are_needed_is_a_gate),
        cmocka_unit_test(a_short_article_with_controls_is_no_gate),
        cmocka_unit_test(an_article_about_such_pages_is_an_article),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
