"""Searching in the web without a script, in the command, and through linkding's API."""

import html
import json
import re
import unittest
from urllib.parse import urlencode

from harness import TRAP
from requests_test import Session


class Search(Session):
    def save(self, name: str, title: str, *options: str) -> int:
        page: int = self.rows("add", f"http://{name}/", "--no-fetch", "--title", title, *options)[
            0
        ]["id"]
        return page

    def results(self, query: str) -> str:
        return self.get(f"/library?{urlencode({'q': query})}").text

    def follow(self, page: str, text: str) -> str:
        link = re.search(rf"href='(/library\?q=[^']*)'[^>]*>(<[^a][^>]*>)*{re.escape(text)}", page)
        assert link, page
        return self.get(html.unescape(link[1])).text

    def assert_cards(self, page: str, expected: list[int]) -> None:
        self.assertEqual([int(number) for number in re.findall(r"data-id=(\d+)", page)], expected)

    def test_filters_are_links_that_add_to_the_query_and_take_from_it(self) -> None:
        rye = self.save("rye.test", "Bread", "--tag", "to bake", "--folder", "Food/Rye")
        oat = self.save("oat.test", "Bread")
        for text in "#to bake", "Food/Rye", "rye.test":
            self.assert_cards(self.follow(self.results("brea"), text), [rye])
        narrowed = self.follow(self.results("brea"), "oat.test")
        self.assert_cards(self.follow(narrowed, "site:oat.test ×"), [oat, rye])

    def test_a_correction_is_told_and_a_guess_cannot_be_selected(self) -> None:
        both = self.save("a.test", "Sourdough starter with rye")
        some = self.save("b.test", "A sourdough starter")
        page = self.results("rye sourdogh starter")
        self.assert_cards(page, [both, some])
        self.assertRegex(page, "<h1[^>]*>rye sourdough starter<.*from “rye sourdogh starter”")
        self.assertEqual(re.findall(r"form=bulk name=id value=(\d+)", page), [str(both)])
        rows = self.rows("search", "rye sourdogh starter")
        self.assertEqual([row["match"] for row in rows], ["all", "some"])
        self.assertEqual(rows[0]["corrected"], "rye sourdough starter")
        self.assertEqual(len(self.rows("search", "--exact", "rye sourdough starter")), 1)

    def test_a_page_is_found_by_its_sense_but_not_through_the_api(self) -> None:
        puppy = self.save("a.test", "How to house-train a puppy")
        self.save("b.test", "Tuning the PostgreSQL query planner")
        self.rows("wait")
        rows = self.rows("search", "teaching young dogs")
        self.assertEqual([(row["id"], row["match"]) for row in rows], [(puppy, "sense")])
        self.assertIn("by meaning", self.results("teaching young dogs"))
        self.assertEqual(self.rows("search", "medieval siege weapons"), [])
        self.assertEqual(self.rows("search", "teaching young dogs -puppy"), [])
        self.assertEqual(self.api_titles("teaching young dogs"), [])

    def test_a_long_page_is_found_by_a_late_passage_which_the_snippet_shows(self) -> None:
        early = "<p>" + "The committee approved the budget for the coming year. " * 8
        late = (
            "When a bee stings you, scrape the stinger out at once and cool the skin with ice."
            " The swelling goes down within a day, but call a doctor if you cannot breathe."
        )
        self.proxy.pages["http://club.test/"] = f"<title>Minutes</title>{early * 4}<p>{late}"
        self.add("http://club.test/")
        self.rows("wait")
        rows = self.rows("search", "treating insect bites")
        self.assertIn("When a bee stings you", rows[0]["snippet"])

    def api_titles(self, query: str) -> list[str]:
        token = self.rows("token", "create", "--name", query)[0]["token"]
        path = f"/api/bookmarks/?{urlencode({'q': query, 'sort': 'title_asc'})}"
        reply = json.loads(self.send("GET", path, Authorization=f"Token {token}").text)
        self.assertEqual(reply["count"], len(reply["results"]))
        return [row["title"] for row in reply["results"]]

    def test_the_api_reads_a_query_as_linkding_does(self) -> None:
        self.save("a.test", "Apple", "--tag", "red,round")
        self.save("b.test", "Brick", "--tag", "red", "--unread")
        self.save("c.test", "Leek", "--tag", "long")
        self.save("d.test", "Pebble")
        for query, titles in [
            ("#red #ROUND or #long", ["Apple", "Leek"]),
            ("#red AND (not !unread)", ["Apple"]),
            ("!untagged Or !unread", ["Brick", "Pebble"]),
            ("peb", ["Pebble"]),
        ]:
            self.assertEqual(self.api_titles(query), titles, query)

    def test_a_saved_search_keeps_the_filters_of_its_view(self) -> None:
        self.save("oat.test", "Bread", "--unread", "--folder", 'My "best"/Rye')
        self.save("rye.test", "Bread", "--tag", "to bake", "--folder", 'My "best"/Rye')
        self.save("spelt.test", "Bread", "--tag", "to bake", "--unread")
        all_three = self.save(
            "a.test", "Bread", "--tag", "to bake", "--unread", "--folder", 'My "best"/Rye'
        )
        folder = self.rows("folder", "list")[-1]["id"]
        page = self.get(f"/library?q=bread&view=unread&tag=to+bake&folder={folder}").text
        self.post(html.unescape(re.findall(r"action='(/searches[^']*)", page)[0]), {"name": "B"})
        self.assertEqual([row["id"] for row in self.rows("search", "--saved", "B")], [all_three])

    def test_a_saved_search_is_in_the_sidebar_and_the_command(self) -> None:
        rye = self.save("rye.test", "Bread", "--tag", "rye")
        self.post("/searches", {"name": "Loaves", "q": "cake"})
        self.post("/searches", {"name": " loaves ", "q": "bread #rye"})
        self.rows("saved", "add", TRAP, TRAP)
        self.assertNotIn("<script>", self.results(TRAP))
        self.rows("saved", "remove", TRAP)
        self.assertEqual(self.rows("saved", "list"), [{"name": "loaves", "query": "bread #rye"}])
        self.assert_cards(self.follow(self.get("/library").text, "loaves"), [rye])
        self.assertEqual(len(self.rows("search", "--saved", "LOAVES")), 1)
        self.assertEqual(self.rows("search", "--saved", "loaves", "is:find"), [])
        self.assertEqual(self.post("/searches", {"name": "Bad", "q": "after:lunch"}).status, 400)

        for path in ("/searches", "/searches/remove"):
            reply = self.post(path, {"name": "LOAVES", "q": "cake"}, Accept="application/json")
            self.post(json.loads(reply.text)["undo"])
            self.assertEqual(self.rows("saved", "list")[0]["query"], "bread #rye")

        owner = self.user
        self.become("stranger")
        self.log_in()
        self.assertEqual(self.rows("saved", "list"), [])
        self.post("/searches/remove", {"name": "loaves"})
        self.user = owner
        self.assertEqual(len(self.rows("saved", "list")), 1)


if __name__ == "__main__":
    unittest.main()
