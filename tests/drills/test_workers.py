"""A worker is killed or frozen in the middle of a job. Its successor has none of its files."""

import pytest

from tests.drills.gate import FETCH, OPEN, PUSH
from tests.drills.projects import pages
from tests.drills.stalls import scan_stalled_while_saving
from tests.support.tools import PATIENCE_SECONDS, wait_for

pytestmark = pytest.mark.drill


@pytest.mark.parametrize("deployment", ["embedded"], indirect=True)
def test_a_worker_is_killed_while_it_fetches(deployment, project, gate):
    project.push(pages(2, 4))
    hold = gate.hold(FETCH, times=100)
    project.scan()
    deployment.kill(wait_for(lambda: hold.ports and deployment.worker_at(hold.ports[-1]), "a worker to fetch"))
    hold.release()
    project.assert_whole()


def test_a_worker_is_killed_while_it_saves_findings(deployment, project):
    with scan_stalled_while_saving(project) as worker:
        deployment.kill(worker)
    project.assert_whole()
    assert project.rows("added", "scan")[-1] == (project.states().total() - 10,)


def test_a_worker_freezes_inside_a_transaction_and_wakes_when_another_has_done_its_scan(deployment, project):
    with scan_stalled_while_saving(project) as worker:
        worker.suspend()
    try:
        project.assert_whole()
        project.decide_all("occured", "dismissed")
    finally:
        worker.resume()
    project.scan()
    project.assert_whole()


def test_a_worker_is_killed_before_it_hears_that_its_pull_request_has_opened(deployment, project, gate):
    hold = gate.hold(OPEN, answer=True)
    project.propose()
    hold.reached()
    deployment.kill(deployment.publisher)
    project.assert_proposed_once(fixes=2)
    project.assert_whole()


def test_the_push_of_a_killed_worker_arrives_just_before_that_of_its_successor(deployment, project, gate):
    late, second = gate.hold(PUSH), gate.hold(PUSH)
    project.propose()
    late.reached()
    deployment.kill(deployment.publisher)
    second.reached()
    late.release()
    assert late.passed.wait(PATIENCE_SECONDS)
    second.release()
    project.assert_proposed_once(fixes=2)
