import os
import signal
import time

import psutil
import pytest

from docsreview.engine import workers
from docsreview.engine.findings import CheckError


@pytest.fixture(autouse=True)
def two_workers(monkeypatch):
    monkeypatch.setattr(workers, "_worker_count", lambda batches: min(2, batches))
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def test_results_come_in_order_whatever_their_size():
    def work(size):
        time.sleep(0.05 * (size == 1))
        return os.getpid(), "x" * size

    sizes = [1, 2**21, 0, *range(2, 500)]
    results = list(workers.in_parallel(work, sizes))
    assert [len(text) for _, text in results] == sizes
    assert os.getpid() not in {worker for worker, _ in results}


def test_an_error_reaches_the_caller_and_ends_the_busy_worker():
    def work(number):
        if number:
            raise CheckError("No word list.")
        time.sleep(600)

    with pytest.raises(CheckError) as raised:
        list(workers.in_parallel(work, [0, 1]))
    assert str(raised.value) == "No word list."


def test_a_killed_worker_is_an_error_and_not_a_missing_result():
    with pytest.raises(CheckError, match="A worker was killed"):
        list(workers.in_parallel(lambda number: number == 2 and os.kill(os.getpid(), signal.SIGKILL), range(5)))
