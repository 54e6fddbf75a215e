"""Many things happen to one repository at once."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.drills.projects import pages
from tests.drills.stalls import scan_stalled_before_fetching
from tests.support.tools import wait_for

pytestmark = [pytest.mark.drill, pytest.mark.parametrize("deployment", ["cluster", "embedded"], indirect=True)]


def test_a_second_scan_is_asked_for_by_many_while_the_first_runs(project):
    project.push(pages(2, 4))
    with scan_stalled_before_fetching(project):
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda _: project.scan(), range(6)))
        assert project.rows("state", "scan") == [("done",), ("running",), ("queued",)]
    project.assert_whole()
    assert project.rows("state, added", "scan") == [("done", 10), ("done", 10), ("done", 0)]


def test_eight_reviewers_decide_while_a_scan_rewrites_the_same_findings(deployment, project):
    files = pages(0, 200)
    project.push(files)
    project.scan()
    project.wait_until_scanned()
    for reviewer in deployment.reviewers:
        project.submit("settings/members/add/", user=reviewer.id, role=2, is_granted="on")
    # Few enough for reviewers to clash, and from every batch that a scan saves.
    contested = [number for (number,) in project.rows("id", "finding")][::20]
    is_over, statuses = threading.Event(), []

    def review(reviewer):
        chance = random.Random(reviewer.id)
        while not is_over.is_set():
            ((number, revision, verdict),) = project.rows(
                "id, revision, verdict", "finding", f"id = {chance.choice(contested)}"
            )
            statuses.append(
                project.decide(reviewer, number, revision, "dismissed" if verdict == "accepted" else "accepted")
            )

    with ThreadPoolExecutor(len(deployment.reviewers)) as pool:
        reviews = [pool.submit(review, each) for each in deployment.reviewers]
        try:
            wait_for(lambda: len(statuses) >= 8, "the first decisions")
            # Every finding moves, so every row is written again.
            project.push({path: f"Read this.\n\n{text}" for path, text in files.items()})
            project.scan()
            project.wait_until_scanned()
        finally:
            is_over.set()
    assert [each.result() for each in reviews] == [None] * 8
    assert set(statuses) <= {200, 409}
    project.assert_whole()
    # Two who saw the same revision and agree are both told so, and make one decision.
    own = f"SELECT id FROM docsreview_finding WHERE repository_id = {project.id}"
    decisions = deployment.value(f"SELECT count(*) FROM docsreview_decision WHERE finding_id IN ({own})")
    assert decisions == len(set(project.acknowledged))
