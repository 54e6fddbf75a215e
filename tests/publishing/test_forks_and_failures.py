"""Pull requests without push rights, and whatever can go wrong on the way."""

import multiprocessing
import os
import signal
from datetime import timedelta

import pytest
import requests
from django.db import connections
from django.utils import timezone

from docsreview import tasks
from docsreview.forges.client import ForgeClient
from docsreview.forges.gitea import Gitea
from docsreview.forges.values import Grant
from docsreview.git.clones import Clone
from docsreview.models import Account, JobState, PullRequest, Repository, Role
from docsreview.models.sealing import seal
from docsreview.services import access, accounts, forge_setup, proposing
from tests.support.app import click, connect, decide, finished, states
from tests.support.github_replies import Reply
from tests.support.jobs import resume
from tests.support.samples import TWO_TYPOS


def guest_of(site, repository):
    guest = connect(site, "guest").user
    access.let_in(repository, guest, Role.REVIEWER, is_granted=False)
    return guest


def branches(checkout, remote="origin"):
    return [line.split("/")[-1] for line in checkout.git("ls-remote", "--heads", remote).splitlines()]


def test_without_push_rights_it_goes_through_a_fork_also_one_that_is_behind(site, hosted, admin, checkout):
    repository = hosted(site, private=False)
    fork = site.fork(repository.name, "guest")
    checkout.commit({".github/workflows/ci.yml": "on: push\n"}).git("push", "origin", "main")
    guest = guest_of(site, repository)
    decide(repository, admin, text="recieve")
    pull_request = click(repository, guest)
    assert (pull_request.error, pull_request.fork) == ("", fork)
    assert (branches(checkout), pull_request.branch in branches(checkout, site.git_url(fork))) == (["main"], True)
    assert site.diff(repository.name, 1).count(b"diff --git") == 1

    # As if the worker had died before it recorded the number.
    PullRequest.objects.update(state=JobState.QUEUED, number=None)
    assert finished(pull_request).number == 1
    assert [each["author"] for each in site.pull_requests(repository.name)] == ["guest"]


@pytest.mark.forge
def test_a_private_repository_is_forked_only_when_an_admin_allows_it(gitea, hosted, admin):
    repository = hosted(gitea)
    gitea.set_access(repository.name, "guest", "read")
    guest = guest_of(gitea, repository)
    decide(repository, admin)
    pull_request = click(repository, guest)
    assert "is not forked unless an admin allows" in pull_request.error
    assert gitea.api("GET", f"/repos/{repository.name}/forks").json() == []

    # The name that the fork would take is in use.
    gitea.api("POST", "/user/repos", "guest", json={"name": repository.name.partition("/")[2]})
    Repository.objects.update(may_fork_private=True)
    proposing.retry(pull_request, guest)
    pull_request = finished(pull_request)
    assert (pull_request.number, pull_request.fork) == (1, repository.name.replace("owner/", "guest/owner-"))


def test_a_slow_fork_is_waited_for_but_not_for_ever(github, hosted, admin):
    repository = hosted(github, private=False)
    guest, github.fork_delay = guest_of(github, repository), 1000
    decide(repository, admin)
    pull_request = click(repository, guest)
    assert (pull_request.state, "still making your fork" in pull_request.stage) == (JobState.RUNNING, True)
    PullRequest.objects.update(forked_at=timezone.now() - timedelta(hours=1))
    pull_request = resume(pull_request)
    assert "is still empty" in pull_request.error

    github._repositories[pull_request.fork].unready = 2
    proposing.retry(pull_request, guest)
    assert finished(pull_request).number == 1


def test_a_refused_fork_and_a_refused_push_say_what_happened_and_can_be_retried(github, hosted, admin, checkout):
    repository = hosted(github, private=False)
    guest = guest_of(github, repository)
    decide(repository, admin)
    github.mishaps["POST .*/forks"] = Reply(403, {"message": "Forking is disabled"})
    pull_request = click(repository, guest)
    assert "could not be forked" in pull_request.error
    assert "Forking is disabled" in pull_request.error

    github.mishaps["POST .*/git-receive-pack"] = Reply(403)
    proposing.retry(pull_request, guest)
    pull_request = finished(pull_request)
    assert "refused access" in pull_request.error
    assert set(states(repository).values()) == {"proposed"}

    proposing.retry(pull_request, guest)
    assert finished(pull_request).number == 1
    assert branches(checkout, github.git_url(pull_request.fork)) == [pull_request.branch, "main"]


