"""Fills a home through the released build, and opens it with this one.

A case is a subclass of Upgrade, in a file named *_test.py:

    class Notes(Upgrade):
        @classmethod
        def fill(cls, home: Home) -> None:
            home.web.serve("http://a.test/", "<title>A</title><p>Some text.")
            home.save("http://a.test/", "--note", "mine")

        def test_the_note_stays(self) -> None:
            self.assertEqual(self.home.page("http://a.test/")["note"], "mine")

Each test runs twice: on the home itself, and on its backup restored into a new home.
"""

import copy
import dataclasses
import http.client
import http.server
import json
import os
import random
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from harness import Reply

RELEASED = Path(os.environ["RELEASED"])
RELEASED_PROGRAM = str(RELEASED / "prefix/bin/fossick")
DAEMON_PORTS = 5


class Web(http.server.ThreadingHTTPServer):
    """A proxy that answers for every site itself, and forwards nothing."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), WebHandler)
        self.seen: list[str] = []
        self.pages: dict[str, tuple[int, dict[str, str], str]] = {}

    def serve(self, url: str, body: str, status: int = 200, **headers: str) -> None:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[url] = status, {"Content-Type": "text/html; charset=utf-8"} | named, body

    def redirect(self, url: str, target: str) -> None:
        self.serve(url, "", 302, Location=target)


class WebHandler(http.server.BaseHTTPRequestHandler):
    server: Web

    def do_GET(self) -> None:
        self.server.seen.append(self.path)
        status, headers, body = self.server.pages.get(self.path, (404, {}, ""))
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body.encode()))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    do_CONNECT = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "what the test waits for has not happened"
        time.sleep(0.2)


def free_base_port() -> int:
    """The first of enough free ports in a row, below those that the kernel hands out."""
    while True:
        base = random.randrange(10000, 20000, DAEMON_PORTS)
        try:
            for port in range(base, base + DAEMON_PORTS):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return base


@dataclasses.dataclass(frozen=True)
class Home:
    """A home, as one user sees it through one build's command."""

    folder: Path
    web: Web
    settings: dict[str, str]
    program: str
    user: str = "default"

    def of(self, user: str) -> Self:
        return dataclasses.replace(self, user=user)

    def through(self, program: str) -> Self:
        return dataclasses.replace(self, program=program)

    def run(self, *words: object, given: str = "", **variables: str) -> str:
        """Runs a command, which must succeed, without naming a user."""
        proxy = f"http://127.0.0.1:{self.web.server_port}"
        environment = {
            "PATH": os.environ["PATH"],
            "FOSSICK_HOME": str(self.folder),
            "http_proxy": proxy,
            "https_proxy": proxy,
        } | {f"FOSSICK_{key.upper()}": value for key, value in self.settings.items()}
        command = [self.program, *map(str, words)]
        done = subprocess.run(
            command,
            env=environment | variables,
            input=given,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, f"{' '.join(command)}: {done.stderr}"
        return done.stdout

    def text(self, *words: object, given: str = "") -> str:
        return self.run(*words, "--user", self.user, given=given)

    def rows(self, *words: object, given: str = "") -> list[Any]:
        return [json.loads(line) for line in self.text(*words, "--json", given=given).splitlines()]

    def page(self, page: str | int) -> Any:
        return self.rows("show", page)[0]

    def wait_for_fetches(self) -> None:
        self.text("discover", "--pages", 0)

    def save(self, url: str, *options: str) -> None:
        self.text("add", url, *options)
        self.wait_for_fetches()

    def refetch(self, url: str) -> None:
        self.text("retry", url)
        self.wait_for_fetches()

    def send(self, method: str, path: str, body: str | None = None, **headers: str) -> Reply:
        """Asks the web interface."""
        rows = map(json.loads, self.run("status", "--json").splitlines())
        address = next(row["address"] for row in rows if row["service"] == "webd")
        connection = http.client.HTTPConnection(urlsplit(address).netloc)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            connection.request(method, path, body.encode() if body else None, named)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def stop(self) -> None:
        self.run("down")
        for log in self.folder.glob("log/*.log"):
            text = log.read_text(errors="replace")
            assert "Sanitizer" not in text and "runtime error" not in text, text


class Upgrade(unittest.TestCase):
    settings: dict[str, str] = {}
    services: list[str] = []  # those that this build starts; by default all
    scratch: Path
    homes: list[Home]
    home: Home

    @classmethod
    def fill(cls, home: Home) -> None:
        """Stores what the tests look for. The web stays as this leaves it."""
        raise NotImplementedError

    @classmethod
    def new_home(cls, name: str, program: str) -> Home:
        web = cls.enterClassContext(Web())
        threading.Thread(target=web.serve_forever, daemon=True).start()
        cls.addClassCleanup(web.shutdown)
        settings = {"host_delay_ms": "0", "daily_pages": "0", "web_port": "0"}
        settings |= {"listen": "127.0.0.1", "base_port": str(free_base_port())}
        home = Home(cls.scratch / name, web, settings | cls.settings, program)
        cls.addClassCleanup(home.stop)
        return home

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.scratch.chmod(0o755)
        backup = cls.scratch / "released.backup"

        # As root, the first start creates an account, which the released build cannot do safely
        # while other tests start too.
        first = cls.new_home("first", os.environ["FOSSICK"])
        first.run("up", "postgres")
        first.run("down")

        released = cls.new_home("upgraded", RELEASED_PROGRAM)
        released.run("up")
        cls.fill(released)
        released.run("backup", backup)
        released.run("down")

        cls.homes = [cls.new_home(name, os.environ["FOSSICK"]) for name in ("upgraded", "restored")]
        cls.homes[1].run("backup", "restore", backup)
        for home in cls.homes:
            home.web.pages.update(released.web.pages)
            home.run("up", *cls.services)

    def run(self, result: unittest.TestResult | None = None) -> None:
        for home in self.homes:
            case = copy.copy(self)
            case.home = home
            unittest.TestCase.run(case, result)

    def __str__(self) -> str:
        place = f" in the {self.home.folder.name} home" if hasattr(self, "home") else ""
        return super().__str__() + place
