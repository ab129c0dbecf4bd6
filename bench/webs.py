"""Webs to crawl: folders of HOST/PATH files, which Debian's nginx-light serves on loopback."""

import argparse
import html
import random
import socket
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from instance import scratch

MANUALS = {
    "python3.11-doc": "/usr/share/doc/python3.11/html",
    "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
    "sqlite3-doc": "/usr/share/doc/sqlite3",
    "git-doc": "/usr/share/doc/git-doc",
    "python-django-doc": "/usr/share/doc/python-django-doc/html",
}
HOSTS = 64
LINKS = 20

# It answers a proxy's requests from the folder, and has no way to pass one on.
NGINX = """
daemon off;
pid nginx.pid;
events { worker_connections 512; }
http {
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    log_format served '$status $sent_http_content_type $host$request_uri';
    access_log served.log served;
    log_not_found off;
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    keepalive_requests 1000000;
    sendfile on;
    server {
        listen 127.0.0.1:%d;
        root "%s/$host";
        rewrite ^(/made-up/[0-9]+)- $1.html;
    }
}
"""


def add_arguments(parser: argparse.ArgumentParser, prefix_help: str) -> None:
    parser.add_argument("prefix", type=Path, help=prefix_help)
    about = f"real pages, as HOST/PATH; by default those of Debian's {' '.join(MANUALS)}"
    parser.add_argument("folder", type=Path, nargs="?", help=about)


@contextmanager
def real_web(folder: Path | None) -> Iterator[Path]:
    if folder:
        yield folder.resolve()
        return
    with scratch() as manuals:
        for package, path in MANUALS.items():
            if not Path(path, "index.html").exists():
                raise SystemExit(f"Install {package}, or name a folder of pages.")
            (manuals / f"{package.replace('.', '-')}.test").symlink_to(path)
        yield manuals


def write_corpus(build: Path, folder: Path | None, pages: int, words: int, path: Path) -> None:
    """That many different pages with the vocabulary of the real ones; see corpus.c."""
    with real_web(folder) as real, path.open("w") as out:
        command = [str(word) for word in (build / "bench/bench-corpus", real, pages, words)]
        subprocess.run(command, stdout=out, check=True)


class Proxy:
    def __init__(self, port: int, log: Path) -> None:
        self.port = port
        self.log = log

    def take_count(self) -> int:
        """The different pages that it has served since the last call."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return len({line for line in lines if line.startswith("200 text/html")})


@contextmanager
def served(web: Path) -> Iterator[Proxy]:
    with scratch() as folder:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (folder / "nginx.conf").write_text(NGINX % (port, web))
        command = ["/usr/sbin/nginx", "-e", "stderr", "-p", str(folder), "-c", "nginx.conf"]
        with subprocess.Popen(command) as nginx:
            try:
                while not (folder / "nginx.pid").exists():  # written once it listens
                    if nginx.poll() is not None:
                        raise SystemExit("nginx did not start.")
                    time.sleep(0.02)
                yield Proxy(port, folder / "served.log")
            finally:
                nginx.terminate()


class MadeUpWeb:
    """The first pages of a corpus, linked mostly within their subjects.

    The first pages lie on one host each, and lead to all the others.
    """

    def __init__(self, corpus: Path, pages: int, folder: Path, hosts: int = HOSTS) -> None:
        self.folder = folder
        self.hosts = hosts
        self.dice = random.Random(1)
        self.subjects: list[str] = []
        self.titles: list[str] = []
        self.kin: dict[str, list[int]] = defaultdict(list)
        for number, (subject, title, *_) in enumerate(self.read(corpus, pages)):
            self.subjects.append(subject)
            self.titles.append(title)
            self.kin[subject].append(number)
        for number, (_, title, *paragraphs) in enumerate(self.read(corpus, pages)):
            first_child = hosts + number * 4
            targets = [*range(first_child, min(first_child + 4, pages))]
            targets += (self.neighbour(number) for _ in range(LINKS - len(targets)))
            self.write(self.url(number), title, paragraphs, [self.link(n) for n in targets])

    @staticmethod
    def read(corpus: Path, pages: int) -> Iterator[list[str]]:
        with corpus.open(newline="\n") as lines:
            for _, line in zip(range(pages), lines, strict=False):
                yield html.escape(line.rstrip()).split("\t")[1:]

    def url(self, number: int, alias: str = "") -> str:
        """With an alias, which begins with a dash, it is another URL of the same page."""
        return f"http://site{number % self.hosts}.test/made-up/{number}{alias}.html"

    def neighbour(self, number: int) -> int:
        if self.dice.random() < 0.3:
            return self.dice.randrange(len(self.titles))
        return self.dice.choice(self.kin[self.subjects[number]])

    def link(self, number: int, alias: str = "") -> str:
        anchor = " ".join(self.titles[number].split()[:4])
        return f'<a href="{self.url(number, alias)}">{anchor}</a>'

    def write(self, url: str, title: str, paragraphs: list[str], links: list[str]) -> None:
        step = len(paragraphs)
        body = "\n".join(f"<p>{p} {', '.join(links[n::step])}" for n, p in enumerate(paragraphs))
        path = self.folder / url.removeprefix("http://")
        path.parent.mkdir(parents=True, exist_ok=True)
        head = f"<!DOCTYPE html><html lang=en><meta charset=utf-8><title>{title}</title>"
        path.write_text(f"{head}<article>{body}</article>")

    def widen(self, corpus: Path, pages: int, links: int) -> None:
        """Gives the first pages that many links in all, each to a new URL of a later page."""
        for number, (_, title, *paragraphs) in enumerate(self.read(corpus, pages)):
            aliases = (f"-{number}x{n}" for n in range(links // pages))
            later = [n for n in self.kin[self.subjects[number]] if n >= pages]
            anchors = [self.link(self.dice.choice(later), alias) for alias in aliases]
            self.write(self.url(number), title, paragraphs, anchors)

    def bookmarks(self, count: int = HOSTS) -> str:
        """The first pages as a file to import, with a folder for each subject."""
        return "url,folder\n" + "".join(f"{self.url(n)},{self.subjects[n]}\n" for n in range(count))
