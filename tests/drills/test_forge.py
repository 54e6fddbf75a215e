"""The forge hangs, or the repository there changes under us."""

import pytest

from tests.drills.gate import OPEN, PUSH
from tests.drills.projects import pages
from tests.support.tools import wait_for

pytestmark = pytest.mark.drill


def test_the_forges_git_hangs_during_a_scan(deployment, project, gate):
    project.push(pages(2, 4))
    hang = gate.hold("git-upload-pack", times=100)
    project.scan()
    hang.reached()
    project.decide_all("occured", "dismissed")
    wait_for(lambda: "is not answering" in deployment.admin.get(project.path).text, "the page to name the cause")
    hang.times = 0
    project.assert_whole()


def test_the_forges_api_hangs_during_a_scan_and_after_it_has_opened_a_pull_request(project, gate):
    project.push(pages(2, 4))
    opened = gate.hold(OPEN, answer=True)
    project.propose()
    opened.reached()
    asked = gate.hold(f"GET /api/v1/repos/{project.name}$")
    project.scan()
    asked.reached()
    project.assert_whole()
    project.assert_proposed_once(fixes=2)


def test_a_force_push_takes_a_commit_away_from_under_an_open_pull_request(project):
    project.set_up_webhook()
    project.push({"notes.txt": "This should never have been pushed.\n"})
    project.wait_until_scanned()
    project.propose()
    project.assert_proposed_once(fixes=2)

    project.checkout.git("reset", "--hard", "HEAD~")
    project.push(pages(2, 3), "--force")
    project.assert_whole()
    wait_for(lambda: len(project.proposed_lines()) == 2, "the pull request to drop the commit too")
    project.assert_proposed_once(fixes=2)


def test_the_whole_history_is_replaced_between_a_fetch_and_its_push(project, gate):
    hold = gate.hold(PUSH)
    project.propose()
    hold.reached()
    project.checkout.git("commit", "--quiet", "--amend", "--message=Start afresh")
    project.checkout.git("push", "--quiet", "--force", "origin", "main")
    hold.release()
    project.deployment.settle()
    project.scan()
    project.assert_whole()
    branch = project.branches()[0]

    def has_new_parent():
        project.checkout.git("fetch", "--quiet", "origin")
        return len(set(project.checkout.git("rev-parse", "main", f"origin/{branch}~").split())) == 1

    wait_for(has_new_parent, "the pull request to be rebuilt")
    project.assert_proposed_once(fixes=2)


def test_the_scanned_branch_is_deleted_and_comes_back(deployment, project):
    project.set_up_webhook()
    project.checkout.git("switch", "--quiet", "--create", "next")
    project.push(pages(2, 3))
    project.submit("settings/", branch="next")
    project.assert_whole()
    before = project.states()

    project.checkout.git("push", "--quiet", "origin", "--delete", "next")
    project.scan()
    deployment.settle()
    assert "There is no branch named next" in deployment.admin.get(project.path).text
    assert project.states() == before

    project.push(pages(3, 4))
    wait_for(lambda: project.states() != before, "the webhook's scan")
    project.assert_whole()


def test_the_branch_of_an_open_pull_request_is_deleted(project):
    project.set_up_webhook()
    project.propose()
    project.assert_proposed_once(fixes=2)
    project.checkout.git("push", "--quiet", "origin", "--delete", *project.branches())
    wait_for(lambda: project.states()["declined"] == 2, "the pull request to be seen as closed")
    project.assert_whole()
    assert (len(project.forge.pull_requests(project.name)), project.branches()) == (1, [])


def rename(project, suffix):
    old_name, project.name = project.name, project.name + suffix
    project.forge.rename(old_name, project.name)
    project.checkout.git("remote", "set-url", "origin", project.forge.git_url(project.name))
    return old_name


def test_the_repository_is_renamed_during_a_pull_request_and_another_takes_its_name(deployment, project, gate):
    hold = gate.hold("GET .*service=git-receive-pack")
    project.propose()
    hold.reached()
    rename(project, "-renamed")
    hold.release()
    project.assert_proposed_once(fixes=2)

    old_name = rename(project, "-again")
    project.forge.api("POST", "/user/repos", json={"name": old_name.partition("/")[2]})
    project.push(pages(2, 3))
    project.scan()
    project.assert_whole()
    assert project.name in deployment.admin.get(project.path).text
    # The address that it had now leads to the other repository.
    wait_for(lambda: f"/{project.name}/pulls/1" in project.rows("url", "pullrequest")[0][0], "its new address")
    project.assert_proposed_once(fixes=2)
