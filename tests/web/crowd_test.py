"""Callers that send or read slowly keep nobody out of webd, nor of the metrics."""

import contextlib
import http.client
import random
import resource
import socket
import unittest
import urllib.parse

from harness import Installation

CROWD = 600
METRICS_HOST = f"127.{random.randrange(1, 255)}.{random.randrange(256)}.1"
WEBD_METRICS_PORT = 7425


class Crowd(Installation):
    settings = {"metrics_listen": METRICS_HOST}

    def setUp(self) -> None:
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self.webd = ("127.0.0.1", urllib.parse.urlsplit(self.address).port or 0)
        self.key = self.command("token", "create").strip()

    def gather(self, address: tuple[str, int], opening: str) -> None:
        for _ in range(CROWD):
            caller = self.enterContext(socket.socket())
            caller.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            caller.connect(address)
            with contextlib.suppress(ConnectionError):
                caller.sendall(opening.encode())

    def connect(self, address: tuple[str, int]) -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection(*address, timeout=15)
        self.addCleanup(connection.close)
        return connection

    def assert_served(self, connection: http.client.HTTPConnection, path: str) -> None:
        connection.request("GET", path, headers={"Authorization": f"Token {self.key}"})
        reply = connection.getresponse()
        reply.read()
        self.assertEqual(reply.status, 200)

    def test_a_user_gets_past_any_crowd(self) -> None:
        host = "HTTP/1.1\r\nHost: localhost\r\n"
        body = "Content-Length: 1000\r\n\r\nx"
        openings = {
            "silent": "",
            "headers": "GET / HTTP/1.1\r\nX",
            "body": f"POST /login {host}Sec-Fetch-Site: same-origin\r\n{body}",
            "a user's body": f"POST /api/bookmarks {host}Authorization: Token {self.key}\r\n{body}",
            "reading": f"GET /assets/style.css {host}\r\n" * 20,
        }
        for name, opening in openings.items():
            with self.subTest(name):
                self.gather(self.webd, opening)
                self.assert_served(self.connect(self.webd), "/api/bookmarks")
            self.doCleanups()

    def test_strangers_do_not_end_a_users_upload(self) -> None:
        body = b'{"url": "http://slow.test/"}'
        user = self.connect(self.webd)
        self.assert_served(user, "/api/bookmarks")
        user.putrequest("POST", "/api/bookmarks")
        user.putheader("Authorization", f"Token {self.key}")
        user.putheader("Content-Type", "application/json")
        user.putheader("Content-Length", str(len(body)))
        user.endheaders(body[:5])
        self.gather(self.webd, "GET /")
        self.assert_served(self.connect(self.webd), "/health")
        user.send(body[5:])
        self.assertEqual(user.getresponse().status, 201)

    def test_the_metrics_are_served_past_a_crowd(self) -> None:
        exporter = (METRICS_HOST, WEBD_METRICS_PORT)
        self.gather(exporter, "GET /metrics HTTP/1.1\r\nX")
        self.assert_served(self.connect(exporter), "/metrics")


if __name__ == "__main__":
    unittest.main()
