"""The files that a release freezes: its migrations, and what its protocols define."""

import re
import unittest
from pathlib import Path

from upgrade import RELEASED

BEFORE = RELEASED / "source"
NOW = Path(__file__).parents[2]


def definitions(protocols: list[str]) -> set[str]:
    """All that the wire depends on. An enum or a version may grow, so each member stands alone."""
    text = re.sub(r"/\*.*?\*/|^%.*?$", "", "\n".join(protocols), flags=re.DOTALL | re.MULTILINE)
    text = " ".join(re.findall(r"\w+|\S", text))
    found = set(re.findall(r"\b(?:(?:const|typedef) [^;]+|(?:struct|union) [^}]+})", text))
    for name, members in re.findall(r"\benum (\w+) { ([^}]+) }", text):
        found |= {f"enum {name}: {member}" for member in members.split(" , ")}
    for program, body, number in re.findall(r"\bprogram (\w+) {(.+?; )} = (\w+) ;(?! })", text):
        versions = re.findall(r"version (\w+) { (.+?) ; } = (\w+)", body)
        for version, procedures, edition in versions:
            place = f"{program} = {number}, {version} = {edition}"
            found |= {f"{place}: {procedure}" for procedure in procedures.split(" ; ")}
    return found


def protocols_in(source: Path) -> list[str]:
    return [path.read_text() for path in sorted(source.glob("proto/*.x"))]


class Frozen(unittest.TestCase):
    def test_the_released_migrations_are_unchanged_and_still_run_first(self) -> None:
        before, now = (sorted(root.glob("common/pg/schema/*.sql")) for root in (BEFORE, NOW))
        self.assertEqual(len(before), 5)
        self.assertEqual([path.name for path in now[:5]], [path.name for path in before])
        for released, present in zip(before, now, strict=False):
            self.assertTrue(released.read_bytes() == present.read_bytes(), f"{present} was edited")

    def test_each_released_type_constant_and_procedure_is_unchanged(self) -> None:
        lost = definitions(protocols_in(BEFORE)) - definitions(protocols_in(NOW))
        self.assertEqual(lost, set())

    def test_a_change_of_the_wire_is_noticed_and_an_addition_is_not(self) -> None:
        text = "\n".join(protocols_in(BEFORE))
        for old, new, compatible in [
            ("bool held;", "bool held; bool more;", False),
            ("bool unread;\n    bool archived;", "bool archived;\n    bool unread;", False),
            ("TITLE_MAX = 4096", "TITLE_MAX = 4000", False),
            ("typedef hyper Instant", "typedef int Instant", False),
            ("TOKEN_FEED = 3", "TOKEN_FEED = 4", False),
            ("DOC_LOGIN(Credentials) = 78", "DOC_LOGIN(Credentials) = 79", False),
            ("KEEPER_GRAB(GrabArgs)", "KEEPER_GRAB(UnitsArgs)", False),
            ("0x2f055101", "0x2f055109", False),
            ("TOKEN_FEED = 3", "TOKEN_FEED = 3, /* new */ TOKEN_MORE = 4", True),
            ("(Credentials) = 78;", "(Credentials) = 78; Done DOC_MORE(Nothing) = 79;", True),
        ]:
            with self.subTest(new):
                self.assertIn(old, text)
                changed = definitions([text.replace(old, new)])
                self.assertEqual(definitions([text]) <= changed, compatible)


if __name__ == "__main__":
    unittest.main()
