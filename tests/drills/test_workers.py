"""A worker is killed or frozen in the middle of a job. Its successor has none of its files."""

import pytest

from tests.drills.projects import pages
from tests.drills.stalls import scan_stalled_while_saving

pytestmark = pytest.mark.drill
PUSH, OPEN = "POST .*/git-receive-pack", "POST .*/pulls$"


@pytest.mark.parametrize("deployment", ["cluster", "embedded"], indirect=True)
def test_a_worker_is_killed_while_it_fetches(deployment, project, gate):
    project.push(pages(2, 4))
    hold = gate.hold("POST .*/git-upload-pack")
    project.scan()
    deployment.kill(deployment.worker_at(hold.reached()))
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


@pytest.mark.parametrize("step", [PUSH, OPEN], ids=["pushed", "opened"])
def test_a_worker_is_killed_before_it_hears_that_the_forge_has_acted(deployment, project, gate, step):
    hold = gate.hold(step, answer=True)
    project.propose()
    deployment.kill(deployment.worker_at(hold.reached()))
    project.assert_proposed_once(fixes=2)
    project.assert_whole()


def test_the_push_of_a_killed_worker_arrives_just_before_that_of_its_successor(deployment, project, gate):
    late, second = gate.hold(PUSH), gate.hold(PUSH)
    project.propose()
    deployment.kill(deployment.worker_at(late.reached()))
    second.reached()
    late.release()
    assert late.passed.wait(120)
    second.release()
    project.assert_proposed_once(fixes=2)
