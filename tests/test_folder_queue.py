from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from docsreview.folder_queue import Transport


@pytest.fixture
def open_queue(tmp_path):
    return lambda: Connection(transport=Transport, transport_options={"folder": str(tmp_path)}).SimpleQueue(
        "jobs", no_ack=True
    )


def drain(queue):
    taken = []
    while True:
        try:
            taken.append(queue.get_nowait().payload)
        except queue.Empty:
            return taken


def test_each_message_reaches_exactly_one_worker(open_queue):
    sender, workers = open_queue(), [open_queue() for _ in range(4)]
    for number in range(200):
        sender.put(number)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(number for taken in pool.map(drain, workers) for number in taken) == list(range(200))


def test_a_damaged_message_is_passed_over(open_queue, tmp_path):
    queue = open_queue()
    queue.put("whole")
    (tmp_path / "jobs" / "0.message").write_text('{"body": ')
    assert drain(queue) == ["whole"]
