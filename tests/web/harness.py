"""An installation in a scratch home, behind a proxy that has a small web and forwards nothing."""

import http.client
import http.server
import json
import os
import random
import subprocess
import tempfile
import threading
import unittest
import urllib.parse
from pathlib import Path
from typing import Any, NamedTuple

# It ends a title, an attribute or a textarea, and then asks the proxy for a page that is watched.
TRAP = (
    """</title></textarea>'"><script>alert(1)</script>"""
    "<img src=http://trap.test/ onerror=alert(1)>"
)

SUBJECTS = {
    "bread": "dough rye starter crust oven flour loaf knead crumb yeast proof bake wheat salt",
    "stars": "galaxy nebula orbit comet telescope planet quasar lens moon eclipse dwarf sky nova",
}
FILLER = ["the", "a", "of", "and", "with", "then", "every", "good", "often", "when", "people"]
PAGES_PER_SUBJECT = 30


def article(subject: str, number: int, own_words: int = 20, length: int = 60) -> str:
    chance = random.Random(f"{subject}{number}")
    words = SUBJECTS[subject].split()
    # Words of its own keep it from being a near-duplicate.
    own = ["".join(chance.choices("bdklmnoaeiu", k=7)) for _ in range(own_words)]
    paragraphs = "".join(
        f"<p>{' '.join(chance.choices(words + own + FILLER, k=length))}.</p>" for _ in range(4)
    )
    links = " ".join(
        f"<a href=http://{subject}{other % 5}.test/{other}>{chance.choice(words)}</a>"
        for other in chance.sample(range(PAGES_PER_SUBJECT), 5)
    )
    title = f"{' '.join(chance.sample(words, 2)).title()} {number}"
    return f"<title>{title}</title><article>{paragraphs}<p>Read on about {links}.</p></article>"


class Proxy(http.server.ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), ProxyHandler)
        self.seen: list[str] = []
        self.files: dict[str, bytes] = {}
        self.pages = {
            f"http://{subject}{number % 5}.test/{number}": article(subject, number)
            for subject in SUBJECTS
            for number in range(PAGES_PER_SUBJECT)
        }


class ProxyHandler(http.server.BaseHTTPRequestHandler):
    server: Proxy

    def do_GET(self) -> None:
        self.server.seen.append(self.path)
        body = self.server.files.get(self.path) or self.server.pages.get(self.path, "").encode()
        self.send_response(200 if body else 404)
        if self.path not in self.server.files:
            self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Installation(unittest.TestCase):
    """One running Fossick for a class of tests, and a new user for each test."""

    settings: dict[str, str] = {}
    wrapper: list[str] = []  # a command that runs each of Fossick's
    folder: Path
    proxy: Proxy
    environment: dict[str, str]
    address: str
    user = "default"

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.folder.chmod(0o755)
        cls.proxy = cls.enterClassContext(Proxy())
        threading.Thread(target=cls.proxy.serve_forever, daemon=True).start()
        cls.addClassCleanup(cls.proxy.shutdown)
        proxy = f"http://127.0.0.1:{cls.proxy.server_port}"
        settings = {"host_delay_ms": "0", "daily_pages": "0", "web_port": "0"} | cls.settings
        cls.environment = {
            "PATH": os.environ["PATH"],
            "FOSSICK_HOME": str(cls.folder / "home"),
            "http_proxy": proxy,
            "https_proxy": proxy,
        } | {f"FOSSICK_{key.upper()}": value for key, value in settings.items()}
        cls.addClassCleanup(cls.stop)
        cls.command("up")
        rows = map(json.loads, cls.command("status", "--json").splitlines())
        cls.address = next(row["address"] for row in rows if row["service"] == "webd").rstrip("/")

    @classmethod
    def stop(cls) -> None:
        cls.command("down")
        log = (cls.folder / "home/log/webd.log").read_text()
        assert "Sanitizer" not in log and "runtime error" not in log, log

    @classmethod
    def command(cls, *words: str, given: str = "") -> str:
        return subprocess.run(
            [*cls.wrapper, os.environ["FOSSICK"], *words],
            env=cls.environment,
            input=given,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            timeout=120,
        ).stdout

    def setUp(self) -> None:
        self.become(self.id().rpartition(".")[2][:40])

    def become(self, user: str) -> None:
        self.command("user", "add", user, "--json")
        self.user = user

    def rows(self, *words: str) -> list[Any]:
        lines = self.command(*words, "--user", self.user, "--json").splitlines()
        return [json.loads(line) for line in lines]

    def add(self, url: str, *options: str) -> int:
        page: int = self.rows("add", url, *options)[0]["id"]
        self.rows("discover", "--pages", "0")
        return page

    def send(self, method: str, path: str, body: str | None = None, **headers: str) -> Reply:
        connection = http.client.HTTPConnection(urllib.parse.urlsplit(self.address).netloc)
        self.addCleanup(connection.close)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body.encode() if body else None, named)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read().decode(errors="replace"))
