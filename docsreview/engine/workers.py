"""Spreading batches of work over the machine's cores.

Workers are forked, so they inherit the work and only its results are pickled. The standard library's pools take
longer to import than a recheck can spare, and cannot both notice a killed worker and end a busy one.
"""

import contextlib
import os
import pickle
import selectors
import signal
import time
from collections.abc import Callable, Iterator, Sequence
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


def can_share(batches: int) -> bool:
    return _worker_count(batches) > 1


def _serve(work: Callable[[Any], Any], batches: Sequence[Any], numbers: int, results: int) -> NoReturn:
    try:
        with open(results, "wb") as pipe:
            while taken := os.read(numbers, 2):
                number, result, error = int.from_bytes(taken), None, None
                try:
                    result = work(batches[number])
                except Exception as raised:
                    import traceback

                    error = raised
                    error.add_note("".join(traceback.format_tb(raised.__traceback__)))
                data = pickle.dumps((number, result, error), pickle.HIGHEST_PROTOCOL)
                pipe.writelines((len(data).to_bytes(8), data))
                pipe.flush()
    finally:
        os._exit(0)


def _read(pipe: BinaryIO, size: int) -> bytes:
    pieces = []
    while size and (piece := pipe.read(min(size, 2**16))):
        pieces.append(piece)
        size -= len(piece)
    return b"" if size else b"".join(pieces)


def _end(worker: int) -> None:
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)


def in_parallel(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Result]:
    """Results come in order."""
    if not can_share(len(batches)):
        yield from map(work, batches)
        return
    assert len(batches) <= MOST_BATCHES
    with contextlib.ExitStack() as cleanup, selectors.PollSelector() as pipes:
        numbers, feed = os.pipe()
        cleanup.callback(os.close, numbers)
        os.write(feed, b"".join(number.to_bytes(2) for number in range(len(batches))))
        os.close(feed)
        for _ in range(_worker_count(len(batches))):
            reading, writing = os.pipe()
            pipes.register(cleanup.enter_context(open(reading, "rb", buffering=0)), selectors.EVENT_READ)
            if not (worker := os.fork()):
                for descriptor in pipes.get_map().values():  # So that its next write fails when the parent is gone.
                    os.close(descriptor.fd)
                _serve(work, batches, numbers, writing)
            cleanup.callback(_end, worker)
            os.close(writing)
        done: dict[int, Result] = {}
        for wanted in range(len(batches)):
            while wanted not in done:
                _receive(pipes, done)
            yield done.pop(wanted)


def _receive(pipes: selectors.BaseSelector, done: dict[int, Any]) -> None:
    if not pipes.get_map():
        raise CheckError("A worker was killed, most likely for lack of memory. Free some and try again.")
    for ready, _ in pipes.select():
        pipe: Any = ready.fileobj
        if data := _read(pipe, int.from_bytes(_read(pipe, 8))):
            number, done[number], error = pickle.loads(data)
            if error:
                raise error
        else:
            pipes.unregister(pipe)


def in_parallel_if_long(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Result]:
    """Begins alone, which also compiles the patterns once for all, and forks when the rest promises to take long."""
    started = time.process_time()
    for done, batch in enumerate(batches, 1):
        yield work(batch)
        if (time.process_time() - started) * (len(batches) - done) / done > _WORTH_FORKING_SECONDS:
            yield from in_parallel(work, batches[done:])
            return
