"""The whole product, started by `docsreview serve` as a user would, with its real workers."""

import os
import re
import secrets
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from tests.support.tools import PATIENCE_SECONDS, free_port, wait_for

COMMAND = Path(sys.executable).with_name("docsreview")


class Server:
    def __init__(self, folder, variables):
        self.folder, self.data = folder, folder / "server-data"
        self.variables = {**os.environ, "DOCSREVIEW_DATA": str(self.data), **variables}
        # A job whose worker a test has ended is taken up again after seconds.
        self.variables.setdefault("DOCSREVIEW_LEASE_SECONDS", "6")
        # Other tests keep the machine busy, and a scan that gave way to them would crawl.
        self.variables.setdefault("DOCSREVIEW_SCAN_NICENESS", "0")
        self.variables.pop("DJANGO_SETTINGS_MODULE", None)
        self.process = None

    @property
    def output(self):
        return (self.folder / "server.log").read_text()

    @property
    def admin_link(self):
        return re.search(r"http://\S+/welcome/\S+", self.output)[0]

    def start(self, *arguments, command=COMMAND):
        with (self.folder / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                [command, "serve", f"--port={free_port()}", *arguments],
                cwd=self.folder,
                env=self.variables,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: "is running at" in self.output or self.process.poll() is not None, "the server to start")
        assert self.process.poll() is None, self.output
        self.url = re.search(r"running at (\S+)/", self.output)[1]
        assert requests.get(f"{self.url}/healthz", timeout=PATIENCE_SECONDS).status_code == 200
        return self

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE_SECONDS)


@pytest.fixture
def own_services():
    """With PostgreSQL and Redis, a database and a set of queues that no other test shares."""
    variables, name = {}, f"docsreview_{secrets.token_hex(6)}"
    if broker := os.environ.get("CELERY_BROKER_URL"):
        import redis

        variables["CELERY_BROKER_URL"] = urlsplit(broker)._replace(path="/15").geturl()
        redis.Redis.from_url(variables["CELERY_BROKER_URL"]).delete("scans", "links", "publishing", "upkeep")
    if not (database := os.environ.get("DATABASE_URL")):
        yield variables
        return
    import psycopg

    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield {**variables, "DATABASE_URL": urlsplit(database)._replace(path=f"/{name}").geturl()}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def server(tmp_path, own_services):
    """Not started yet."""
    server = Server(tmp_path, own_services)
    yield server
    if server.process:
        server.stop()
        assert "Traceback" not in server.output, server.output
