"""The commands that start one role each, on machines that share a PostgreSQL and a Redis, and no disk."""

import ipaddress
import os

from django.core.management import execute_from_command_line

from docsreview.data_folder import variable
from docsreview.errors import UserError
from docsreview.hosting import processes, readiness

_KEYS = ("DOCSREVIEW_SECRET_KEY", "DOCSREVIEW_ENCRYPTION_KEY")
_MIN_KEY_LENGTH = 32
_MAKING_A_KEY = "`openssl rand -hex 32` makes one"


def _get_ready() -> None:
    # Before the settings are loaded, which would generate keys that no other machine has.
    if missing := [name for name in ("DATABASE_URL", "CELERY_BROKER_URL", *_KEYS) if not variable(name)]:
        hint = f" For a key, {_MAKING_A_KEY}." if set(missing) & set(_KEYS) else ""
        raise UserError(
            f"Set {', '.join(missing)}, the same for every process: roles that start separately share no disk.{hint} "
            "To run everything on one machine, use docsreview serve."
        )
    for name in _KEYS:
        if len(variable(name)) < _MIN_KEY_LENGTH:
            raise UserError(f"{name} must have at least {_MIN_KEY_LENGTH} characters; {_MAKING_A_KEY}.")
    os.environ["DOCSREVIEW_LOG_LEVEL"] = variable("DOCSREVIEW_LOG_LEVEL") or "info"
    with readiness.application():
        readiness.check()


def migrate() -> int:
    with readiness.application():
        count = readiness.migrate()
    print(f"The database is up to date. Migrations applied: {count}.")
    return 0


def manage(arguments: list[str]) -> int:
    with readiness.application():
        execute_from_command_line(["docsreview manage", *arguments])
    return 0


def web(host: str, port: int, count: int) -> int:
    _get_ready()
    with processes.listen(host, port, "--bind") as listener:
        if not variable("DOCSREVIEW_URL") and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            raise UserError("Set DOCSREVIEW_URL to the address that people use. Without it, other hosts are refused.")
        processes.become(processes.web_server(listener, count))
    return 0


def worker(kind: str | None, threads: int | None) -> int:
    if threads and not kind:
        raise UserError("Say which worker --threads is for, as in: docsreview worker scans --threads 4")
    _get_ready()
    kinds = [kind] if kind else processes.WORKERS
    return processes.supervise({f"{each} worker": processes.worker(each, threads) for each in kinds})


def scheduler() -> int:
    _get_ready()
    return processes.supervise({"scheduler": processes.SCHEDULER})
