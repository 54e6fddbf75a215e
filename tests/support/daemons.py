"""A PostgreSQL and a Redis of one's own, on loopback, which can be stopped and started again."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from tests.support.tools import free_port, wait_for


def postgresql_programs():
    """Their folder, or None. Debian keeps them off PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(each).parent for each in reversed(found) if each), None)


class PostgreSQL:
    def __init__(self, folder, options):
        self._folder, self._port, self._options = folder, free_port(), options
        # It refuses to run as root.
        self._owner = "postgres" if os.geteuid() == 0 else None
        if self._owner:
            shutil.chown(folder, self._owner)
        self._run("initdb", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")

    def _run(self, program, *arguments):
        command = [postgresql_programs() / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._owner, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self._port}/{database}"

    def connect(self):
        return psycopg.connect(self.url(), autocommit=True)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' {self._options}"
        self._run("pg_ctl", "-w", "-t", "120", "-l", f"{self._folder}/log", "-o", options, "start")

    def crash(self):
        """With no checkpoint, so that the next start recovers from its log."""
        if Path(self._folder, "data/postmaster.pid").exists():
            self._run("pg_ctl", "-m", "immediate", "stop")


@contextlib.contextmanager
def running_postgresql(options=""):
    # Not under pytest's folder, which another user cannot reach.
    with tempfile.TemporaryDirectory(prefix="postgresql-") as folder:
        server = PostgreSQL(folder, options)
        try:
            server.start()
            yield server
        finally:
            server.crash()


class Redis:
    """It saves nothing, so it always starts empty."""

    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL)
        wait_for(self._is_up, "Redis to start")

    def _is_up(self):
        with contextlib.suppress(redis.ConnectionError):
            return self.client.ping()

    def crash(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def running_redis():
    server = Redis()
    try:
        server.start()
        yield server
    finally:
        server.crash()
