"""Tags, titles, notes, rules and unfetched pages of the release take on their new forms."""

import json
import unittest

from upgrade import Home, Upgrade

PAGES = {
    "Zebra": ["Rust", "Äpfel", "schon"],
    "Äpfel": ["rust", "own", "RUST", "schön"],
    "Łódź": ["a\u0308pfel", "Straße", "STRASSE"],
}
SECRET = "http://mail.test/?access_token=9f8a7b6c5d4e3f2a"
LOGIN = "http://me:word@mail.test/"
ACTING = "http://mail.test/logout"
HELD = "http://held.test/"
BANK = "http://bank.test/"
NOTED = "http://noted.test/"


class Edits(Upgrade):
    @classmethod
    def fill(cls, home: Home) -> None:
        home.run("user", "add", "ada")
        for number, (title, tags) in enumerate(PAGES.items()):
            options = ["--title", title, "--tag", ",".join(tags), "--folder", "Titled"]
            home.text("add", f"http://a.test/{number}", "--no-fetch", *options)
        home.of("ada").text("add", "http://a.test/", "--no-fetch", "--tag", "rUsT")
        home.text("add", HELD, "--no-fetch")
        home.text("add", NOTED, "--no-fetch", "--note", "mine")
        home.text("exclude", "--site", "bank.test")
        home.text("import", "-", given="\n".join([SECRET, LOGIN, ACTING, BANK, "place:sort=8"]))

    def test_tags_are_merged_under_their_first_spelling(self) -> None:
        self.assertEqual(
            [row["tags"] for row in self.home.rows("list", "--folder", "Titled")],
            [["Rust", "Äpfel", "schon"], ["Rust", "own", "schön"], ["Äpfel", "Straße"]],
        )
        self.assertEqual(len(self.home.rows("list", "--tag", "ÄPFEL")), 2)
        self.assertEqual(len(self.home.rows("tags")), 6)
        self.assertEqual(self.home.of("ada").rows("list", "--tag", "rust")[0]["tags"], ["rUsT"])

    def test_titles_are_in_alphabetical_order(self) -> None:
        rows = self.home.rows("list", "--folder", "Titled", "--sort", "title")
        self.assertEqual([row["title"] for row in rows], ["Äpfel", "Łódź", "Zebra"])

    def test_web_urls_that_are_never_requested_are_blocked(self) -> None:
        rows = self.home.rows("list", "--only", "troubled")
        blocked = {row["url"]: row["problem"] for row in rows if row["state"] == "blocked"}
        self.assertEqual(set(blocked), {SECRET, LOGIN, ACTING})
        self.assertEqual([url for url in blocked if "fossick retry" in blocked[url]], [SECRET])

    def test_a_held_page_stays_held_and_an_excluded_one_is_fetched_once_allowed(self) -> None:
        lines = map(json.loads, self.home.text("export", "--format", "jsonl").splitlines())
        held = {line["url"] for line in lines if line.get("held")}
        self.assertTrue(HELD in held and BANK not in held)
        self.home.text("mute", "bank.test")
        self.assertTrue(self.home.page(BANK)["excluded"])
        for site in "bank.test", "held.test":
            self.home.text("exclude", "--site", site)
            self.home.text("exclude", "--undo", "--site", site)
        self.home.wait_for_fetches()
        self.assertTrue(BANK in self.home.web.seen and HELD not in self.home.web.seen)

    def test_an_import_adds_nothing_to_a_stored_note(self) -> None:
        self.home.text("import", "-", "--no-fetch", given=json.dumps({"url": NOTED, "note": "old"}))
        self.assertEqual(self.home.page(NOTED)["note"], "mine")


if __name__ == "__main__":
    unittest.main()
