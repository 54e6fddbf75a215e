"""Spreading batches of work over the machine's cores.

The caller is one worker. The others are forked, so they inherit the work and only their results are pickled.
The standard library's pools take longer to import than a recheck can spare, and cannot both notice a killed worker
and end a busy one.
"""

import contextlib
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile
from typing import Any, BinaryIO, NoReturn, TypeVar

from docsreview.engine.findings import CheckError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MOST_WORKERS = 8
MOST_BATCHES = 8000
"""The numbers of so many fit into a pipe."""
_WORTH_FORKING_SECONDS = 0.06


def _worker_count(batches: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, batches, MOST_WORKERS)


def _taken_from(numbers: int) -> Iterator[int]:
    while taken := os.read(numbers, 2):
        yield int.from_bytes(taken)


def _serve(work: Callable[[Any], Any], batches: Sequence[Any], numbers: int, answer: int, parent: int) -> NoReturn:
    """It answers once, at the end, since the parent is busy until then."""
    try:
        results: dict[int, Any] | Exception
        try:
            mine = takewhile(lambda _: os.getppid() == parent, _taken_from(numbers))
            results = {number: work(batches[number]) for number in mine}
        except Exception as error:
            import traceback

            error.add_note("".join(traceback.format_tb(error.__traceback__)))
            results = error
        with open(answer, "wb") as pipe:
            pickle.dump(results, pipe, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)


def _answer_in(pipe: BinaryIO) -> dict[int, Any]:
    try:
        results: dict[int, Any] | Exception = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise CheckError("A worker was killed, most likely for lack of memory. Free some and try again.") from None
    if isinstance(results, Exception):
        raise results
    return results


def _end(worker: int) -> None:
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)


def in_parallel(
    work: Callable[[Batch], Result], batches: Sequence[Batch], on_start: Callable[[int], None] = lambda number: None
) -> list[Result]:
    """Results are in order. `on_start` is told of each batch that the caller takes; the first is always its own."""
    assert len(batches) <= MOST_BATCHES
    results, answers, parent = {}, [], os.getpid()
    with contextlib.ExitStack() as cleanup:
        numbers, feed = os.pipe()
        cleanup.callback(os.close, numbers)
        os.write(feed, b"".join(number.to_bytes(2) for number in range(1, len(batches))))
        os.close(feed)
        for _ in range(_worker_count(len(batches)) - 1):
            reading, writing = os.pipe()
            answers.append(cleanup.enter_context(open(reading, "rb")))
            if not (worker := os.fork()):
                for pipe in answers:  # So that its answer fails, and does not wait, when the parent is gone.
                    pipe.close()
                _serve(work, batches, numbers, writing, parent)
            cleanup.callback(_end, worker)
            os.close(writing)
        for number in chain([0] if batches else [], _taken_from(numbers)):
            on_start(number)
            results[number] = work(batches[number])
        for pipe in answers:
            results |= _answer_in(pipe)
    return [results[number] for number in range(len(batches))]


def in_parallel_if_long(
    work: Callable[[Batch], Result], batches: Sequence[Batch], on_start: Callable[[int], None]
) -> list[Result]:
    """Begins alone, which also compiles the patterns once for all, and forks when the rest promises to take long."""
    started = time.process_time()
    results: list[Result] = []
    for done, batch in enumerate(batches):
        if done and (time.process_time() - started) * (len(batches) - done) / done > _WORTH_FORKING_SECONDS:
            return results + in_parallel(work, batches[done:], lambda number: on_start(len(results) + number))
        on_start(done)
        results.append(work(batch))
    return results
