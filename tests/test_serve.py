"""`docsreview serve`, as real processes."""

import socket
import stat
import subprocess

import psutil
import pytest
from django.db import connection

from docsreview.hosting import processes
from tests.support.server import COMMAND
from tests.support.tools import PATIENCE_SECONDS, free_port, wait_for


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


@pytest.fixture
def silent_host():
    """Accepts connections and never answers, which keeps a scan in the middle of its fetch."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_SECONDS)
        yield listener


def test_ctrl_c_during_a_scan_leaves_no_process_and_the_scan_resumes(server, silent_host):
    server.start(f"http://127.0.0.1:{silent_host.getsockname()[1]}/owner/name")
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    with silent_host.accept()[0]:
        started = descendants(server)
        assert "git" in [process.name() for process in started]
        assert server.stop() == 0
        wait_for(lambda: not any(map(is_alive, started)), "every process to end")
    server.start()
    silent_host.accept()[0].close()


def test_its_children_end_when_it_is_killed(server):
    started = descendants(server.start())
    server.process.kill()
    wait_for(lambda: not any(map(is_alive, started)), "every process to end")


def test_what_keeps_it_from_starting_is_named(server, silent_host):
    def complaint(*arguments, **variables):
        command = [COMMAND, "serve", f"--port={free_port()}", *arguments]
        result = subprocess.run(command, env={**server.variables, **variables}, capture_output=True, text=True)
        assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stderr
        return result.stderr

    assert "Choose another with --port" in complaint(f"--port={silent_host.getsockname()[1]}")
    assert "There is no folder" in complaint("no/such/folder")
    assert "not a PostgreSQL address" in complaint(DATABASE_URL="mysql://somewhere")
    assert "database cannot be used" in complaint(DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/name")
    assert "queue cannot be used" in complaint(CELERY_BROKER_URL=f"redis://127.0.0.1:{free_port()}")
    for url in ("docs.example", "https://docs.example/review", "https://docs.example:http"):
        assert "must be an address with no path" in complaint(DOCSREVIEW_URL=url)


def test_a_process_that_can_never_start_is_not_started_for_ever(app, settings, monkeypatch, caplog):
    settings.DATA_FOLDER.mkdir()
    # These would outlast the test.
    monkeypatch.setattr(processes.signal, "signal", lambda *arguments: None)
    monkeypatch.setattr(connection, "close", lambda: None)
    assert processes.supervise({"worker": processes.Command(("json.tool", "--no-such-option"))}) == 1
    assert [record.levelname for record in caplog.records] == ["WARNING", "WARNING", "ERROR"]
