"""How much a check takes on. Each limit is above what real projects bring, and docs/limits.md states it."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from docsreview.engine.findings import CheckError

# Past one of these a file is skipped with a notice, and the check goes on.
LARGEST_FILE = 20 * 2**20
LARGEST_CONFIGURATION = 2 * 2**20
DEEPEST_CONFIGURATION = 100
LONGEST_PATTERN = 1000
LONGEST_PATH = 4096
MOST_MARKS = 2_000_000
MOST_FINDINGS_IN_A_FILE = 10_000
MOST_SECONDS_FOR_A_FILE = 60

TOO_LARGE = f"It is larger than {LARGEST_FILE >> 20} MB. Split it, or list it under `exclude`."
TOO_DEEP = f"Its path is longer than {LONGEST_PATH:,} bytes, which no checkout can hold. Move it up."
TOO_MANY_MARKS = f"It has more than {MOST_MARKS:,} lines and punctuation marks. Split it, or list it under `exclude`."
TOO_MANY_FINDINGS = (
    f"It has more than {MOST_FINDINGS_IN_A_FILE:,} faults, so it is most likely data. List it under `exclude`."
)
TOO_SLOW = f"Reading it took more than {MOST_SECONDS_FOR_A_FILE} s. Split it, or list it under `exclude`."

# Past one of these the check is refused.
MOST_FILES = 500_000
MOST_TEXT = 4 * 2**30
MOST_FINDINGS = 100_000
MOST_SECONDS = 30 * 60

_SPLIT_IT = "Check each of its parts as a repository of its own."


def admit_files(count: int) -> None:
    if count > MOST_FILES:
        raise CheckError(f"This repository has more than {MOST_FILES:,} files. {_SPLIT_IT}")


def admit_text(size: int) -> None:
    """`size` is that of the files that would be read."""
    if size > MOST_TEXT:
        raise CheckError(f"This repository has more than {MOST_TEXT >> 30} GB of text. {_SPLIT_IT}")


def admit_findings(count: int) -> None:
    if count > MOST_FINDINGS:
        raise CheckError(
            f"This repository has more than {MOST_FINDINGS:,} findings. "
            "List its data and generated files under `exclude`, or a rule that does not suit it under `disable`."
        )


class OutOfTime(BaseException):
    """Not an Exception, so that code which survives the errors of one file cannot swallow it."""


class FileOutOfTime(BaseException):
    pass


@contextlib.contextmanager
def _timer(which: int, number: signal.Signals, seconds: float, alarm: type[BaseException]) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise alarm

    if threading.current_thread() is not threading.main_thread():  # No other gets signals.
        yield
        return
    previous = signal.signal(number, ring)
    signal.setitimer(which, seconds)
    try:
        yield
    finally:
        signal.setitimer(which, 0)
        signal.signal(number, previous)


def timing_the_check() -> contextlib.AbstractContextManager[None]:
    """Raises OutOfTime."""
    return _timer(signal.ITIMER_REAL, signal.SIGALRM, MOST_SECONDS, OutOfTime)


def timing_files() -> contextlib.AbstractContextManager[None]:
    """Raises FileOutOfTime when `start_file` was last called too long ago. A busy machine's waits do not count."""
    return _timer(signal.ITIMER_PROF, signal.SIGPROF, 0, FileOutOfTime)


def start_file() -> None:
    if threading.current_thread() is threading.main_thread():
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS_FOR_A_FILE)
