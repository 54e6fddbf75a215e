"""The broker or the database goes away, and comes back."""

import shutil
import signal

import pytest

from tests.drills.gate import FETCH, PUSH
from tests.drills.projects import pages
from tests.drills.stalls import scan_stalled_while_saving
from tests.support.tools import wait_for

pytestmark = pytest.mark.drill


def assert_both_are_done(project):
    project.assert_whole()
    project.assert_proposed_once(fixes=2)


@pytest.mark.parametrize("deployment", ["cluster", "embedded"], indirect=True)
def test_the_broker_is_emptied(deployment, project):
    workers = deployment.workers
    deployment.freeze(workers)
    try:
        if hasattr(deployment, "broker"):
            # Or a frozen worker's last request would be handed the first message.
            wait_for(lambda: not deployment.broker.client.info()["blocked_clients"], "the workers to stop asking")
        project.push(pages(2, 4))
        project.scan()
        project.propose()
        if hasattr(deployment, "broker"):
            assert deployment.broker.client.exists("scans", "publishing") == 2
            deployment.broker.client.flushall()
        else:
            queue = deployment.server.data / "queue"
            assert all(list(queue.glob(f"{name}/*.message")) for name in ("scans", "publishing"))
            shutil.rmtree(queue.rename(queue.with_name("lost")))
    finally:
        for worker in workers:
            worker.resume()
    assert_both_are_done(project)


def test_the_broker_hangs_and_is_restarted_while_work_is_asked_for(deployment, project):
    workers = deployment.workers
    project.push(pages(2, 4))
    deployment.broker.process.send_signal(signal.SIGSTOP)
    try:
        project.scan()
        deployment.broker.crash()
        project.propose()
    finally:
        deployment.broker.crash()
        deployment.broker.start()
    assert_both_are_done(project)
    assert deployment.workers == workers, "They should have connected again, and not have stopped"


def test_the_broker_is_restarted_under_a_running_job(deployment, project, gate):
    workers = deployment.workers
    project.push(pages(2, 4))
    fetching = gate.hold(FETCH)
    project.scan()
    fetching.reached()
    deployment.broker.crash()
    try:
        project.propose()
    finally:
        deployment.broker.start()
        fetching.release()
    assert_both_are_done(project)
    assert deployment.workers == workers, "They should have connected again, and not have stopped"


@pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
def test_the_whole_embedded_site_is_killed_during_a_scan_and_a_push(deployment, project, gate):
    pushed = gate.hold(PUSH, answer=True)
    project.propose()
    pushed.reached()
    project.push(pages(2, 4))
    fetching = gate.hold(FETCH, times=100)
    project.scan()
    fetching.reached()
    deployment.cut_power()
    # A message that was being written is left half done.
    (deployment.server.data / "queue/scans/0-cut.message").write_text('{"body": "W1sx')
    gate.release_all()
    deployment.power_on()
    assert_both_are_done(project)


def test_the_database_crashes_while_a_scan_saves_and_a_pull_request_opens(deployment, project, gate):
    opened = gate.hold("/pulls", answer=True, times=100)
    project.propose()
    opened.reached()
    finding_id, revision = project.rows("id, revision", "finding", "state = 'open'")[0]
    with scan_stalled_while_saving(project):
        deployment.database.crash()
    try:
        opened.release()
        assert not deployment.is_healthy()
        assert project.decide(deployment.admin, finding_id, revision, "dismissed") >= 500
    finally:
        deployment.database.start()
    # No connection that the crash broke is used again.
    assert project.decide(deployment.admin, finding_id, revision, "dismissed") == 200
    assert_both_are_done(project)
