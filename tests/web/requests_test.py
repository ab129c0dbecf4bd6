"""webd, request by request."""

import json
import time
import unittest
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

from harness import TRAP, Installation, Reply

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=edge"
BREAD = "http://bread0.test/0"
VIEWS = [
    "finds",
    "library",
    "tags",
    "map",
    "map.json",
    "activity",
    "progress",
    "feeds",
    "import",
    "settings",
    "save",
]
TABS = ["", "/copy", "/archive", "/versions", "/similar", "/edit"]


def multipart(file: str | None = None, **fields: str) -> str:
    parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
    if file is not None:
        parts.append(f'name="file"; filename="mine.html"\r\n\r\n{file}')
    return (
        "".join(f"--edge\r\nContent-Disposition: form-data; {p}\r\n" for p in parts)
        + "--edge--\r\n"
    )


class Session(Installation):
    def setUp(self) -> None:
        super().setUp()
        self.log_in()

    def log_in(self) -> None:
        self.link = "/login?" + urlsplit(self.rows("open")[0]["url"]).query
        self.set_cookie = self.send("GET", self.link).headers["Set-Cookie"]
        self.cookie = self.set_cookie.partition(";")[0]

    def get(self, path: str, **headers: str) -> Reply:
        return self.send("GET", path, Cookie=self.cookie, **headers)

    def post(self, path: str, fields: dict[str, str] | None = None, **headers: str) -> Reply:
        body = urlencode(fields or {})
        return self.send("POST", path, body, Cookie=self.cookie, Content_Type=FORM, **headers)


