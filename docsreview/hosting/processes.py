"""The site's processes: starting them, starting again one that dies, and stopping them."""

import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

import psutil
from django.conf import settings

from docsreview.errors import UserError

_CELERY = ("celery", "--app", "docsreview", "--quiet")
# Threads are enough: the work happens in git and in the engine's own processes.
_WORKER = (*_CELERY, "worker", "--pool=threads", "--without-mingle", "--without-gossip", "--without-heartbeat")
# Its advice, to pass --uid, cannot be followed from here.
_NO_ROOT_WARNING = "-Wignore:You're running the worker with superuser privileges"
# The queues and the threads of each. Links go one job at a time, so that a host's limit holds across repositories.
WORKERS = {"scans": ("scans", 2), "publishing": ("publishing,upkeep", 4), "links": ("links", 1)}
# A process that gives up this often, each time so soon after its start, will never run.
_MAX_FALSE_STARTS = 3
_FALSE_START_SECONDS = 10

logger = logging.getLogger(__name__)


class Command(NamedTuple):
    """A Python module with its arguments."""

    arguments: tuple[str, ...]
    shared_files: tuple[int, ...] = ()


SCHEDULER = Command((*_CELERY, "beat"))


def worker(kind: str, threads: int | None = None) -> Command:
    queues, usual = WORKERS[kind]
    return Command((*_WORKER, f"--queues={queues}", f"--concurrency={threads or usual}", f"--hostname={kind}@%h"))


def web_server(listener: socket.socket, processes: int = 1) -> Command:
    options = (f"--bind=fd://{listener.fileno()}", f"--workers={processes}")
    return Command(("gunicorn", "--config=python:docsreview.hosting.gunicorn_settings", *options), (listener.fileno(),))


def listen(host: str, port: int, option: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UserError(f"Port {port} of {host} cannot be used ({cause}). Choose another with {option}.") from None


def _python(*arguments: str) -> list[str]:
    # -P keeps the current folder, which may be a scanned checkout, off the import path.
    return [sys.executable, "-P", _NO_ROOT_WARNING, "-m", *arguments]


def _environment() -> dict[str, str]:
    return {**os.environ, "DOCSREVIEW_DATA": str(settings.DATA_FOLDER), "CELERY_SKIP_CHECKS": "1"}


def become(command: Command) -> None:
    """This process turns into that one, which then gets the signals itself."""
    for descriptor in command.shared_files:
        os.set_inheritable(descriptor, True)
    os.chdir(settings.DATA_FOLDER)
    os.execve(sys.executable, _python(*command.arguments), _environment())


class _Child:
    def __init__(self, command: Command, false_starts: int = 0) -> None:
        self.false_starts, self.started_at = false_starts, time.monotonic()
        # A session of its own keeps the terminal's Ctrl-C away, so that things stop in the order that _stop chooses.
        self.process = subprocess.Popen(
            _python("docsreview.lifeline", *command.arguments),
            cwd=settings.DATA_FOLDER,
            env=_environment(),
            stdin=subprocess.PIPE,
            pass_fds=command.shared_files,
            start_new_session=True,
        )


def supervise(commands: Mapping[str, Command], greeting: str = "") -> int:
    """Until Ctrl-C or SIGTERM. Returns the exit status."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children: dict[str, _Child] = {}
    try:
        for name, command in commands.items():
            children[name] = _Child(command)
        if greeting:
            print(greeting, flush=True)
        while not stopping.wait(0.2):
            for name, child in children.items():
                if (status := child.process.poll()) is None:
                    continue
                is_false_start = status >= 0 and time.monotonic() - child.started_at < _FALSE_START_SECONDS
                false_starts = child.false_starts + 1 if is_false_start else 0
                if false_starts == _MAX_FALSE_STARTS:
                    logger.error("The %s cannot start. Mend what it said above, and start again.", name)
                    return 1
                logger.warning("The %s stopped, and is started again", name, extra={"status": status})
                _stop([child])
                children[name] = _Child(commands[name], false_starts)
        return 0
    finally:
        _stop(list(children.values()))


def _stop(children: list[_Child]) -> None:
    from docsreview.services import presence

    # Workers go first and at once: their jobs are taken up again, whereas one that saw git die would fail.
    for child in children:
        child.process.send_signal(signal.SIGSTOP)
    leaders = {child.process.pid for child in children}
    ended = set(leaders)
    # By session, as what a dead child had started is no longer our descendant.
    for pid in psutil.pids():
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getsid(pid) in leaders:
                os.kill(pid, signal.SIGKILL)
                ended.add(pid)
    for child in children:
        child.process.kill()
        if child.process.stdin:
            child.process.stdin.close()
        child.process.wait()
    presence.withdraw(ended)
