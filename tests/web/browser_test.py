"""The web interface in headless Chromium, whose only way out is the proxy."""

# Selenium 4.8 is only partly typed.
# mypy: allow-untyped-calls

import html
import sys
import unittest
from collections.abc import Callable
from typing import Any

from harness import SUBJECTS, TRAP, Installation

try:
    from selenium import webdriver
    from selenium.common.exceptions import StaleElementReferenceException, WebDriverException
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.support.wait import WebDriverWait
except ImportError:
    print("skipped: the selenium package is missing")
    sys.exit(77)

HOSTILE_PAGE = f"""<title>{html.escape(TRAP)}</title>
<meta http-equiv=refresh content="1;url=http://trap.test/refresh">
<link rel=stylesheet href=http://trap.test/style><link rel=preconnect href=https://trap.test>
<script>document.write('It ' + 'ran'); alert(1)</script><script src=http://trap.test/js></script>
<body onload=alert(1)><iframe src=http://trap.test/frame></iframe><img src=http://trap.test/img>
<p style="background: url(http://trap.test/css)">{"A harmless sentence stands here. " * 20}
<p>{html.escape(TRAP)}"""

STYLED_SITE = {
    "http://styled.test/": f"""<!doctype html><link rel=stylesheet href=/css/page.css>
<h1>Styled</h1><img id=plain src=/wide.svg><img id=lazy data-src=/wide.svg><img src=/hostile.svg>
<object data=/hostile.svg type=image/svg+xml></object><svg><use href=/hostile.svg#part /></svg>
<noscript><img id=spare srcset="/wide.svg 2x"></noscript><p>{"A plain sentence. " * 30}
<math><style><img src=http://trap.test/math onerror=alert(1)></style></math>
<svg><style>@import url(&#104;ttp://trap.test/svg);</style>
<rect fill=url(//trap.test/fill#a) /></svg>
<link rel=stylesheet href="data:text/css,body{{background:url(http://trap.test/data)}}">
<video src=http://trap.test/video autoplay></video>""",
    "http://styled.test/css/page.css": "@import 'more.css'; h1 { background: url(../wide.svg) }",
    "http://styled.test/css/more.css": "h1 { color: #010203 } /* </style><script>alert(1) */",
    "http://styled.test/wide.svg": "<svg xmlns='http://www.w3.org/2000/svg' width='80'/>",
    "http://styled.test/hostile.svg": """<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'>
<script>alert(1)</script><style>@import 'http://trap.test/import';</style>
<image id='part' href='http://trap.test/image' width='9' height='9'/></svg>""",
}


def bookmarks_file() -> str:
    folders = "".join(
        f"<DT><H3>{subject}</H3><DL>"
        + "".join(f'<DT><A HREF="http://{subject}{n % 5}.test/{n}"></A>' for n in range(6))
        + "</DL>"
        for subject in SUBJECTS
    )
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>{folders}</DL>"


class Driven(Installation):
    """A browser for each test, logged in."""

    def setUp(self) -> None:
        super().setUp()
        options = webdriver.ChromeOptions()
        for option in [
            "headless=new",
            "no-sandbox",
            "disable-dev-shm-usage",
            "window-size=1200,900",
        ]:
            options.add_argument(f"--{option}")
        options.add_argument(f"--proxy-server={self.environment['http_proxy']}")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        options.ignore_local_proxy_environment_variables()
        # An alert, as from a script that has run, fails the next step.
        self.browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.addCleanup(self.browser.quit)
        self.browser.get(self.rows("open")[0]["url"])

    def soon(self, condition: Callable[[], Any]) -> Any:
        def attempt(_: object) -> Any:
            try:
                return condition()
            except WebDriverException as error:
                # While a page is being replaced, this is the driver's word for a stale element.
                if "does not belong to the document" in str(error):
                    return None
                raise

        wait = WebDriverWait(self.browser, 30, 0.1, [StaleElementReferenceException])
        return wait.until(attempt)

    def find(self, selector: str) -> Any:
        return self.soon(lambda: self.browser.find_elements("css selector", selector))[0]

    def await_text(self, selector: str, part: str) -> None:
        self.soon(lambda: part in self.find(selector).text)

    def press(self, keys: str) -> None:
        webdriver.ActionChains(self.browser).send_keys(keys).perform()

    def script(self, source: str, *arguments: Any) -> Any:
        return self.browser.execute_script(source, *arguments)

    def fill_library(self) -> None:
        self.command("import", "-", "--user", self.user, given=bookmarks_file())
        self.rows("discover", "--pages", "20")

    def go(self, path: str) -> None:
        self.browser.get(self.address + path)