class Interface(Session):
    def test_nothing_is_served_without_a_token(self) -> None:
        name = self.cookie.partition("=")[0]
        for credential in ["", "user:default", "space:1", "0" * 40]:
            for view in VIEWS + ["export"]:
                reply = self.send("GET", f"/{view}", Cookie=f"{name}={credential}")
                self.assertEqual(reply.headers["Location"], f"/login?next=%2F{view}")
            api = self.send("GET", "/api/bookmarks/", Authorization=f"Token {credential}")
            self.assertEqual((api.status, list(json.loads(api.text))), (401, ["detail"]))
            self.assertEqual(self.send("GET", f"/finds.atom?token={credential}").status, 401)
        self.assertEqual(self.get("/api/bookmarks/").status, 401)

    def test_a_link_works_once_and_logging_out_ends_the_session(self) -> None:
        self.assertIn("HttpOnly; SameSite=Lax", self.set_cookie)
        self.assertEqual(self.send("GET", self.link).status, 401)
        self.assertEqual(self.get("/settings").status, 200)
        self.post("/logout")
        self.assertEqual(self.get("/settings").status, 303)

    def test_passwords_let_in_and_guesses_are_limited(self) -> None:
        self.post("/settings/password", {"password": "grüne Soße!", "again": "grüne Soße!"})
        right = self.post(
            "/login?next=//other.test", {"name": self.user, "password": "grüne Soße!"}
        )
        self.assertEqual((right.status, right.headers["Location"]), (303, "/"))
        wrong = [
            self.post("/login", {"name": self.user, "password": "x"}).status for _ in range(12)
        ]
        self.assertEqual((wrong[0], wrong[-1]), (401, 429))

    def test_other_hosts_and_other_sites_are_refused(self) -> None:
        act = f"/act?do=remove&id={self.add(BREAD)}"
        self.assertEqual(self.get("/finds", Host="other.test").status, 403)
        self.assertEqual(self.post(act, Origin="http://other.test").status, 403)
        self.assertEqual(self.post(act, Sec_Fetch_Site="same-site").status, 403)
        self.assertEqual(self.get(act).status, 405)
        self.assertEqual(len(self.rows("list")), 1)
        self.assertEqual(self.post(act, Origin=self.address).status, 303)
        self.assertEqual(self.rows("list"), [])

    def test_every_view_keeps_text_as_text_under_a_strict_policy(self) -> None:
        folder = TRAP.replace("/", "\\/")
        page = self.add(BREAD, "--title", TRAP, "--note", TRAP, "--tag", TRAP, "--folder", folder)
        tabs = [f"page/{page}{tab}" for tab in TABS if tab != "/archive"]
        query = urlencode(dict.fromkeys(["q", "tag", "url", "title"], TRAP))
        for view in VIEWS + tabs + [f"library?{query}", f"save?{query}", "library?q=%FF%22"]:
            reply = self.get(f"/{view}")
            self.assertEqual(reply.status, 200, view)
            self.assertIn("default-src 'none'", reply.headers["Content-Security-Policy"])
            if view != "map.json":
                self.assertNotIn("<script>", reply.text, view)
        policy = self.get(f"/page/{page}/archive").headers["Content-Security-Policy"]
        self.assertTrue(policy.startswith("sandbox; default-src 'none'"))

    def test_a_second_user_sees_and_changes_nothing(self) -> None:
        page = self.add(BREAD, "--title", "Secret", "--tag", "Secret", "--folder", "Secret")
        folder = self.rows("folder", "list")[0]["id"]
        self.become("second")
        self.log_in()
        for view in VIEWS + ["library?q=dough", "export?format=jsonl"]:
            self.assertNotIn("Secret", self.get(f"/{view}").text, view)
        for path in [f"/page/{page}{tab}" for tab in TABS] + [f"/library?folder={folder}"]:
            self.assertEqual(self.get(path).status, 404, path)
        for path in [f"/act?do=remove&id={page}", f"/folders/{folder}?remove=all"]:
            self.assertEqual(self.post(path).status, 404, path)
        self.assertNotIn("Daemons", self.get("/activity").text)

    def test_a_move_and_a_mute_can_be_undone(self) -> None:
        page = self.add(BREAD, "--folder", "A", "--folder", "B")
        for fields, moved in [({"do": "move", "to": "C/D"}, [["C", "D"]]), ({"do": "mute"}, None)]:
            done = self.post(f"/act?id={page}", fields, Accept="application/json")
            self.assertTrue(self.rows("list")[0]["folders"] == moved or self.rows("mute"))
            self.post(json.loads(done.text)["undo"])
            self.assertEqual(sorted(self.rows("list")[0]["folders"]), [["A"], ["B"]])
            self.assertEqual(self.rows("mute"), [])

    def a_find(self) -> int:
        self.add(BREAD, "--folder", "Bread")
        self.rows("discover", "--keep-all", "--pages", "3")
        find: int = self.rows("finds")[0]["id"]
        return find

    def test_a_move_that_is_undone_leaves_a_find_no_favorite(self) -> None:
        find = self.a_find()
        done = self.post(f"/act?id={find}", {"do": "move", "to": "C"}, Accept="application/json")
        self.assertIn(f"data-id={find} ", self.get("/library?view=favorites").text)
        self.post(json.loads(done.text)["undo"])
        self.assertNotIn(f"data-id={find} ", self.get("/library?view=favorites").text)

    def test_muting_spares_a_find_that_has_been_read_as_the_command_does(self) -> None:
        find = self.a_find()
        self.get(f"/page/{find}")
        self.post(f"/act?id={find}", {"do": "mute"})
        self.assertEqual(len(self.rows("mute")), 1)
        self.assertIn(f"data-id={find} ", self.get("/finds").text)

    def test_a_find_in_no_folder_shows_beside_the_folders(self) -> None:
        find = self.a_find()
        self.post(f"/act?id={find}", {"do": "move", "to": "/"})
        self.assertRegex(
            self.get("/finds").text, f"(?s)Like your unfiled bookmarks.*data-id={find} .*>Bread<"
        )

    def test_a_description_from_the_api_is_searched_and_shown(self) -> None:
        token = self.rows("token", "create")[0]["token"]
        body = urlencode({"url": "http://gone.test/", "description": "zebra stripes"})
        self.send(
            "POST", "/api/bookmarks/", body, Authorization=f"Token {token}", Content_Type=FORM
        )
        self.assertIn("<mark>zebra</mark> stripes", self.get("/library?q=zebra").text)

    def test_forms_save_edit_and_file(self) -> None:
        self.post("/save", {"url": BREAD, "in": "Food/Bread", "tags": "a, b", "note": "1\r\n2"})
        page = self.rows("list")[0]
        self.assertEqual((page["tags"], page["note"]), (["a", "b"], "1\n2"))
        self.post(f"/page/{page['id']}/edit", {"url": BREAD, "title": "Mine", "in": "Food"})
        self.post(f"/folders/{self.rows('folder', 'list')[0]['id']}", {"name": "Meals"})
        page = self.rows("list")[0]
        self.assertEqual((page["title"], page["folders"]), ("Mine", [["Meals"]]))
        self.assertEqual(self.post("/save", {"url": "javascript:alert(1)"}).status, 400)
        self.assertEqual(self.post("/save", Content_Length=str(2**21)).status, 413)

    def test_saving_a_page_again_adds_to_its_note(self) -> None:
        self.rows("add", BREAD, "--note", "First")
        for _ in range(2):
            self.post("/save", {"url": BREAD, "note": "Second"})
        self.assertEqual(self.rows("list")[0]["note"], "First\n\nSecond")
        self.assertEqual(self.post("/save", {"url": BREAD, "note": "x" * 65_530}).status, 413)
        self.rows("remove", BREAD)
        self.rows("add", BREAD, "--note", "Third")
        self.assertEqual(self.rows("list")[0]["note"], "First\n\nSecond\n\nThird")

    def test_an_error_keeps_the_spelling_of_an_operator(self) -> None:
        self.assertIn("is: takes", self.get("/library?q=is:foo").text)

    def test_versions_show_their_differences_and_opening_counts(self) -> None:
        url = "http://changing.test/"
        self.proxy.pages[url] = self.proxy.pages[BREAD].replace("Read on", "Früher on")
        page = self.add(url)
        self.proxy.pages[url] = self.proxy.pages[BREAD].replace("Read on", "&lt;Now&gt; on")
        self.post(f"/act?do=retry&id={page}")
        deadline = time.monotonic() + 30
        while len(self.rows("history", url)) < 2 and time.monotonic() < deadline:
            time.sleep(0.1)
        shown = self.get(f"/page/{page}/versions").text
        self.assertIn("<del>Früher </del><ins>&#60;Now&#62; </ins>", shown)
        self.assertIn(f"/page/{page}", self.get("/library?view=changed").text)

        self.get(f"/page/{page}", Sec_Purpose="prefetch")
        beacon = self.get(f"/page/{page}").text.split("data-reading='")[1].partition("'")[0]
        self.post(f"{beacon}&seconds=40")
        self.assertEqual([visit["seconds"] for visit in self.rows("visits", url)], [40])

    def test_an_import_reports_and_an_export_gives_it_back(self) -> None:
        def upload(text: str) -> Reply:
            body = multipart(text, **{"no-fetch": "on"})
            return self.send("POST", "/import", body, Cookie=self.cookie, Content_Type=MULTIPART)

        self.assertIn("Added: 2.", upload("http://a.test/1\nhttp://a.test/2\n").text)
        self.assertIn("http://a.test/2", self.get("/export?format=csv").text)
        self.assertIn("Passed over: rating", upload("url,rating\nhttp://a.test/3,5\n").text)
        self.assertEqual(upload("url,title\n").status, 400)
        refused = upload("\0\1\2")
        self.assertEqual(refused.status, 400)
        self.assertIn("mine.html", refused.text)

    def test_the_atom_feed_holds_the_finds_and_its_token_opens_no_more(self) -> None:
        self.add(BREAD, "--folder", "Bread")
        self.rows("discover", "--keep-all", "--pages", "3")
        token = self.rows("token", "create", "--feed")[0]["token"]
        feed = ElementTree.fromstring(self.send("GET", f"/finds.atom?token={token}").text)
        self.assertEqual(len(feed.findall("{*}entry")), 3)
        self.assertEqual(self.send("GET", "/api/tags/", Authorization=f"Token {token}").status, 401)

    def test_the_language_follows_the_browser(self) -> None:
        for wanted, word in [
            ("fr, de-AT;q=0.8, en;q=0.5", "Bibliothek"),
            ("en, de;q=0.9", "Library"),
        ]:
            self.assertIn(word, self.get("/finds", Accept_Language=wanted).text)
        # webpagedbd composes this one, in English.
        self.assertIn("keine Seite 9999.", self.get("/page/9999", Accept_Language="de").text)

    def test_apps_send_forms_and_singlefile_sends_pages(self) -> None:
        headers = {"Authorization": f"Bearer {self.rows('token', 'create')[0]['token']}"}
        form = multipart(url=BREAD, title="", tag_names="a,b", unread="true")
        made = self.send("POST", "/api/bookmarks/", form, Content_Type=MULTIPART, **headers)
        self.assertEqual((made.status, json.loads(made.text)["tag_names"]), (201, ["a", "b"]))
        check = self.send("GET", f"/api/bookmarks/check?url={BREAD}", None, **headers)
        self.assertTrue(json.loads(check.text)["bookmark"]["unread"])

        form = multipart("<title>Inbox</title><p>Only I see this.", url="http://mail.test/")
        sent = self.send(
            "POST", "/api/bookmarks/singlefile/", form, Content_Type=MULTIPART, **headers
        )
        self.assertEqual(sent.status, 201)
        self.assertIn("Only I see", self.rows("show", "http://mail.test/", "--text")[0]["text"])
        self.become("other")
        self.add("http://mail.test/")
        self.assertNotEqual(self.rows("list")[0]["title"], "Inbox")


class BehindAProxy(Session):
    settings = {"web_url": "https://finds.test"}

    def test_the_public_origin_is_served_with_secure_cookies(self) -> None:
        self.assertIn("; Secure", self.set_cookie)
        self.assertIn("https://finds.test/save", self.get("/settings", Host="finds.test").text)
        self.assertEqual(self.post("/trash/empty", Origin="https://finds.test").status, 303)
        self.assertEqual(self.post("/trash/empty", Origin="https://other.test").status, 403)


if __name__ == "__main__":
    unittest.main()
