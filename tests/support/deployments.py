"""The two ways to run the product, as real processes: all under `docsreview serve`, or each started by itself."""

import contextlib
import json
import os
import secrets
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil
import psycopg
import requests

from tests.support.daemons import running_postgresql, running_redis
from tests.support.server import COMMAND, Server
from tests.support.tools import PATIENCE_SECONDS, ROOT, free_port, wait_for
from tests.support.visitors import Visitor


def kill_with_descendants(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.suspend()
        for each in (*process.children(recursive=True), process):
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()


class Deployment:
    """A subclass has `url`, `output`, `_supervisors` and `connect`."""

    def __init__(self, folder, variables):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.variables = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "docsreview.settings",
            "DATABASE_URL": "",
            "CELERY_BROKER_URL": "",
            # Or each of dozens of processes would compile its code anew, as no installation's does.
            "PYTHONDONTWRITEBYTECODE": "",
            "DOCSREVIEW_OFFLINE": "1",
            **variables,
        }

    def _seed(self, data, forge_url, token, reviewers):
        command = [sys.executable, "-m", "tests.support.seeding", forge_url, str(reviewers)]
        variables = {**self.variables, "DOCSREVIEW_DATA": str(data)}
        self._people = json.loads(subprocess.check_output(command, input=token.encode(), cwd=ROOT, env=variables))

    def _let_people_in(self):
        self.admin, *self.reviewers = (Visitor(self.url, *each) for each in self._people)

    def rows(self, query):
        with contextlib.closing(self.connect()) as connection:
            return connection.execute(query).fetchall()

    def value(self, query):
        return self.rows(query)[0][0]

    def is_idle(self):
        jobs = " UNION ALL ".join(f"SELECT state FROM docsreview_{kind}" for kind in ("scan", "pullrequest"))
        return not self.rows(f"SELECT 1 FROM ({jobs}) AS jobs WHERE state IN ('queued', 'running') LIMIT 1")

    def settle(self):
        wait_for(self.is_idle, "every job to end")

    @property
    def workers(self):
        children = [child for each in self._supervisors for child in each.children()]
        return [each for each in children if "worker" in (each.as_dict(["cmdline"])["cmdline"] or ())]

    def kill(self, worker):
        worker.kill()

    def worker_at(self, port):
        """The worker that has a connection from that port, itself or through git."""
        for worker in self.workers:
            for process in (worker, *worker.children(recursive=True)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    if any(each.laddr.port == port for each in process.net_connections("tcp")):
                        return worker
        return None

    @property
    def publisher(self):
        return next(each for each in self.workers if "--queues=publishing,upkeep" in each.cmdline())

    def freeze(self, workers):
        for worker in workers:
            worker.suspend()


class Embedded(Deployment):
    """On SQLite, with the queue in a folder."""

    def start(self, stack, forge_url, token, reviewers):
        self.server = Server(self.folder, {**self.variables, "DOCSREVIEW_DATA": str(self.folder / "server-data")})
        self._seed(self.server.data, forge_url, token, reviewers)
        self.power_on()
        stack.callback(self.server.stop)
        return self

    def power_on(self):
        self.url = self.server.start().url
        self._let_people_in()

    def freeze(self, workers):
        # One that froze with SQLite's write lock would stop the whole site.
        with contextlib.closing(self.connect()) as database:
            database.execute("BEGIN IMMEDIATE")
            super().freeze(workers)
            wait_for(lambda: all(each.status() == psutil.STATUS_STOPPED for each in workers), "the workers to stop")

    def cut_power(self):
        kill_with_descendants(psutil.Process(self.server.process.pid))
        self.server.process.wait()

    @property
    def output(self):
        return self.server.output

    @property
    def _supervisors(self):
        return [psutil.Process(self.server.process.pid)]

    def connect(self):
        return sqlite3.connect(self.server.data / "docsreview.sqlite3", timeout=PATIENCE_SECONDS)


class Cluster(Deployment):
    """On PostgreSQL and Redis. Every role has a data folder of its own, as if on a machine of its own."""

    _connection = None

    def start(self, stack, forge_url, token, reviewers, workers=("scans", "publishing"), database_options=""):
        self.database = stack.enter_context(running_postgresql(database_options))
        self.broker = stack.enter_context(running_redis())
        self.variables |= {"DATABASE_URL": self.database.url(), "CELERY_BROKER_URL": self.broker.url}
        self.variables |= {f"DOCSREVIEW_{name}_KEY": secrets.token_urlsafe(48) for name in ("SECRET", "ENCRYPTION")}
        self._seed(self.folder / "web", forge_url, token, reviewers)
        address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{address}"
        self._spawn(stack, "web", "web", f"--bind={address}")
        self._spawn(stack, "scheduler", "scheduler")
        self._supervisors = [self._spawn(stack, f"{kind}-{at}", "worker", kind) for at, kind in enumerate(workers)]
        wait_for(self.is_healthy, "the web server to start")
        self._let_people_in()
        return self

    def _spawn(self, stack, name, *arguments):
        variables = {**self.variables, "DOCSREVIEW_DATA": str(self.folder / name)}
        with (self.folder / "log").open("a") as log:
            process = psutil.Popen([COMMAND, *arguments], env=variables, stdout=log, stderr=log)
        stack.callback(process.wait)
        stack.callback(kill_with_descendants, process)
        return process

    def kill(self, worker):
        """Its files go too, so that whichever worker takes over has none of them."""
        files = Path(worker.cwd(), "repositories")
        worker.kill()
        shutil.rmtree(files, ignore_errors=True)

    def is_healthy(self):
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=PATIENCE_SECONDS).ok

    @property
    def output(self):
        return (self.folder / "log").read_text()

    def connect(self):
        return self.database.connect()

    def rows(self, query):
        # A new connection is a new process, which is too much for each turn of a wait.
        if self._connection is None or self._connection.broken:
            self._connection = self.connect()
        try:
            return self._connection.execute(query).fetchall()
        except psycopg.OperationalError:
            return super().rows(query)
