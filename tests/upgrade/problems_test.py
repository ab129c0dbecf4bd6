"""Problems that the release stored as English sentences are told in the reader's language."""

import os
import unittest

from upgrade import RELEASED_PROGRAM, Home, Upgrade, wait_until

GONE = "http://a.test/gone"
BUSY = "http://busy.test/1"
WAITING = "http://busy.test/2"
FEED = "http://a.test/feed"
LATER = "http://a.test/later"


class Problems(Upgrade):
    @classmethod
    def fill(cls, home: Home) -> None:
        home.web.serve(BUSY, "", 503, Retry_After="3600")
        home.web.serve(FEED, "", 403)
        home.text("feed", "add", FEED)
        home.save(GONE)
        home.text("import", "-", given=f"{BUSY}\n{WAITING}")
        wait_until(lambda: home.page(WAITING)["problem"])
        wait_until(lambda: home.rows("feed", "list")[0]["problem"])

    def german(self, *words: object) -> str:
        return self.home.run(
            *words, LOCPATH=os.environ["LOCPATH"], LC_ALL="en_US.UTF-8", LANGUAGE="de"
        )

    def test_a_problem_and_its_cause_are_translated(self) -> None:
        self.assertIn("die Website antwortete mit 404", self.german("show", GONE))
        self.assertIn(
            "die Website wird eine Weile in Ruhe gelassen: die Website antwortete mit 503",
            self.german("show", WAITING),
        )
        self.assertIn("die Website antwortete mit 403", self.german("feed", "list"))

    def test_a_new_problem_is_translated_too(self) -> None:
        self.home.save(LATER)
        self.assertIn("die Website antwortete mit 404", self.german("show", LATER))

    def test_json_stays_in_english(self) -> None:
        self.assertIn('"the site answered 404 (not found)"', self.german("show", GONE, "--json"))

    def test_the_released_command_gets_english_sentences(self) -> None:
        released = self.home.through(RELEASED_PROGRAM)
        self.assertEqual(
            released.page(WAITING)["problem"],
            "the site is left alone for a while: the site answered 503 (unavailable)",
        )
        with self.assertRaisesRegex(AssertionError, "fossick: there is no token 999\n"):
            released.text("token", "revoke", 999)


if __name__ == "__main__":
    unittest.main()
