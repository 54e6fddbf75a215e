"""Spreading batches of work over the machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from docsreview.engine.findings import CheckError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MOST_WORKERS = 8
_job: tuple[Callable[[Any], Any], Sequence[Any]]


def _take_job(work: Callable[[Any], Any], batches: Sequence[Any]) -> None:
    global _job
    _job = work, batches


def _run_batch(number: int) -> Any:
    work, batches = _job
    return work(batches[number])


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _worker_count(batches: int) -> int:
    return min(_core_count(), batches, MOST_WORKERS) if hasattr(os, "fork") else 1


def can_share(batches: int) -> bool:
    return _worker_count(batches) > 1


def in_parallel(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Result]:
    """Results come in order. Workers are forked, so `work` and the batches are inherited, never pickled."""
    if not can_share(len(batches)):
        yield from map(work, batches)
        return

    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        _worker_count(len(batches)), multiprocessing.get_context("fork"), _take_job, (work, batches)
    )
    try:
        yield from pool.map(_run_batch, range(len(batches)))
    except BrokenProcessPool:
        raise CheckError("A worker was killed, most likely for lack of memory. Free some and try again.") from None
    finally:
        pool.shutdown(cancel_futures=True)
