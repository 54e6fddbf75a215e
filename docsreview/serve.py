"""`docsreview serve`: migrate, then run the web server, the workers and the scheduler until Ctrl-C."""

import contextlib
import fcntl
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator

import django
import psutil
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection

from docsreview.errors import UserError

HOST = "127.0.0.1"
_CELERY = ("celery", "--app", "docsreview", "--quiet")
# Threads are enough: the work happens in git and in the engine's own processes.
_WORKER = (*_CELERY, "worker", "--pool=threads", "--without-mingle", "--without-gossip", "--without-heartbeat")
# Its advice, to pass --uid, cannot be followed from here.
_NO_ROOT_WARNING = "-Wignore:You're running the worker with superuser privileges"
_WEB = ("gunicorn", "docsreview.wsgi", "--no-control-socket", "--threads=8", "--log-level=warning")


def serve(port: int, repositories: list[str]) -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "docsreview.settings"
    try:
        django.setup()
        with _listen(port) as listener, _data_folder_lock():
            address = settings.PUBLIC_URL or f"http://{HOST}:{port}"
            greeting = _prepare(repositories, address)
            return _supervise(listener, greeting)
    except UserError as error:
        print(f"docsreview: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 0


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "no such port"
        raise UserError(f"Port {port} cannot be used ({cause}). Choose another with --port.") from None


@contextlib.contextmanager
def _data_folder_lock() -> Iterator[None]:
    with (settings.DATA_FOLDER / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                f"Another docsreview is running on {settings.DATA_FOLDER}. Stop it, or set DOCSREVIEW_DATA."
            ) from None
        yield


def _prepare(sources: list[str], address: str) -> str:
    """Bring the database up to date, and return what to tell whoever started us."""
    # Models can be imported only once Django is set up.
    from docsreview.services import admin_links, forge_setup, jobs, repositories

    try:
        call_command("migrate", verbosity=0, interactive=False)
    except OperationalError as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"The database cannot be used ({cause}). Check that it runs, and DATABASE_URL.") from None
    jobs.check_queue()
    forge_setup.configured_forges()
    if connection.vendor == "sqlite":
        jobs.expire_leases()
    lines = [f"docsreview is running at {address}/ (Ctrl-C stops it)"]
    for repository in repositories.add_from_command_line(sources):
        lines.append(f"Scanning {repository.name}: {address}{repository.get_absolute_url()}")
    if not admin_links.has_admin():
        lines += ["", "Open this one-time link to create the first admin:", f"  {address}{admin_links.issue()}"]
    jobs.sweep()
    connection.close()
    return "\n".join(lines)


def _supervise(listener: socket.socket, greeting: str) -> int:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children: dict[str, subprocess.Popen[bytes]] = {}
    try:
        children["web server"] = _start(*_WEB, f"--bind=fd://{listener.fileno()}", shared=(listener.fileno(),))
        children["scan worker"] = _start(*_WORKER, "--queues=scans", "--concurrency=2", "--hostname=scans@%h")
        children["publishing worker"] = _start(
            *_WORKER, "--queues=publishing,upkeep", "--concurrency=4", "--hostname=publishing@%h"
        )
        # One job at a time, so that a host's limit holds across repositories.
        children["link worker"] = _start(*_WORKER, "--queues=links", "--concurrency=1", "--hostname=links@%h")
        children["scheduler"] = _start(*_CELERY, "beat")
        print(greeting, flush=True)
        while not stopping.wait(0.2):
            for name, child in children.items():
                if child.poll() is not None:
                    print(f"docsreview: The {name} stopped. Mend what it said above, and start again.", file=sys.stderr)
                    return 1
        return 0
    finally:
        _stop(list(children.values()))


def _start(*command: str, shared: tuple[int, ...] = ()) -> subprocess.Popen[bytes]:
    # -P keeps the current folder, which may be a scanned checkout, off the import path.
    # A session of its own keeps the terminal's Ctrl-C away, so that things stop in the order that _stop chooses.
    return subprocess.Popen(
        [sys.executable, "-P", _NO_ROOT_WARNING, "-m", "docsreview.lifeline", *command],
        cwd=settings.DATA_FOLDER,
        env={**os.environ, "DOCSREVIEW_DATA": str(settings.DATA_FOLDER), "CELERY_SKIP_CHECKS": "1"},
        stdin=subprocess.PIPE,
        pass_fds=shared,
        start_new_session=True,
    )


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    # Workers go first and at once: their jobs resume at the next start, whereas one that saw git die would fail.
    for child in children:
        child.send_signal(signal.SIGSTOP)
    descendants = psutil.Process().children(recursive=True)
    for process in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    for child in children:
        child.communicate()