@pytest.mark.forge
def test_a_push_that_branch_rules_reject_is_explained(gitea, hosted, admin, checkout):
    repository = hosted(gitea)
    rules = f"/repos/{repository.name}/branch_protections"
    gitea.api("POST", rules, json={"rule_name": "docsreview-*"})
    decide(repository, admin)
    pull_request = click(repository, admin)
    assert "Check the repository's branch rules" in pull_request.error
    gitea.api("DELETE", f"{rules}/docsreview-*")
    proposing.retry(pull_request, admin)
    assert (finished(pull_request).number, len(branches(checkout))) == (1, 2)


def test_a_rate_limit_pauses_the_job_however_often_it_is_met(site, hosted, admin, monkeypatch):
    repository = hosted(site)
    decide(repository, admin)
    # Gitea has no limits of its own, but the proxy in front of one may.
    real_send, limits = requests.Session.send, iter(range(7))

    def send(session, request, **options):
        if request.method == "POST" and request.url.endswith("/pulls") and next(limits, None) is not None:
            response = requests.Response()
            response.status_code, response.headers["Retry-After"], response._content = 429, "600", b"{}"
            return response
        return real_send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", send)
    pull_request = click(repository, admin)
    assert "is limiting our requests. Resuming at" in pull_request.stage
    tasks.publish(pull_request.pk)
    assert PullRequest.objects.get().attempt == 1, "A stray message must not cut the wait short"
    while pull_request.is_active:
        pull_request = resume(pull_request)
    assert (pull_request.error, pull_request.attempt, len(site.pull_requests(repository.name))) == ("", 8, 1)


@pytest.mark.forge
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize(
    ("owner", "step", "is_done_first"),
    [(Clone, "push", True), (Gitea, "open_pull_request", False), (ForgeClient, "open_pull_request", True)],
    ids=["as the push returns", "between push and create", "after create"],
)
def test_a_killed_worker_leaves_one_branch_and_one_pull_request(
    transactional_db, gitea, hosted, admin, checkout, owner, step, is_done_first
):
    repository = hosted(gitea, TWO_TYPOS)
    decide(repository, admin)
    (pull_request,) = proposing.open_in_one_click(repository, admin)
    real_step = getattr(owner, step)

    def die(*arguments, **options):
        if is_done_first:
            real_step(*arguments, **options)
        os.kill(os.getpid(), signal.SIGKILL)

    def work():
        setattr(owner, step, die)
        tasks.publish(pull_request.pk)

    connections.close_all()
    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    worker.join()
    pushed = checkout.git("ls-remote", "--heads", "origin")
    assert (worker.exitcode, pull_request.branch in pushed) == (-signal.SIGKILL, True)

    pull_request = resume(pull_request)
    assert (pull_request.error, pull_request.number, len(gitea.pull_requests(repository.name))) == ("", 1, 1)
    assert checkout.git("ls-remote", "--heads", "origin") == pushed
    assert set(states(repository).values()) == {"proposed"}


@pytest.mark.forge
def test_a_branch_that_is_deleted_before_its_pull_request_opens_is_pushed_again(
    gitea, hosted, admin, checkout, monkeypatch
):
    repository = hosted(gitea)
    decide(repository, admin)
    real_open = Gitea.open_pull_request

    def delete_first(client, name, proposal):
        checkout.git("push", "origin", "--delete", proposal.branch)
        return real_open(client, name, proposal)

    with monkeypatch.context() as once:
        once.setattr(Gitea, "open_pull_request", delete_first)
        once.setattr("docsreview.forges.gitea._PAUSES_SECONDS", ())
        pull_request = click(repository, admin)
    assert pull_request.is_paused
    assert (resume(pull_request).number, branches(checkout)) == (1, [pull_request.branch, "main"])


@pytest.mark.forge
def test_an_expired_token_is_renewed_on_the_way(gitea, hosted, admin):
    repository = hosted(gitea)
    application = gitea.register_application("http://127.0.0.1/callback")
    forge_setup.set_credentials(repository.forge, *application)
    accounts.connect(repository.forge, Grant.parse(gitea.grant("owner", *application)), admin)
    Account.objects.update(sealed_access_token=seal("expired"), expires_at=timezone.now())
    decide(repository, admin)
    assert click(Repository.objects.get(), admin).number == 1
    assert Account.objects.get().expires_at > timezone.now()
