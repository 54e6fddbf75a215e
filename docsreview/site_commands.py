"""The subcommands that run a site: their options, and where each leads."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from docsreview.errors import UserError


def _number(what: str, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or not 0 < int(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text!r} is not {what}; give a number from 1 to {highest}")
        return int(text)

    return parse


_port, _count = _number("a port", 2**16 - 1), _number("a count", 64)


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.strip().rpartition(":")
    if not host:
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:8000")
    return host.strip("[]"), _port(port)


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def add_site_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    serve = add("serve", help="start the dashboard, its workers and its scheduler, on this machine")
    serve.add_argument("repositories", nargs="*", metavar="REPO", help="a path or URL to add and scan")
    serve.add_argument("--port", type=_port, default=8000, help="on 127.0.0.1 (default: %(default)s)")

    backup = add("backup", help="save the SQLite database and the keys, even while the site runs")
    backup.add_argument("target", type=_path, metavar="PATH", help="a new zip file, or a folder to make one in")
    restore = add("restore", help="unpack a backup into a data folder that holds no site")
    restore.add_argument("source", type=_path, metavar="FILE")
    rotate = add("rotate-keys", help="encrypt the stored tokens under a new key")
    rotate.add_argument("--lost", action="store_true", help="the old key is gone: erase what cannot be read")

    add("migrate", help="bring the database up to date")
    web = add("web", help="start the web server alone")
    web.add_argument("--bind", type=_address, default="127.0.0.1:8000", help="HOST:PORT (default: %(default)s)")
    web.add_argument("--processes", type=_count, default=2, help="of 8 threads each (default: %(default)s)")
    worker = add("worker", help="start workers alone")
    worker.add_argument("kind", nargs="?", choices=("scans", "publishing", "links"), help="default: one of each")
    worker.add_argument("--threads", type=_count, help="how many jobs it runs at once")
    add("scheduler", help="start the scheduler alone")

    manage = add("manage", help="run one of Django's commands, as manage.py does in a checkout")
    manage.add_argument("arguments", nargs=argparse.REMAINDER, metavar="COMMAND")


def run_site_command(options: argparse.Namespace) -> int:
    from docsreview.hosting import backup, roles, rotation
    from docsreview.serve import serve

    runners: dict[str, Callable[[], int]] = {
        "serve": lambda: serve(options.port, options.repositories),
        "backup": lambda: backup.back_up(options.target),
        "restore": lambda: backup.restore(options.source),
        "rotate-keys": lambda: rotation.rotate_keys(is_lost=options.lost),
        "migrate": roles.migrate,
        "web": lambda: roles.web(options.bind[0], options.bind[1], options.processes),
        "worker": lambda: roles.worker(options.kind, options.threads),
        "scheduler": roles.scheduler,
        "manage": lambda: roles.manage(options.arguments),
    }
    try:
        return runners[options.command]()
    except UserError as error:
        print(f"docsreview: {error}", file=sys.stderr)
        return 2
