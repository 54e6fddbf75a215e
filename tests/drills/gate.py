"""A proxy in front of the forge, which can hold a request or its answer for as long as a drill wants."""

import contextlib
import http.client
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.tools import PATIENCE_SECONDS, wait_for

FETCH, PUSH, OPEN = "POST .*/git-upload-pack", "POST .*/git-receive-pack", "POST .*/pulls$"


class Hold:
    def __init__(self, pattern, holds_answer, times):
        self.pattern, self.holds_answer, self.times = pattern, holds_answer, times
        self.ports = []
        """Where each request that it caught came from."""
        self.released, self.passed = threading.Event(), threading.Event()

    def reached(self):
        wait_for(lambda: self.ports, f"a request like {self.pattern}")

    def release(self):
        self.times = 0
        self.released.set()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        gate = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hold = gate.catch(f"{self.command} {self.path}")
        if hold and not hold.holds_answer:
            self._wait(hold)
        with contextlib.closing(http.client.HTTPConnection(gate.forge, timeout=PATIENCE_SECONDS)) as forge:
            forge.request(self.command, self.path, body, dict(self.headers))
            answer = forge.getresponse()
            content = answer.read()
        if hold:
            hold.passed.set()
        if hold and hold.holds_answer:
            self._wait(hold)
        # Whoever asked may be dead by now.
        with contextlib.suppress(OSError):
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                    self.send_header(name, value)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = do_GET

    def _wait(self, hold):
        hold.ports.append(self.client_address[1])
        hold.released.wait()


class Gate(ThreadingHTTPServer):
    request_queue_size = 100

    def __init__(self, forge_url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.forge, self.url = urlsplit(forge_url).netloc, f"http://127.0.0.1:{self.server_port}"
        self._holds, self._lock = [], threading.Lock()

    def hold(self, pattern, *, answer=False, times=1):
        """`pattern` is sought in "METHOD /path?query". With `answer`, the forge acts first and only seems not to."""
        self._holds.append(Hold(pattern, answer, times))
        return self._holds[-1]

    def catch(self, request):
        with self._lock:
            hold = next((each for each in self._holds if each.times and re.search(each.pattern, request)), None)
            if hold:
                hold.times -= 1
            return hold

    def release_all(self):
        while self._holds:
            self._holds.pop().release()


@contextlib.contextmanager
def gate_to(forge_url):
    with Gate(forge_url) as gate:
        threading.Thread(target=gate.serve_forever, args=(0.05,), daemon=True).start()
        yield gate
        gate.release_all()
        gate.shutdown()
