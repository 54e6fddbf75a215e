"""The two ways to run the product, as real processes: all under `docsreview serve`, or each started by itself."""

import contextlib
import itertools
import json
import os
import secrets
import sqlite3
import subprocess
import sys

import psutil
import requests

from tests.support.daemons import running_postgresql, running_redis
from tests.support.server import Server
from tests.support.tools import PATIENCE_SECONDS, ROOT, free_port, wait_for
from tests.support.visitors import Visitor

_CELERY = ("celery", "--app=docsreview", "--quiet")
_WORKER = (*_CELERY, "worker", "--pool=threads", "--without-mingle", "--without-gossip", "--without-heartbeat")


def kill_with_descendants(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.suspend()
        for each in (*process.children(recursive=True), process):
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()


class Deployment:
    """A subclass has `url`, `output`, `workers` and `_connect`."""

    def __init__(self, folder, variables):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.variables = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "docsreview.settings",
            "DATABASE_URL": "",
            "CELERY_BROKER_URL": "",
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
        with contextlib.closing(self._connect()) as connection:
            return connection.execute(query).fetchall()

    def value(self, query):
        return self.rows(query)[0][0]

    def is_idle(self):
        jobs = " UNION ALL ".join(f"SELECT state FROM docsreview_{kind}" for kind in ("scan", "pullrequest"))
        return not self.rows(f"SELECT 1 FROM ({jobs}) AS jobs WHERE state IN ('queued', 'running') LIMIT 1")

    def settle(self):
        wait_for(self.is_idle, "every job to end")

    def worker_at(self, port):
        """The worker that has a connection from that port, itself or through git."""
        for worker in self.workers:
            for process in (worker, *worker.children(recursive=True)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    if any(each.laddr.port == port for each in process.net_connections("tcp")):
                        return worker
        raise AssertionError(f"No worker is connected from port {port}")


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

    def cut_power(self):
        kill_with_descendants(psutil.Process(self.server.process.pid))
        self.server.process.wait()

    @property
    def output(self):
        return self.server.output

    @property
    def workers(self):
        children = psutil.Process(self.server.process.pid).children()
        return [each for each in children if each.status() != psutil.STATUS_ZOMBIE and "worker" in each.cmdline()]

    def _connect(self):
        return sqlite3.connect(self.server.data / "docsreview.sqlite3", timeout=PATIENCE_SECONDS)


class Cluster(Deployment):
    """On PostgreSQL and Redis. Every process has a data folder of its own, as if on a machine of its own."""

    def start(self, stack, forge_url, token, reviewers, database_options=""):
        self.database = stack.enter_context(running_postgresql(database_options))
        self.broker = stack.enter_context(running_redis())
        self.variables |= {"DATABASE_URL": self.database.url(), "CELERY_BROKER_URL": self.broker.url}
        self.variables |= {f"DOCSREVIEW_{name}_KEY": secrets.token_urlsafe(48) for name in ("SECRET", "ENCRYPTION")}
        self._seed(self.folder / "web", forge_url, token, reviewers)
        self._stack, self._numbers, self.workers = stack, itertools.count(1), []
        self.url = f"http://127.0.0.1:{free_port()}"
        web = ("gunicorn", "docsreview.wsgi", "--threads=8", "--no-control-socket", "--log-level=warning")
        self.web = self._spawn("web", *web, f"--bind={self.url.removeprefix('http://')}")
        self.scheduler = self._spawn("scheduler", *_CELERY, "beat")
        wait_for(self.is_healthy, "the web server to start")
        self._let_people_in()
        return self

    def add_worker(self, queues="scans,publishing,upkeep", concurrency=3):
        name = f"worker-{next(self._numbers)}"
        options = (f"--queues={queues}", f"--concurrency={concurrency}", f"--hostname={name}@%h")
        self.workers.append(self._spawn(name, *_WORKER, *options))

    def _spawn(self, name, *command):
        variables = {**self.variables, "DOCSREVIEW_DATA": str(self.folder / name)}
        with (self.folder / "log").open("a") as log:
            # Through the lifeline, so that nothing outlives a test run that is itself killed.
            process = psutil.Popen(
                [sys.executable, "-P", "-m", "docsreview.lifeline", *command],
                cwd=self.folder,
                env=variables,
                start_new_session=True,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        self._stack.callback(process.communicate)
        self._stack.callback(kill_with_descendants, process)
        return process

    def is_healthy(self):
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=PATIENCE_SECONDS).ok

    @property
    def output(self):
        return (self.folder / "log").read_text()

    def _connect(self):
        return self.database.connect()
