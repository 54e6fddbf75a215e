"""Running the engine in a process of its own: a Celery task can neither fork safely nor be timed out."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django.conf import settings

from docsreview.engine.findings import Notice, WebLink
from docsreview.errors import UserError
from docsreview.git.clones import Head
from docsreview.git.remotes import DamagedCloneError, is_damage
from docsreview.models import Repository
from docsreview.services import check_settings, external_links, sources

_COMMAND = (sys.executable, "-P", "-m", "docsreview.services.engine_child")
_HARMLESS = re.compile(r"PATH|HOME|TMPDIR|LANG|LC_\w+|LD_LIBRARY_PATH|XDG_CACHE_HOME|PYTHON\w+|DOCSREVIEW_OFFLINE")
_Progress = Callable[[str, int, int], None]
_Reply = tuple[list[dict[str, Any]], Any]
"""The findings that the process wrote, and its last word."""


class Outcome(NamedTuple):
    findings: list[dict[str, Any]]
    """The engine's findings as JSON, with `source_line`, `lines_before` and `lines_after`."""
    skipped: list[Notice]
    rules: list[str]
    files: int
    web_links: Sequence[WebLink] = ()


def _environment() -> dict[str, str]:
    """The process that parses untrusted files is given none of our secrets."""
    return {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}


class Engine:
    """A process that answers one request."""

    def __init__(self, repository: Repository, process: subprocess.Popen[bytes]) -> None:
        self._repository, self._process = repository, process

    def check(self, head: Head, progress: _Progress) -> Outcome:
        findings, report = self.ask(head, {}, progress)
        skipped, links = [Notice(*each) for each in report["skipped"]], [WebLink(*each) for each in report["links"]]
        return Outcome(findings, skipped, report["rules"], report["files"], links)

    def ask(self, head: Head, extras: dict[str, Any], progress: _Progress = lambda *_: None) -> _Reply:
        repository = self._repository
        request = {
            **extras,
            "git_dir": str(sources.clone_of(repository).git_dir),
            "commit": head.commit,
            "branch": None if head.branch == "HEAD" else head.branch,
            "web_url": repository.web_url or None,
            "cache_folder": str(repository.folder / "cache"),
            "with_web_links": external_links.is_on(repository),
            "extra_settings": check_settings.as_toml(repository.check_settings),
            # A local folder may be a partial clone.
            "has_every_file": not repository.is_local,
        }
        timed_out = threading.Event()

        def time_out() -> None:
            timed_out.set()
            self.end()

        timer = threading.Timer(settings.SCAN_TIMEOUT_SECONDS, time_out)
        timer.daemon = True
        timer.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                if reply := self._converse(request, progress):
                    return reply
        finally:
            timer.cancel()
        if timed_out.is_set():
            minutes = settings.SCAN_TIMEOUT_SECONDS / 60
            raise UserError(f"The check took more than {minutes:.0f} minutes. Leave out some paths in the settings.")
        raise UserError(
            "The check stopped before its end. Look at the server's log and its free memory, then scan again."
        )

    def end(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _converse(self, request: object, progress: _Progress) -> _Reply | None:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        findings = []
        for line in self._process.stdout:
            if not line.endswith(b"\n"):
                break
            event, value = json.loads(line)
            if event == "findings":
                findings += value
            elif event == "progress":
                progress(*value)
            elif event == "error":
                raise UserError(value)
            elif event == "git error":
                kind = DamagedCloneError if is_damage(value) else UserError
                raise kind(f"The clone could not be read ({value[:300]}). Scan again.")
            else:
                return findings, value
        return None


@contextlib.contextmanager
def started_engine(repository: Repository) -> Iterator[Engine]:
    """It loads its code meanwhile, so start it before a fetch."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(_COMMAND, env=_environment(), stdin=pipe, stdout=pipe, process_group=0)
    engine = Engine(repository, process)
    try:
        yield engine
    finally:
        engine.end()
        with contextlib.suppress(BrokenPipeError), process:
            pass
