"""The reader in headless Chromium, and what comes of it in exports and books."""

# Selenium 4.8 is only partly typed.
# mypy: allow-untyped-calls

import base64
import html
import shutil
import struct
import subprocess
import unittest
import zipfile
import zlib
from typing import Any

from browser_test import Driven
from harness import TRAP, Installation

PROSE = "<p>Rye flour holds little gluten, so the dough stays sticky and is stirred, not kneaded."
DRAWING = "<svg xmlns='http://www.w3.org/2000/svg' width='80' height='40' onload='alert(1)'/>"
DRAWN = f"{PROSE * 3}<p><img data-src=drawing.svg><img src=missing.png>{PROSE * 3}"


def embedded_png() -> str:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 30, 30, 8, 0, 0, 0, 0)
    parts = [header, b"IDAT" + zlib.compress(bytes(31 * 30), 0), b"IEND"]
    image = b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))
    return "data:image/png;base64," + base64.b64encode(image).decode()


RICH = f"""<title>Why rye cracks</title><meta name=author content="The Baker">
<meta name=date content=2020-03-04><article><h1>Why rye cracks</h1>
<figure><img src={embedded_png()}><figcaption>A loaf</figcaption></figure>{PROSE * 3}
<p id=it>Steam keeps the <em>crust</em> soft.<a href=#note>1</a> See <a href="/a b|c">more</a>.
<h2>Sums</h2><table><tr><th>Flour<td>500<tr><th>Water<td>400</table><pre>if hot:\n  wait()</pre>
<p>It is <math><mfrac><mi>w</mi><mi>f</mi></mfrac></math>.<dl><dd>A meaning.</dl>{PROSE * 40}
<p id=note>That is the last word.</article>"""

HOSTILE = f"""<title>Hostile</title><meta name=author content="{html.escape(TRAP[:50])}"><article>
<style>p {{ background: url(http://trap.test/css) }}</style><script>alert(1)</script>{PROSE * 3}
<p id=it style="background: url(http://trap.test/inline)" onmouseover=alert(1)>{html.escape(TRAP)}
<p><a id=toast href="javascript:alert(1)" ping=http://trap.test/ping>A link</a> stands here.
<img src=x onerror=alert(1)><svg onload=alert(1)><image href=http://trap.test/svg /></svg>
<math href=javascript:alert(1)><mtext><style><img src=x onerror=alert(1)></style></mtext></math>
<video poster=http://trap.test/poster></video><iframe src=http://trap.test/frame></iframe>{PROSE}"""


