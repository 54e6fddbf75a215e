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
    taken, told = os.pipe()

    def work(size):
        if size == 1:
            os.read(taken, 1)  # The caller waits until the other has begun.
        os.write(told, b".")
        return os.getpid(), "x" * size

    sizes = [1, 2**21, 0, *range(2, 500)]
    results = list(workers.in_parallel(work, sizes))
    assert [len(text) for _, text in results] == sizes
    assert len({worker for worker, _ in results}) == 2


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_reaches_the_caller_and_ends_the_busy_worker(failing):
    def work(number):
        if number == failing:
            time.sleep(0.1)
            raise CheckError("No word list.")
        time.sleep(0.3 if failing else 600)

    with pytest.raises(CheckError) as raised:
        list(workers.in_parallel(work, [0, 1]))
    assert str(raised.value) == "No word list."


def test_a_killed_worker_is_an_error_and_not_a_missing_result():
    caller = os.getpid()

    def work(_):
        if os.getpid() != caller:
            os.kill(os.getpid(), signal.SIGKILL)
        while all(child.status() != psutil.STATUS_ZOMBIE for child in set(psutil.Process().children()) - others):
            time.sleep(0.01)

    others = set(psutil.Process().children())
    with pytest.raises(CheckError, match="A worker was killed"):
        workers.in_parallel(work, range(2))
