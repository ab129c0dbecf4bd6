"""
Each limit of docs/limits.md that ends in a refusal, passed by a little or by far.

The refusal must name its cause, and cost less than a second, while the command and each service run
under a cap of 256 MB. The time is that of the processor, in all of them together, so that a loaded
machine changes little.

Other tests have the refusals that need Chromium (system/render.c), a search engine's answer
(unit/common/extract/link-sources.c), many callers at once (unit/common/rpc/transport.c), or a wait
(system/backup.c).
"""

import gzip
import io
import json
import os
import socket
import struct
import subprocess
import tempfile
import unittest
import urllib.parse
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness import Installation

MB = 1 << 20
IS_SANITIZED = b"__asan_init" in Path(os.environ["FOSSICK"]).read_bytes()
# The sanitizers slow each access, and keep 256 MB of freed memory.
SLOWNESS, MEGABYTES_MOST = (5, 640) if IS_SANITIZED else (1, 256)
# AddressSanitizer reserves terabytes, so it cannot start under the kernel's cap. It has its own.
CAPPED = (
    ["env", f"ASAN_OPTIONS=hard_rss_limit_mb={MEGABYTES_MOST}"]
    if IS_SANITIZED
    else ["prlimit", f"--data={MEGABYTES_MOST * MB}"]
)

# Files are made in pieces. A command would otherwise inherit this process's peak of memory.
Pieces = Iterable[bytes]


