import pytest

from docsreview.errors import UserError
from docsreview.models import JobState, PullRequest, Role, Verdict
from docsreview.services import access, proposing, repositories
from tests.support.app import click, connect, decide, run_jobs, states
from tests.support.github_replies import Reply
from tests.support.jobs import resume
from tests.support.samples import TWO_TYPOS

README = TWO_TYPOS["README.md"]


def retry(pull_request, user):
    proposing.retry(pull_request, user)
    run_jobs()
    pull_request.refresh_from_db()


def branches(checkout):
    return checkout.git("ls-remote", "--heads", "origin").splitlines()


def test_a_click_makes_one_commit_by_the_person_on_the_newest_head(site, hosted, admin, checkout):
    repository = hosted(site)
    decide(repository, admin, text="recieve")
    checkout.commit({"README.md": "A new first line.\n\n" + README}).git("push", "origin", "main")

    pull_request = click(repository, admin)
    assert (pull_request.error, pull_request.number) == ("", 1)
    assert states(repository) == {"recieve": "proposed", "seperate": "open"}
    (opened,) = site.pull_requests(repository.name)
    assert opened["title"] == "Fix a typo in the documentation"
    assert "- `recieve` → `receive` in `README.md`" in opened["body"]
    checkout.git("fetch", "origin", pull_request.branch)
    assert checkout.git("rev-parse", "FETCH_HEAD^") == checkout.git("rev-parse", "main")
    assert checkout.git("show", "FETCH_HEAD:README.md") == "A new first line.\n\n" + README.replace(
        "recieve", "receive"
    )
    name, email = checkout.git("log", "-1", "--format=%an %ae", "FETCH_HEAD").split()
    assert (name, "noreply" in email) == ("owner", True)


def test_a_double_click_and_a_task_run_twice_give_the_same_pull_request(site, hosted, admin, checkout):
    repository = hosted(site)
    decide(repository, admin)
    (first,) = proposing.open_in_one_click(repository, admin)
    assert click(repository, admin) == first
    # As if the worker had died just before recording its success.
    PullRequest.objects.update(state=JobState.QUEUED, number=None)
    assert click(repository, admin).number == 1
    assert (len(site.pull_requests(repository.name)), len(branches(checkout))) == (1, 2)


def test_a_failure_after_the_push_is_retried_without_a_second_branch(github, hosted, admin, checkout):
    repository = hosted(github)
    decide(repository, admin)
    github.mishaps["POST .*/pulls"] = Reply(502)
    pull_request = click(repository, admin)
    assert "is having trouble (HTTP 502), and will be asked again" in pull_request.stage
    pushed = branches(checkout)
    pull_request = resume(pull_request)
    assert (pull_request.number, branches(checkout)) == (1, pushed)


def test_a_fix_whose_text_has_changed_is_left_out_and_stays_accepted(github, hosted, admin, checkout):
    repository = hosted(github)
    decide(repository, admin)
    checkout.commit({"README.md": README.replace("a seperate box", "a bag")}).git("push", "origin", "main")
    pull_request = click(repository, admin)
    assert [(each["text"], each["reason"]) for each in pull_request.left_out] == [("seperate", "Its text has changed")]
    assert "seperate" not in pull_request.body
    assert states(repository) == {"recieve": "proposed", "seperate": "accepted"}


def test_a_retry_leaves_out_what_the_settings_have_withdrawn_since(github, hosted, admin):
    repository = hosted(github)
    decide(repository, admin)
    github.mishaps["GET /api/v3/repos/.*"] = Reply(403)
    pull_request = click(repository, admin)
    repositories.configure(repository, "", {"words": ["seperate"]})
    run_jobs()
    retry(pull_request, admin)
    assert b"+You will receive" in github.diff(repository.name, 1)
    assert b"separate" not in github.diff(repository.name, 1)


def test_nothing_is_pushed_when_no_fix_applies_and_the_fixes_can_be_put_back(github, hosted, admin, checkout):
    repository = hosted(github)
    decide(repository, admin)
    checkout.commit({"README.md": None}).git("push", "origin", "main")
    pull_request = click(repository, admin)
    assert pull_request.error.startswith("None of these fixes applies")
    assert len(branches(checkout)) == 1
    with pytest.raises(UserError, match="is being worked on"):
        decide(repository, admin, Verdict.OPEN)
    proposing.abandon(pull_request)
    assert set(states(repository).values()) == {"accepted"}


def test_the_token_is_that_of_whoever_clicks(site, hosted, admin):
    repository = hosted(site)
    site.set_access(repository.name, "guest", "read")
    guest = connect(site, "guest").user
    access.let_in(repository, guest, Role.REVIEWER, is_granted=False)
    decide(repository, admin)
    pull_request = click(repository, guest)
    assert "may not push" in pull_request.error
    site.set_access(repository.name, "guest", "write")
    retry(pull_request, guest)
    assert [each["author"] for each in site.pull_requests(repository.name)] == ["guest"]


def test_a_revoked_token_is_named_and_the_retry_works_after_reconnecting(site, hosted, admin):
    repository = hosted(site)
    decide(repository, admin)
    site.revoke_tokens("owner")
    pull_request = click(repository, admin)
    assert "Reconnect your account" in pull_request.error
    connect(site, "owner", admin)
    retry(pull_request, admin)
    assert pull_request.number == 1


def test_a_branch_with_a_slash_is_the_base(site, hosted, admin, checkout):
    repository = hosted(site)
    checkout.git("push", "origin", "main:release/1.0")
    repository.scans.update(branch="release/1.0")
    repository.refresh_from_db()
    decide(repository, admin)
    assert click(repository, admin).number == 1
    PullRequest.objects.update(state=JobState.QUEUED, number=None)
    assert click(repository, admin).number == 1


def test_without_a_forge_the_patch_is_offered(repository, admin):
    decide(repository, admin)
    with pytest.raises(UserError, match="Download the patch"):
        proposing.open_in_one_click(repository, admin)