class Browser(Driven):
    def test_from_a_bookmarks_file_to_a_kept_find(self) -> None:
        self.await_text("h1", "Welcome")
        (self.folder / "bookmarks.html").write_text(bookmarks_file())
        self.find("[type=file]").send_keys(str(self.folder / "bookmarks.html"))
        self.find("#import button").click()
        self.await_text(".report", "Added: 12.")
        self.soon(lambda: self.find("#progress button").click() is None)
        self.find(".arrival")
        self.await_text("#progress", "has ended")

        self.go("/finds")
        best = self.find(".card").get_attribute("data-id")
        self.press("js")
        self.await_text("#toast", "Kept")
        self.assertEqual(self.rows("show", best)[0]["kind"], "bookmark")
        self.press("u")
        self.await_text("#toast", "No longer kept")
        self.assertEqual(self.rows("show", best)[0]["kind"], "find")
        self.press("mLater\n")
        self.await_text("#toast", "Moved to Later")
        self.press("d")
        self.await_text("#toast", "Dismissed")

        self.press("/telesc")
        self.await_text("h1", "telesc")
        self.await_text("mark", "elescope")
        self.browser.back()
        self.await_text("h1", "Finds")
        self.go("/library?q=telescope")
        hit = self.find(".card").get_attribute("data-id")
        self.find(".card h3 a").click()
        self.await_text(".reader", "telescope")
        self.assertEqual(self.rows("show", hit)[0]["visits"], 1)

        self.go("/map")
        everything = int(self.find("canvas[data-shown]").get_attribute("data-shown"))
        self.assertGreater(everything, 12)
        self.assertGreater(int(self.find("canvas").get_attribute("data-regions")), 0)
        self.find("canvas").send_keys("+++")
        self.assertLess(int(self.find("canvas").get_attribute("data-shown")), everything)
        self.assertEqual(self.browser.get_log("browser"), [])

        self.become("second")
        self.browser.get(self.rows("open")[0]["url"])
        self.await_text("h1", "Welcome")
        self.go("/library?q=telescope")
        self.await_text(".empty", "No page matches")
        self.go(f"/page/{hit}")
        self.await_text("h1", "Not found")

    def test_scripts_in_pages_titles_tags_and_folders_never_run(self) -> None:
        self.proxy.pages["http://hostile.test/"] = HOSTILE_PAGE
        folder = TRAP.replace("/", "\\/")
        page = self.add("http://hostile.test/", "--tag", TRAP, "--note", TRAP, "--folder", folder)
        for path in ["/library", "/library?q=harmless", "/tags", "/finds", f"/page/{page}"]:
            self.go(path)
            self.await_text("body", TRAP)
        self.go("/map")
        self.await_text("#legend", "<script>alert(1)")
        self.go(f"/page/{page}/edit")
        self.assertEqual(self.find("textarea").get_attribute("value"), TRAP)

        self.rows("wait")
        self.proxy.seen.clear()
        self.go(f"/page/{page}/copy")
        self.browser.switch_to.frame(self.find("iframe"))
        self.await_text("body", "harmless")
        self.go(f"/page/{page}/archive")
        self.await_text("body", "harmless")
        self.assertNotIn("It ran", self.find("body").text)
        self.assertEqual([url for url in self.proxy.seen if "trap.test" in url], [])

    def assert_looks_styled(self) -> None:
        heading = self.find("h1")
        self.assertEqual(heading.value_of_css_property("color"), "rgba(1, 2, 3, 1)")
        self.assertIn("data:image/svg+xml", heading.value_of_css_property("background-image"))
        widths = [self.find(name).rect["width"] for name in ("#plain", "#lazy", "#spare")]
        self.assertEqual(widths, [80, 80, 40])

    def test_a_copy_outlives_its_site_and_runs_and_requests_nothing(self) -> None:
        self.proxy.pages |= STYLED_SITE
        page = self.add("http://styled.test/")
        self.rows("wait")
        for url in STYLED_SITE:
            del self.proxy.pages[url]
        self.rows("retry", str(page))
        self.rows("wait")
        self.proxy.seen.clear()

        self.go(f"/page/{page}/copy")
        self.browser.switch_to.frame(self.find("iframe"))
        self.assert_looks_styled()
        self.go(f"/page/{page}/archive")
        self.assert_looks_styled()
        file = self.folder / "copy.html"
        file.write_text(self.command("show", str(page), "--single-file", "--user", self.user))
        self.browser.get(file.as_uri())
        self.assert_looks_styled()
        self.go(f"/page/{page}/asset?url=http://styled.test/hostile.svg")
        self.find("#part")
        self.assertEqual([url for url in self.proxy.seen if ".test" in url], [])


if __name__ == "__main__":
    unittest.main()