def repeated(start: bytes, unit: bytes, size: int) -> Pieces:
    piece = unit * max(MB // len(unit), 1)
    yield start
    for _ in range(-(-size // len(piece))):
        yield piece


def numbered(start: bytes, unit: bytes, count: int) -> Pieces:
    yield start
    yield from (unit % number for number in range(count))


def zipped(name: str, content: bytes, count: int) -> Pieces:
    """One member, again and again. The refusal must come before the directory at the end."""
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    member = whole.getvalue().partition(b"PK\1\2")[0]
    yield from (member for _ in range(count))


def gzipped(pieces: Pieces) -> Pieces:
    whole = io.BytesIO()
    with gzip.GzipFile(fileobj=whole, mode="w", compresslevel=1) as packer:
        packer.writelines(pieces)
    yield whole.getvalue()


def each(form: str, count: int) -> list[str]:
    return [form.format(number) for number in range(count)]


NETSCAPE = b"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><DT>"
CHROME = b'{"roots":{"bookmark_bar":'
RSS = b"<rss version='2.0'><channel>"
SITEMAP = b"<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
JSON_FEED = b'{"version":"https://jsonfeed.org/version/1","items":['
STRAY_TAGS = b"<i><div>" + b"<b>" * 1000


class FileLimit(NamedTuple):
    name: str
    command: str  # its last word is the file
    content: Pieces
    cause: str


# fmt: off
FILE_LIMITS = [
    FileLimit("a line", "import a.txt", repeated(b"http://a.test/\n", b"x", 40 * MB), "16 MB"),
    FileLimit("a CSV row", "import a.csv", repeated(b'url,title\n"', b"x", 40 * MB), "16 MB"),
    FileLimit("a JSON record", "import a.json", repeated(b'{"url":"', b"x", 40 * MB), "16 MB"),
    FileLimit("a tag", "import a.html", repeated(NETSCAPE + b'<A HREF="', b"x", 40 * MB), "32 MB"),
    FileLimit("names in an import", "import a.opml",
              numbered(b"<opml><body>", b"<a%d/>", 20_000), "10000 different tags"),
    FileLimit("nested JSON", "import a.json",
              repeated(CHROME, b'{"type":"folder","children":[', MB), "damaged"),
    FileLimit("a ZIP unpacked", "import a.zip", zipped("a.txt", bytes(MB), 2000), "200 times"),
    FileLimit("files in a ZIP", "import a.zip", zipped("a.txt", b"x", 20_001), "too many files"),
    FileLimit("a jsonlz4 file", "import a.jsonlz4",
              repeated(b"mozLz40\0" + struct.pack("<I", 257 * MB), b"\xff", MB), "256 MB"),
    FileLimit("a page", "inspect a.html", repeated(b"<p>", b"word ", 33 * MB), "32 MB"),
    FileLimit("a feed", "inspect a.xml", repeated(RSS, b"<item/> ", 33 * MB), "32 MB"),
    FileLimit("a sitemap", "inspect a.xml.gz", gzipped(repeated(SITEMAP, b" ", 60 * MB)), "50 MB"),
    FileLimit("tags of a page", "inspect a.html", repeated(b"", b"<p>a", 12 * MB), "2000000 tags"),
    FileLimit("tags of a feed", "inspect a.xml", repeated(RSS, b"<p/>", 12 * MB), "2000000 tags"),
    FileLimit("stray end tags", "inspect a.html", repeated(STRAY_TAGS, b"</u>", 4 * MB), "stray"),
    FileLimit("names in a page", "inspect a.html",
              numbered(b"", b"<a%d/>", 20_000), "10000 different tags"),
    FileLimit("values of a JSON feed", "inspect a.json",
              repeated(JSON_FEED, b"{},", 30 * MB), "1000000 values"),
]
# fmt: on

PAGE = "http://a.test/"
TWIN = "http://a.test/twin"
FETCHING: list[list[str] | str] = [["retry", PAGE], ["wait"]]
HIGHLIGHT_COLUMNS = "space, entry, passage, quote, prefix, suffix, note, created"


def rows_up_to(count: int, table: str, values: str) -> str:
    """A statement that fills a table of the user's, far sooner than commands would."""
    return f"INSERT INTO {table} SELECT :space, {values} FROM generate_series(1, {count}) n"


class LibraryLimit(NamedTuple):
    """Its user has PAGE and TWIN, and then what `before` makes: by commands, or by SQL."""

    name: str
    words: list[str]
    cause: str
    before: list[list[str] | str] = []


# fmt: off
LIBRARY_LIMITS = [
    LibraryLimit("pages of a discovery", ["discover", "--pages", "100000001"], "100000000 pages"),
    LibraryLimit("pages in a command", ["remove", *each("1{}", 1001)], "at most 1000 pages"),
    LibraryLimit("tags of a page", ["edit", PAGE, "--tag", "more"], "256 tags",
                 [["edit", PAGE, "--tag", ",".join(each("t{}", 256))]]),
    LibraryLimit("folders of a page", ["move", PAGE, "more", "--copy"], "256 folders",
                 [["add", PAGE, "--no-fetch", *each("--folder=f{}", 256)]]),
    LibraryLimit("attributes of a page", ["edit", PAGE, "--set", "more=1"], "64 attributes",
                 [["edit", PAGE, *each("--set=a{}=1", 64)]]),
    LibraryLimit("levels of folders", ["folder", "create", "/".join("f" * 101)], "100 deep"),
    LibraryLimit("a description", ["folder", "describe", "f", "x" * 1001], "1000 bytes",
                 [["folder", "create", "f"]]),
    LibraryLimit("descriptions", ["folder", "describe", "f", "x"], "10000 folders",
                 [["folder", "create", "f"],
                  rows_up_to(10_000, "clusters (space, parent, name, about)", "0, n, 'x'")]),
    LibraryLimit("muted sites", ["mute", "more.test"], "10000 sites",
                 [rows_up_to(10_000, "site_rules", "n || '.test', 1")]),
    LibraryLimit("notes of a merge", ["merge", PAGE, TWIN], "too long for one page",
                 [["edit", PAGE, "--note", "a" * 40_000], ["edit", TWIN, "--note", "b" * 40_000]]),
    LibraryLimit("tags of a merge", ["merge", PAGE, TWIN], "256 tags",
                 [["edit", PAGE, "--tag", ",".join(each("t{}", 256))], ["edit", TWIN, "--tag=u"]]),
    LibraryLimit("tokens", ["token", "create"], "500 tokens",
                 [rows_up_to(500, "tokens (space, digest, kind, name)",
                             "gen_random_uuid(), 0, n")]),
    LibraryLimit("a user's name", ["user", "add", "x" * 65], "64 bytes"),
    LibraryLimit("a password", ["password"], "8 characters"),
    LibraryLimit("a quote", ["highlight", "add", PAGE, "more " * 3300], "16 KB", FETCHING),
    LibraryLimit("a highlight's note", ["highlight", "add", PAGE, "more", "--note", "x" * 65_537],
                 "64 KB", FETCHING),
    LibraryLimit("highlights of a page", ["highlight", "add", PAGE, "more"], "1000 highlights",
                 [*FETCHING,
                  rows_up_to(1000, f"highlights ({HIGHLIGHT_COLUMNS})",
                             ":page, gen_random_uuid(), n, '', '', '', now()")]),
    LibraryLimit("parts of a query", ["search", *each("w{}", 129)], "128 parts"),
    LibraryLimit("words of a query", ["search", f'"{" ".join(each("w{}", 257))}"'], "256 words"),
    LibraryLimit("bytes of a query", ["search", "x" * 4097], "4096 bytes"),
    LibraryLimit("brackets of a query", ["search", "(" * 33 + "a or b" + ")" * 33], "32 deep"),
    LibraryLimit("words of a star", ["search", "wo*"], "10000 words",
                 [["edit", PAGE, "--note", " ".join(each("woa{}", 6000))],
                  ["edit", TWIN, "--note", " ".join(each("wob{}", 6000))]]),
    LibraryLimit("saved searches", ["saved", "add", "more", "rye"], "500 searches",
                 [rows_up_to(500, "saved_searches", "n, 'rye'")]),
    LibraryLimit("a keeper's key", ["keeper", "run", "k" * 1025, "i", "--", "true"], "1024 bytes"),
    LibraryLimit("folders", ["folder", "create", "more"], "no room for more folders",
                 [rows_up_to(100_000, "clusters (space, parent, name)", "0, n")]),
]
# fmt: on

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=end"
UPLOAD = (
    b'--end\r\nContent-Disposition: form-data; name="url"\r\n\r\nhttp://a.test/\r\n'
    b'--end\r\nContent-Disposition: form-data; name="file"; filename="a.html"\r\n\r\n'
)


class RequestLimit(NamedTuple):
    name: str
    path: str
    type: str
    body: Pieces
    length: int = 0  # where it is only announced


# fmt: off
REQUEST_LIMITS = [
    RequestLimit("a form", "/save", FORM, [], MB + 1),
    RequestLimit("its fields", "/save", FORM, numbered(b"a=1", b"&a%d=1", 5000)),
    RequestLimit("a JSON body", "/api/bookmarks/", "application/json", [], MB + 1),
    RequestLimit("an imported file", "/import", MULTIPART, [], 1024 * MB + 1),
    RequestLimit("a page from SingleFile", "/api/bookmarks/singlefile/", MULTIPART,
                 [*repeated(UPLOAD, b"x", 33 * MB), b"\r\n--end--\r\n"]),
]
# fmt: on


def family(pid: int) -> Iterator[Path]:
    """The folders in /proc of the process and of all below it."""
    yield Path(f"/proc/{pid}")
    for task in Path(f"/proc/{pid}/task").glob("*"):
        for child in read(task / "children").split():
            yield from family(int(child))


def read(path: Path) -> str:
    """Empty if its process or thread has ended meanwhile."""
    try:
        return path.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


class Limits(Installation):
    settings = {"model": "none"}  # so that no vectors are made in the background
    wrapper = CAPPED

    def setUp(self) -> None:
        super().setUp()
        self.supervisor = self.pids()["supervisor"]
        self.sql("ALTER SYSTEM SET autovacuum = off; SELECT pg_reload_conf()")
        self.command_seconds = self.command_megabytes = 0.0

    def pids(self) -> dict[str, int]:
        return {row["service"]: row.get("pid") for row in self.rows("status")}

    def sql(self, statement: str, **variables: int) -> None:
        given = [f"--set={name}={value}" for name, value in variables.items()]
        psql = ["psql", "-Xq", "--set=ON_ERROR_STOP=1", "-h", f"{self.folder}/home/run", *given]
        subprocess.run(
            [*psql, "fossick", "fossick"],
            input=statement,
            stdout=subprocess.DEVNULL,
            text=True,
            check=True,
        )

    def seconds(self) -> float:
        stats = (read(process / "stat") for process in family(self.supervisor))
        ticks = sum(int(n) for stat in stats for n in stat.rpartition(")")[2].split()[11:15])
        return ticks / os.sysconf("SC_CLK_TCK") + self.command_seconds

    def megabytes(self) -> float:
        lines = (n for p in family(self.supervisor) for n in read(p / "status").splitlines())
        peaks = (int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM:"))
        return max(self.command_megabytes, *peaks)

    @contextmanager
    def cheaply(self, name: str) -> Iterator[None]:
        with self.subTest(name):
            pids, before = self.pids(), self.seconds()
            self.command_megabytes = 0
            yield
            seconds, megabytes = self.seconds() - before, self.megabytes()
            print(f"{name:28}{seconds:6.2f} s{megabytes:6.0f} MB", flush=True)
            self.assertLess(seconds, SLOWNESS)
            self.assertLess(megabytes, MEGABYTES_MOST)
            self.assertEqual(self.pids(), pids, "a service has died")

    def assert_refused(self, words: list[str], cause: str) -> None:
        password = self.folder / "password"
        password.write_text("7 chars\n")
        with password.open() as typed, tempfile.TemporaryFile("w+") as errors:
            child = subprocess.Popen(
                [*CAPPED, os.environ["FOSSICK"], "--user", self.user, *words],
                cwd=self.folder,
                env=self.environment,
                stdin=typed,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            said = errors.read()
        self.command_seconds += usage.ru_utime + usage.ru_stime
        self.command_megabytes = usage.ru_maxrss / 1024
        self.assertIn(cause, said)
        self.assertNotIn("Sanitizer", said)
        self.assertIn(child.returncode, (1, 2))

    def test_files(self) -> None:
        for limit in FILE_LIMITS:
            words = limit.command.split()
            with (self.folder / words[-1]).open("wb") as file:
                file.writelines(limit.content)
            with self.cheaply(limit.name):
                self.assert_refused(words, limit.cause)

    def test_libraries(self) -> None:
        self.proxy.pages[PAGE] = "<p>" + "more " * 4000
        for number, limit in enumerate(LIBRARY_LIMITS):
            self.user = f"user{number}"
            space = json.loads(self.command("user", "add", self.user, "--json"))["id"]
            page = self.rows("add", PAGE, TWIN, "--no-fetch")[0]["id"]
            for step in limit.before:
                if isinstance(step, str):
                    self.sql(step, space=space, page=page)
                else:
                    self.rows(*step)
            with self.cheaply(limit.name):
                self.assert_refused(limit.words, limit.cause)
            # Else the advisor's work on this library would count against the next limits.
            self.command("user", "remove", self.user)

    def test_requests(self) -> None:
        token = self.rows("token", "create")[0]["token"]
        link = urllib.parse.urlsplit(self.rows("open", "--print")[0]["url"])
        cookie = self.send("GET", f"{link.path}?{link.query}").headers["Set-Cookie"]
        for limit in REQUEST_LIMITS:
            body = b"".join(limit.body).decode()
            with self.cheaply(limit.name):
                reply = self.send(
                    "POST",
                    limit.path,
                    body,
                    Authorization=f"Token {token}",
                    Cookie=cookie.partition(";")[0],
                    Content_Type=limit.type,
                    Content_Length=str(limit.length or len(body)),
                )
                self.assertEqual(reply.status, 413)

    def test_logins(self) -> None:
        def log_in() -> int:
            return self.send("POST", "/login", "name=nobody&password=x", Content_Type=FORM).status

        self.assertEqual([log_in() for _ in range(5)], [401] * 5)
        with self.cheaply("logins"):
            self.assertEqual(log_in(), 429)

    def answer_to(self, start: bytes) -> bytes:
        """Of webpagedbd, to these first bytes of a stream of RPC records."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(f"{self.folder}/home/run/webpagedbd.sock")
            connection.sendall(start)
            return connection.makefile("rb").read(28)

    def test_calls(self) -> None:
        last, program, get_many, garbage = 1 << 31, 0x2F055101, 21, 4
        call = struct.pack(">11I", 1, 0, 2, program, 1, get_many, 0, 0, 0, 0, 1001) + bytes(4004)
        with self.cheaply("ids in a call"):
            reply = self.answer_to(struct.pack(">I", last | len(call)) + call)
            self.assertEqual(struct.unpack(">7I", reply)[-1], garbage)
        with self.cheaply("a record"):
            self.assertEqual(self.answer_to(struct.pack(">I", last | 96 * MB + 1)), b"")


if __name__ == "__main__":
    unittest.main()
