"""The time and the memory of a command, with all of its processes."""

import contextlib
import json
import os
import sys
import tempfile
import threading
import time
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import psutil

CHECK = [str(Path(sys.executable).with_name("docsreview")), "check", "--offline", "--format", "json"]
# The engine does not cache a file that was written in the last two seconds.
SETTLING_SECONDS = 2.1


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak, with shared pages counted once."""
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def _megabytes(process: psutil.Process) -> float:
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_full_info().pss
    return total / 2**20


def cost_of(*command: str | Path) -> Cost:
    peaks, ended = [0.0], threading.Event()
    with tempfile.TemporaryFile() as output:
        started, cpu_before = time.perf_counter(), sum(os.times()[2:4])
        process = psutil.Popen(command, stdout=output)

        def watch() -> None:
            # Reading a large process's memory map takes a while, so a long run is sampled less often.
            while not ended.wait(min(0.25, 0.01 + (time.perf_counter() - started) / 50)):
                peaks.append(_megabytes(process))

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        status = os.waitstatus_to_exitcode(os.waitpid(process.pid, 0)[1])
        seconds = time.perf_counter() - started
        ended.set()
        watcher.join()
        if status not in (0, 1):
            sys.exit(f"{command} failed")
        output.seek(0)
        return Cost(seconds, sum(os.times()[2:4]) - cpu_before, max(peaks), output.read())


def findings_in(cost: Cost) -> list[dict[str, str]]:
    report = json.loads(cost.output)
    # A check that gave up on a file would look quick.
    assert not [each for each in report["skipped"] if "more than" in each["reason"] or "failed" in each["reason"]]
    return report["findings"]


def phrase(number: int) -> list[str]:
    """Four English words, none twice in a row, which differ for each of two million numbers."""
    steps = len(_WORDS) - 1
    number = number * 1_000_003 % steps**4
    places = accumulate(1 + number // steps**digit % steps for digit in range(4))
    return [_WORDS[place % len(_WORDS)] for place in places]


_WORDS = """kettle tray water steam filter handle spout cover base cord switch timer scale light sound glass steel
    valve seal drain oven shelf door motor blade basket funnel gauge hinge lever mirror nozzle panel ribbon spring
    socket thread washer wheel window""".split()  # noqa: SIM905
