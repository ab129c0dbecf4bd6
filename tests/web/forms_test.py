"""The web's forms and buttons change what the user changed, as the commands do."""

import html
import json
import re
import time
import unittest
from html.parser import HTMLParser
from typing import Any
from urllib.parse import urlencode

from harness import Reply
from requests_test import BREAD, FORM, MULTIPART, Session, multipart

SECRET = "http://mail.test/read?access_token=9f8a7b6c5d4e3f2a1b0c"
Fields = list[tuple[str, str]]


class Form(HTMLParser):
    """The fields of the form that posts to `action`, as a browser would send them."""

    def __init__(self, page: str, action: str) -> None:
        super().__init__()
        self.action, self.inside, self.textarea = action, False, ""
        self.fields: Fields = []
        self.feed(page)

    def add(self, name: str, value: str) -> None:
        self.fields.append((name, re.sub(r"\r?\n", "\r\n", value)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "form":
            self.inside = given.get("action") == self.action
        elif self.inside and tag == "textarea":
            self.textarea = given["name"]
        elif self.inside and tag == "input":
            kind, value = given.get("type"), given.get("value", "on")
            if kind != "checkbox" or "checked" in given:
                self.add(given["name"], value if kind == "hidden" else value.replace("\n", ""))

    def handle_data(self, data: str) -> None:
        if self.textarea:
            self.add(self.textarea, data.removeprefix("\n"))
            self.textarea = ""

    def type_in(self, name: str, old: str, new: str) -> None:
        self.fields[self.fields.index((name, old))] = name, new


class Forms(Session):
    def submit(self, path: str, fields: Fields, **headers: str) -> Reply:
        reply = self.send(
            "POST", path, urlencode(fields), Cookie=self.cookie, Content_Type=FORM, **headers
        )
        self.assertLess(reply.status, 400, reply.text)
        return reply

    def open_form(self, page: int) -> Form:
        return Form(self.get(f"/page/{page}/edit").text, f"/page/{page}/edit")

    def shown(self, page: int) -> Any:
        return self.rows("show", str(page))[0]

    def test_an_open_form_saves_only_the_fields_that_were_changed(self) -> None:
        page = self.add(BREAD, "--note", "\none\r\ntwo", "--title", "a\nb", "--tag", "x")
        form = self.open_form(page)
        self.rows("edit", str(page), "--note", "new", "--title", "New", "--tag", "y", "--unread")
        self.rows("edit", str(page), "--url", "http://bread1.test/1")
        self.rows("move", str(page), "Elsewhere")
        self.rows("discover", "--pages", "0")
        before = self.shown(page)
        self.submit(form.action, form.fields)
        self.assertEqual(self.shown(page), before)

        form.type_in("note", "\r\none\r\ntwo", "mine\r\nnow")
        self.submit(form.action, form.fields)
        self.assertEqual(
            self.shown(page) | {"changed": 0}, before | {"changed": 0, "note": "mine\nnow\n\nnew"}
        )

    def test_an_open_form_saves_only_the_tags_and_folders_added_or_removed(self) -> None:
        line = {"url": BREAD, "tags": ["a", "b", "c,d", "e"], "folders": [["A"], ["B"], ["C"]]}
        self.command("import", "-", "--user", self.user, "--no-fetch", given=json.dumps(line))
        page = self.rows("list")[0]["id"]
        form = self.open_form(page)
        self.rows("edit", str(page), "--untag", "a", "--tag", "theirs")
        self.rows("move", str(page), "Theirs", "--from", "A")
        self.rows("folder", "rename", "C", "Renamed")
        self.rows("folder", "create", "Other/Trains")
        form.type_in("tags", "a, b, c,d, e", "a, c,d, E, mine")
        form.type_in("in", "B", "Trains")
        self.submit(form.action, form.fields)
        self.assertEqual(sorted(self.shown(page)["tags"]), ["c,d", "e", "mine", "theirs"])
        self.assertEqual(
            self.shown(page)["folders"], [["Other", "Trains"], ["Renamed"], ["Theirs"]]
        )

    def test_an_open_folder_form_lifts_no_later_exclusion(self) -> None:
        folder = self.rows("folder", "create", "Bank")[0]["id"]
        form = Form(self.get(f"/library?folder={folder}").text, f"/folders/{folder}")
        self.rows("exclude", "Bank")
        self.rows("folder", "create", "Home/Money")
        form.type_in("parent", "", "Money")
        self.submit(form.action, form.fields)
        moved = self.rows("exclude")
        self.assertEqual([row["path"] for row in moved], [["Home", "Money", "Bank"]])

    def test_a_note_keeps_what_it_gained_while_its_form_was_open(self) -> None:
        url = "http://bread1.test/1"
        page = str(self.add(url, "--note", "One"))
        self.rows("highlight", "add", page, "Read on about", "--note", "One")
        details = Form(self.get(f"/page/{page}/edit").text, f"/page/{page}/edit")
        highlight = Form(self.get("/highlights").text, f"/page/{page}/highlights")
        self.rows("add", url, "--note", "Two")
        self.rows("highlight", "add", page, "Read on about", "--note", "Two")
        for form, listing in ((details, ["list"]), (highlight, ["highlight", "list"])):
            self.submit(form.action, form.fields)
            self.assertEqual(self.rows(*listing)[0]["note"], "One\n\nTwo")
            form.type_in("note", "One", "Mended")
            self.submit(form.action, form.fields)
            self.assertEqual(self.rows(*listing)[0]["note"], "Mended\n\nTwo")

    def test_saving_a_removed_page_again_keeps_its_title(self) -> None:
        url = "http://bread1.test/1"
        self.rows("add", url, "--title", "Mine")
        self.rows("add", url, "--title", " ")
        self.rows("remove", url)
        form = Form(self.get(f"/save?url={url}&title=Theirs").text, "/save")
        self.submit(form.action, form.fields)
        self.assertEqual(self.rows("list")[0]["title"], "Mine")

    def test_creating_a_folder_again_keeps_its_description(self) -> None:
        for _ in range(2):
            self.rows("folder", "create", "Bees", "--about", "hives")
        self.assertEqual(self.post("/folders", {"name": "Bees", "about": "other"}).status, 400)
        self.assertEqual(self.rows("folder", "list")[0]["about"], "hives")

    def test_a_folder_is_described_and_discovered_by_itself(self) -> None:
        self.submit("/folders", [("name", "Sky"), ("about", "comets & <moons>")])
        folder = self.rows("folder", "list")[0]
        self.assertEqual(folder["about"], "comets & <moons>")
        page = self.get(f"/library?folder={folder['id']}").text
        self.assertIn("<i dir=auto>comets &#38; &#60;moons&#62;</i>", page)
        form = Form(page, f"/folders/{folder['id']}")
        self.rows("folder", "describe", "Sky", "nebulae")
        self.submit(form.action, form.fields)
        self.assertEqual(self.rows("folder", "list")[0]["about"], "nebulae")
        form.type_in("about", "comets & <moons>", "")
        self.submit(form.action, form.fields)
        self.assertEqual(self.rows("folder", "list")[0]["about"], "")

        self.add(BREAD, "--folder", "Bread")
        button = f"/discover?folder={folder['id']}"
        self.assertIn(f"action='{button}'", self.get(f"/finds?folder={folder['id']}").text)
        self.submit(button, [])
        self.rows("discover", "--folder", "Sky")  # which waits for the first
        self.assertEqual(self.rows("finds"), [])

    def test_a_sites_name_is_left_out_of_titles_but_not_of_the_form(self) -> None:
        for dish in "Soup", "Stew":
            self.proxy.pages[f"http://pot.test/{dish}"] = f"<title>{dish} | Pot</title><p>Simmer."
            page = self.add(f"http://pot.test/{dish}", "--title", f"{dish} | Pot")
        for path in "/library", "/library?q=simmer", f"/page/{page}":
            self.assertIn(">Stew<", self.get(path).text)
            self.assertNotIn("| Pot", self.get(path).text)
        self.assertIn(("title", "Stew | Pot"), self.open_form(page).fields)
        token = "Token " + self.rows("token", "create")[0]["token"]
        self.assertIn("Stew | Pot", self.send("GET", "/api/bookmarks/", Authorization=token).text)

    def test_a_folder_name_means_what_it_means_to_the_command(self) -> None:
        self.rows("folder", "create", "Other/Trains")
        self.submit("/act", [("do", "move"), ("id", str(self.add(BREAD))), ("to", "Trains")])
        self.submit("/save", [("url", "http://bread1.test/1"), ("in", "Trains")])
        self.submit("/feeds", [("url", "http://bread1.test/feed"), ("in", "Trains")])
        self.assertEqual([row["folders"] for row in self.rows("list")], [[["Other", "Trains"]]] * 2)
        self.assertEqual(len(self.rows("folder", "list")), 2)

    def test_muting_and_its_undo_leave_an_exclusion_alone(self) -> None:
        self.rows("exclude", "bread0.test")
        fields = [("do", "mute"), ("id", str(self.add(BREAD)))]
        done = self.submit("/act", fields, Accept="application/json")
        self.assertEqual((len(self.rows("mute")), len(self.rows("exclude"))), (1, 1))
        self.post(json.loads(done.text)["undo"])
        self.assertEqual((len(self.rows("mute")), len(self.rows("exclude"))), (0, 1))
        self.assertEqual(self.rows("mute", "--undo", "www.bread0.test")[0]["rule"], "excluded")

    def test_retrying_many_pages_sends_no_secret(self) -> None:
        pages = [str(self.add(url)) for url in (SECRET, "http://a.test/logout", "http://a.test/")]
        self.submit("/act", [("do", "retry"), *(("id", page) for page in pages)])
        self.rows("discover", "--pages", "0")
        self.assertEqual(self.proxy.seen.count("http://a.test/"), 2)
        self.assertNotIn(SECRET, self.proxy.seen)
        self.submit("/act", [("do", "retry"), ("id", pages[0])])
        self.rows("discover", "--pages", "0")
        self.assertIn(SECRET, self.proxy.seen)

    def test_the_command_retries_the_same_pages_as_the_web(self) -> None:
        secret, plain = self.add(SECRET), self.add("http://plain.test/")
        retried = self.rows("retry", str(secret), str(plain))
        self.assertEqual([row["id"] for row in retried], [plain])
        self.assertEqual(self.rows("retry", str(secret), str(secret)), [])

    def test_a_view_a_tag_and_a_search_narrow_each_other(self) -> None:
        unread = self.add(BREAD, "--tag", "x", "--unread", "--note", "quince")
        self.add("http://bread1.test/1", "--tag", "x", "--note", "quince")
        for query in "tag=X", "q=quince":
            page = self.get(f"/library?view=unread&{query}").text
            self.assertEqual(re.findall(r"data-id=(\d+)", page), [str(unread)])

    def action_in(self, view: str, start: str) -> str:
        return html.unescape(re.findall(rf"action='({start}[^']*)", self.get(view).text)[0])

    def test_select_all_takes_every_match_that_was_there_to_be_seen(self) -> None:
        lines = [json.dumps({"url": f"http://a.test/{n}", "title": "Quince"}) for n in range(40)]
        self.command("import", "-", "--user", self.user, "--no-fetch", given="\n".join(lines))
        self.rows("add", "http://b.test/", "--no-fetch", "--title", "Pear")
        self.assertIn("Select all 40", self.get("/library?q=quinc").text)
        action = self.action_in("/library?q=quinc", r"/act\?q=")
        self.rows("add", "http://late.test/", "--no-fetch", "--title", "Quince")
        fields = [("all", "on"), ("do", "tag"), ("to", "jam")]
        done = self.submit(action, fields, Accept="application/json")
        self.assertEqual(len(self.rows("search", "#jam", "--limit", "99")), 40)
        self.post(json.loads(done.text)["undo"])
        self.assertEqual(self.rows("search", "#jam"), [])

    def test_undoing_an_action_on_a_selection_spares_those_that_were_so_before(self) -> None:
        ids = [self.rows("add", f"http://a.test/{n}", "--no-fetch")[0]["id"] for n in range(2)]
        self.rows("edit", str(ids[0]), "--tags", "jam")
        fields = [("do", "tag"), ("to", "jam"), *(("id", str(page)) for page in ids)]
        done = self.submit("/act", fields, Accept="application/json")
        self.assertEqual(len(self.rows("search", "#jam")), 2)
        self.post(json.loads(done.text)["undo"])
        self.assertEqual([row["id"] for row in self.rows("search", "#jam")], ids[:1])

    def test_a_folders_finds_are_dismissed_at_once(self) -> None:
        self.add(BREAD, "--folder", "Bread")
        self.add("http://stars0.test/0", "--folder", "Stars")
        self.rows("discover", "--pages", "16")
        bread, stars = (self.rows("finds", "--folder", name) for name in ("Bread", "Stars"))
        self.assertTrue(bread and stars)
        view = f"/finds?folder={self.rows('folder', 'list')[0]['id']}"
        done = self.submit(self.action_in(view, "/act[^']*do=clear"), [], Accept="application/json")
        self.assertEqual(
            [len(self.rows("finds")), len(self.rows("list"))], [len(stars), len(stars) + 2]
        )
        self.post(json.loads(done.text)["undo"])
        self.assertEqual(len(self.rows("finds")), len(bread + stars))

    def test_a_feed_item_that_is_saved_says_so(self) -> None:
        feed = "http://news.test/feed"
        self.proxy.pages[feed] = (
            "<rss><channel><item><link>http://news.test/1</link></item></channel></rss>"
        )
        self.rows("feed", "add", feed)
        view, deadline = f"/feeds/items?url={feed}", time.monotonic() + 60
        while ">Save<" not in self.get(view).text:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        saved = self.submit("/save", [("url", "http://news.test/1"), ("then", view)])
        self.assertIn(">Saved<", self.get(saved.headers["Location"]).text)

    def test_only_the_first_user_manages_users_and_the_budget(self) -> None:
        self.assertNotIn("/settings/users", self.get("/settings").text)
        for path in "budget?pages=5", "users?name=a", "users/invite?name=default":
            self.assertEqual(self.post(f"/settings/{path}").status, 403, path)
        self.user = "default"
        self.log_in()
        self.assertEqual(self.post("/settings/budget", {"pages": "many"}).status, 400)
        self.submit("/settings/budget", [("pages", "7")])
        self.addCleanup(self.post, "/settings/budget", {"pages": "0"})
        self.assertIn("name=pages min=0 value=7 ", self.get("/settings").text)

        self.submit("/settings/users", [("name", " guest ")])
        link = re.findall(r"/login\?token=\w+", self.post("/settings/users/invite?name=guest").text)
        guest = self.send("GET", link[0]).headers["Set-Cookie"].partition(";")[0]
        self.assertIn("guest", self.send("GET", "/settings", Cookie=guest).text)
        self.submit("/settings/users/remove?name=guest", [])
        self.assertEqual(self.send("GET", "/settings", Cookie=guest).status, 303)

    def api(self, path: str, body: str, kind: str) -> Reply:
        token = self.rows("token", "create")[0]["token"]
        return self.send("POST", path, body, Authorization=f"Token {token}", Content_Type=kind)

    def test_the_api_gives_a_tag_its_first_spelling(self) -> None:
        self.add(BREAD, "--tag", "Köln")
        saved = self.api(
            "/api/bookmarks/", urlencode({"url": "http://a.test/x", "tag_names": "KÖLN"}), FORM
        )
        self.assertEqual(json.loads(saved.text)["tag_names"], ["Köln"])
        made = self.api("/api/tags/", urlencode({"name": "köln"}), FORM)
        self.assertEqual(json.loads(made.text)["name"], "Köln")

    def test_an_upload_that_cannot_be_read_is_refused(self) -> None:
        form = multipart(
            "PK\x03\x04\x14\x00\x00\x00\x08\x00index.html\x00\x01", url="http://zip.test/"
        )
        sent = self.api("/api/bookmarks/singlefile/", form, MULTIPART)
        self.assertEqual(sent.status, 400)
        self.assertIn("ZIP", json.loads(sent.text)["file"][0])


if __name__ == "__main__":
    unittest.main()
