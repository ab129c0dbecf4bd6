"""Exports as other programs take them: a terminal, an XML parser, and pywb."""

import contextlib
import http.client
import json
import os
import pty
import re
import shutil
import socket
import subprocess
import time
import unittest
import urllib.parse
from xml.etree import ElementTree

from harness import Installation

CONTROLS = "\x1b]0;x\x07\x9b2J\x7f\x08\r\u202e"


class Exports(Installation):
    def import_awkward(self, text: str) -> None:
        page = {"url": "http://a.test/" + text, "folders": [[text]], "tags": [text]}
        records = [
            page | {"title": text, "note": text},
            {"feed": "http://a.test/feed", "title": text},
        ]
        lines = "".join(json.dumps(record) + "\n" for record in records)
        (self.folder / "awkward.jsonl").write_text(lines)
        self.rows("import", "--no-fetch", str(self.folder / "awkward.jsonl"))

    def on_terminal(self, *words: str) -> str:
        ours, theirs = pty.openpty()
        command = [os.environ["FOSSICK"], *words]
        environment = self.environment | {"TERM": "dumb"}
        shown = b""
        with subprocess.Popen(command, env=environment, stdout=theirs, stderr=theirs):
            os.close(theirs)
            with contextlib.suppress(OSError):
                while part := os.read(ours, 65536):
                    shown += part
        os.close(ours)
        return shown.decode().replace("\r\n", "\n")

    def test_no_control_reaches_a_terminal(self) -> None:
        self.import_awkward(f"Rye{CONTROLS}bread")
        for command in [
            ["export", "--user", self.user],
            ["export", "--user", self.user, "--output", "/dev/stdout"],
            ["convert", str(self.folder / "awkward.jsonl")],
        ]:
            for name in ["csv", "opml", "netscape", "jsonl", "warc"]:
                with self.subTest(command=command, format=name):
                    shown = self.on_terminal(*command, "--format", name)
                    self.assertIn("not for a terminal" if name == "warc" else "bread", shown)
                    self.assertNotRegex(shown, "[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]")

    def test_a_file_keeps_the_controls(self) -> None:
        self.import_awkward(f"Rye{CONTROLS}bread")
        self.rows("export", str(self.folder / "all.csv"))
        self.assertIn(f"Rye{CONTROLS}bread".encode(), (self.folder / "all.csv").read_bytes())

    def test_opml_is_well_formed(self) -> None:
        self.import_awkward(f'Rye{CONTROLS}\ufffe\uffff\ufdd0\U0010ffff<&"bread')
        self.rows("export", str(self.folder / "all.opml"))
        outlines = list(ElementTree.parse(self.folder / "all.opml").iter("outline"))
        self.assertEqual(len(outlines), 3)
        for outline in outlines:
            self.assertRegex(outline.attrib["text"], re.compile('^Rye.*<&"bread$', re.DOTALL))

    def start_pywb(self, warc: str) -> int:
        def run(*words: str) -> None:
            subprocess.run(words, cwd=self.folder, env=self.environment, check=True)

        run("wb-manager", "init", "marks")
        run("wb-manager", "add", "marks", warc)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port: int = spare.getsockname()[1]
        server = subprocess.Popen(
            ["wayback", "--bind", "127.0.0.1", "--port", str(port)],
            cwd=self.folder,
            env=self.environment | {"no_proxy": "localhost,127.0.0.1"},  # its own two halves
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return port
            time.sleep(0.1)
        self.fail("pywb did not start")

    def replay(self, port: int, url: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        self.addCleanup(connection.close)
        connection.request("GET", f"/marks/id_/{urllib.parse.quote(url, safe='/:?=')}")
        response = connection.getresponse()
        return response.status, response.read().decode()

    @unittest.skipUnless(shutil.which("wayback"), "pywb is missing; scripts/setup installs it")
    def test_pywb_replays_our_warc(self) -> None:
        warc = str(self.folder / "all.warc.gz")
        self.proxy.pages["http://a.test/k%C3%B6ln?a=1"] = "<title>Köln</title><p>Grüße vom Dom."
        self.add("http://a.test/köln?a=1#dom", "--note", "for May")
        self.add("http://bread0.test/0")
        self.add("http://a.test/unfetched", "--no-fetch")
        self.rows("import", "--no-fetch", self.script_bookmark())
        self.rows("export", warc)
        port = self.start_pywb(warc)
        for url in ["http://a.test/k%C3%B6ln?a=1", "http://bread0.test/0"]:
            page = self.proxy.pages[url]
            self.assertEqual(self.replay(port, urllib.parse.unquote(url)), (200, page))
        self.assertEqual(self.replay(port, "http://a.test/unfetched")[0], 404)

        def described() -> list[tuple[str, str, int]]:
            return sorted((row["url"], row["note"], row.get("size")) for row in self.rows("list"))

        before = described()
        self.become("importer")
        self.assertEqual(self.rows("import", "--no-fetch", warc)[0]["added"], 4)
        self.assertEqual(described(), before)

    def script_bookmark(self) -> str:
        path = self.folder / "script.jsonl"
        path.write_text('{"url":"javascript:void(0)"}\n')
        return str(path)


if __name__ == "__main__":
    unittest.main()
