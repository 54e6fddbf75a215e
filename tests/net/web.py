"""A web of our own: one server on the loopback interface, and a resolver that knows only its names."""

import socket
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from docsreview.net.probe import Policy, probe_urls

HOSTS = ("docs.test", "other.test", "forge.test")


class Answer(NamedTuple):
    status: int = 200
    body: str = ""
    headers: dict[str, str] = {}


def redirect(status, location):
    return Answer(status, headers={"Location": location})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web = self.server.web
        with web.lock:
            web.requests.append(self)
            web.counts[self.path] += 1
        answer = web.pages.get(self.path, Answer(404))
        answer = answer(self) if callable(answer) else answer
        if answer is None:
            return
        self.send_response(answer.status)
        for name, value in {"Content-Type": "text/html", **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(answer.body.encode())

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """The prober hangs up on what it need not read."""


class Web:
    def __init__(self):
        self.pages = {"/": Answer()}
        """For each path an answer, or a function of the request. None closes the connection."""
        self.names = dict.fromkeys(HOSTS, "127.0.0.1")
        self.requests, self.counts, self.lookups = [], Counter(), []
        self.lock, self.closing = threading.Lock(), threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.web = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, path, host=HOSTS[0]):
        return f"http://{host}:{self.port}{path}"

    def resolve(self, host):
        self.lookups.append(host)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [self.names[host]]

    def run(self, urls, *, known=None, now=None, **settings):
        usual = {"allowed_hosts": (*HOSTS, "gone.test"), "forges": {}, "pause": 0, "resolve": self.resolve}
        return probe_urls(urls, known=known or {}, policy=Policy(**usual | settings), now=now)

    def probe(self, path, **settings):
        (probe,) = self.run([self.url(path)], **settings).probes.values()
        return probe

    def methods(self):
        return [request.command for request in self.requests]


@pytest.fixture
def web(monkeypatch):
    monkeypatch.delenv("DOCSREVIEW_OFFLINE", raising=False)
    web = Web()
    yield web
    web.close()