class Reader(Driven):
    def open(self, url: str, page: str, *options: str) -> str:
        self.proxy.pages[url] = page
        number = str(self.add(url, *options))
        self.go(f"/page/{number}")
        return number

    def select(self, start: str) -> None:
        paragraph = self.browser.find_element("xpath", f"//article/p[contains(., '{start}')]")
        self.script("getSelection().selectAllChildren(arguments[0])", paragraph)
        self.soon(self.find("#marker").is_displayed)

    def test_a_highlight_and_its_note_survive_a_new_version(self) -> None:
        page = self.open("http://rye.test/", RICH)
        self.assertRegex(self.find(".byline").text, "The Baker.*Mar 4, 2020.*3 min read")
        self.assertEqual(self.find(".reader img").rect["width"], 30)
        self.select("Steam")
        self.press("c")
        self.find("#annotate textarea").send_keys("Ask the marmot")
        self.find("#annotate .primary").click()
        self.find("mark.noted")
        self.assertEqual([row["id"] for row in self.rows("search", "marmot")], [int(page)])

        self.proxy.pages["http://rye.test/"] = RICH.replace("<p id=it>", "<p>It is new.<p>Hot: ")
        self.rows("retry", page)
        self.soon(lambda: len(self.rows("history", page)) == 2)
        self.go("/highlights")
        self.await_text(".highlight .note", "Ask the marmot")
        self.find(".highlight a").click()
        self.await_text(".reader", "It is new.")
        self.await_text("mark", "Steam keeps the")
        self.find("mark").click()
        self.find("#annotate [value=remove]").click()
        self.browser.switch_to.alert.dismiss()
        self.assertEqual(len(self.rows("highlight", "list")), 1)
        self.find("#annotate [value=remove]").click()
        self.browser.switch_to.alert.accept()
        self.soon(lambda: not self.browser.find_elements("css selector", "mark, #highlights *"))
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_the_place_is_remembered_and_the_end_marks_it_read(self) -> None:
        page = self.open("http://rye.test/long", RICH, "--unread")
        self.script("scrollTo(0, 1500)")
        asked = "return fetch(location.href + '?again=1').then(reply => reply.text())"
        self.soon(lambda: "data-place=0.0000" not in self.script(asked))
        self.go("/library")
        self.go(f"/page/{page}")
        self.soon(lambda: abs(self.script("return scrollY") - 1500) < 40)
        self.assertTrue(self.rows("show", page)[0]["unread"])
        self.script("scrollTo(0, 1e6)")
        self.find("[value=unread]")
        self.assertFalse(self.rows("show", page)[0]["unread"])

    def test_images_come_from_the_copy(self) -> None:
        self.proxy.pages["http://drawn.test/drawing.svg"] = DRAWING
        page = self.open("http://drawn.test/", DRAWN)
        self.rows("wait")
        self.proxy.seen.clear()
        self.go(f"/page/{page}")
        images = self.browser.find_elements("css selector", ".reader img")
        self.assertEqual([image.rect["width"] for image in images], [80])
        self.assertEqual([url for url in self.proxy.seen if ".test" in url], [])

    def test_keys_act_and_lead_on_through_the_list(self) -> None:
        third, second, first = (self.add(f"http://bread{n}.test/{n}", "--unread") for n in range(3))
        self.go("/library")
        self.find(".card h3 a").click()
        self.find(".reader")
        self.press("f")
        self.find("#states [value=unstar]")
        self.press("a")
        self.find(f".reading[data-id='{second}']")
        self.await_text("#toast", "Put away")
        self.press("r")
        self.find(f".reading[data-id='{third}']")
        self.press("u")
        self.await_text("#toast", "Undone")
        states = [self.rows("show", str(page))[0] for page in (first, second)]
        self.assertEqual([states[0]["starred"], states[0]["archived"]], [True, True])
        self.assertTrue(states[1]["unread"])

    def test_undo_takes_back_a_star_and_not_the_action_before_it(self) -> None:
        second, first = (self.add(f"http://bread{n}.test/{n}", "--unread") for n in range(2))
        self.go(f"/page/{first}")
        self.press("a")
        self.find(f".reading[data-id='{second}']")
        self.press("f")
        self.find("#states [value=unstar]")
        self.press("u")
        self.find("#states [value=star]")
        self.assertTrue(self.rows("show", str(first))[0]["archived"])

    def test_a_note_that_is_being_typed_outlasts_a_redraw(self) -> None:
        page = self.open("http://rye.test/typed", RICH)
        first, second = (self.rows("highlight", "add", page, q)[0]["id"] for q in ("Steam", "last"))
        for path in (f"/page/{page}", "/highlights"):
            self.go(path)
            for number in (first, second):
                self.find(f".highlight[data-highlight='{number}'] summary").click()
                self.find(f".highlight[data-highlight='{number}'] textarea").send_keys(path)
            self.find(f".highlight[data-highlight='{second}'] .primary").click()
            self.await_text(f".highlight[data-highlight='{second}'] .note", path)
            unsaved = self.find(f".highlight[data-highlight='{first}'] textarea")
            self.assertEqual(unsaved.get_attribute("value"), path)

    def test_it_works_on_a_phone_without_scripts(self) -> None:
        screen = {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        other = self.add("http://bread1.test/1", "--unread")
        tall = f"<p><img src={embedded_png()} width=300 height=400></p><figure>"
        self.open("http://rye.test/phone", RICH.replace("<figure>", tall), "--unread")
        first = self.browser.find_element("xpath", "//article/p[contains(., 'Rye flour')]")
        self.assertLess(first.rect["y"], min(844 / 3, self.find(".reader img").rect["y"]))
        self.find("[aria-keyshortcuts=t]").click()
        self.find("[value=sans]").click()
        self.find("#looks button").click()
        self.find(".reading[data-face=sans]")
        self.find("[value=read]").click()
        self.find(f".reading[data-id='{other}'][data-face=sans]")

    def test_an_article_and_a_highlight_run_and_fetch_nothing(self) -> None:
        page = self.open("http://hostile.test/reader", HOSTILE)
        self.select("alert")
        self.press("h")
        self.await_text("mark", TRAP)
        self.rows("highlight", "add", page, "A link", "--note", TRAP)
        self.rows("wait")
        self.proxy.seen.clear()

        file = self.folder / "article.html"
        file.write_text(self.command("show", page, "--article", "--user", self.user))
        for url in (f"{self.address}/highlights", file.as_uri(), f"{self.address}/page/{page}"):
            self.browser.get(url)
            self.await_text("body", TRAP)
            acting = "article :is(script, style, svg, img, a, [style], [onmouseover], [href])"
            self.assertEqual(self.browser.find_elements("css selector", acting), [])
        self.find("mark.noted").click()
        self.assertEqual(self.find("#annotate textarea").get_attribute("value"), TRAP)
        self.assertEqual([url for url in self.proxy.seen if ".test" in url], [])
        self.assertEqual(self.browser.get_log("browser"), [])


class Exports(Installation):
    def save_rich(self, url: str, *options: str) -> str:
        self.proxy.pages[url] = RICH
        page = str(self.add(url, *options))
        self.rows("highlight", "add", page, "the crust soft", "--note", f"=1,\n{TRAP}")
        self.assertIn(TRAP, self.rows("highlight", "add", page, "the crust soft")[0]["note"])
        self.rows("star", page)
        return page

    def marks(self) -> list[Any]:
        kept = ("url", "quote", "note", "created")
        highlights = [[row[key] for key in kept] for row in self.rows("highlight", "list")]
        return [highlights, [(row["url"], row["starred"]) for row in self.rows("favorites")]]

    def test_highlights_and_stars_are_read_back(self) -> None:
        self.save_rich("http://rye.test/marked")
        files = [str(self.folder / f"all.{name}") for name in ("jsonl", "csv", "warc.gz")]
        for file in files:
            self.command("export", file, "--user", self.user)
        before = self.marks()
        self.assertEqual([len(part) for part in before], [1, 1])
        for number, file in enumerate(files):
            self.become(f"heir{number}")
            for _ in range(2):
                self.rows("import", "--no-fetch", file)
                self.assertEqual(self.marks(), before, file)

    def test_a_book_has_the_chosen_pages_and_is_valid(self) -> None:
        self.proxy.pages["http://rye.test/drawing.svg"] = DRAWING
        self.proxy.pages["http://rye.test/drawn"] = DRAWN
        self.proxy.pages["http://hostile.test/book"] = HOSTILE
        self.save_rich("http://rye.test/book", "--folder", "R & <D>")
        for url in ("http://rye.test/drawn", "http://hostile.test/book", "http://gone.test/"):
            self.add(url, "--folder", "R & <D>", "--unread")
        self.add("http://bread2.test/2")
        self.rows("wait")

        def book(*options: str) -> dict[str, str]:
            self.command("export", str(self.folder / "a.epub"), *options, "--user", self.user)
            with zipfile.ZipFile(self.folder / "a.epub") as archive:
                return {n: archive.read(n).decode(errors="replace") for n in archive.namelist()}

        self.assertEqual(book("--unread")["book.opf"].count('<itemref idref="page'), 2)
        files = book("--folder", "R & <D>")
        self.assertEqual(files["book.opf"].count('<itemref idref="page'), 3)
        self.assertEqual(sum(name.endswith(".png") for name in files), 1)
        self.assertIn("<mark", files["1.xhtml"])
        self.assertIn("data:image/svg+xml", files["2.xhtml"])
        if not shutil.which("epubcheck"):
            self.skipTest("epubcheck is missing")
        command = ["java", "-jar", str(shutil.which("epubcheck")), "--failonwarnings"]
        subprocess.run([*command, self.folder / "a.epub"], check=True)


if __name__ == "__main__":
    unittest.main()
