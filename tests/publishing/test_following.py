"""What happens after a pull request has opened."""

import hashlib
import hmac
import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import pytest
from django.urls import reverse
from django.utils import timezone

from docsreview import tasks
from docsreview.errors import UserError
from docsreview.git.clones import Clone
from docsreview.models import JobState, PullRequest, Repository, Standing, Verdict
from docsreview.services import acceptance, forge_setup, jobs, proposing, webhooks
from tests.support.app import click, decide, finished, rescan, run_jobs, states
from tests.support.samples import TWO_TYPOS
from tests.support.tools import PATIENCE_SECONDS

README = TWO_TYPOS["README.md"]


def poll(pull_request):
    PullRequest.objects.exclude(poll_at=None).update(poll_at=timezone.now())
    with mock.patch.object(jobs, "send_task") as sent:
        tasks.poll_pull_requests()
    for call in sent.call_args_list:
        getattr(tasks, call.args[0])(call.args[1])
    return finished(pull_request)


def join(pull_request, user):
    repository = Repository.objects.get()
    revisions = {each.pk: each.revision for each in proposing.batch(repository)}
    proposing.open_as_seen(repository, user, revisions, proposing.Wishes(False, False, joins=pull_request.pk))
    return finished(pull_request)


def branch_log(checkout, pull_request):
    checkout.git("fetch", "origin", pull_request.branch)
    return checkout.git("log", "--format=%s", "main..FETCH_HEAD").splitlines()


def push_to_branch(checkout, pull_request, files):
    checkout.git("fetch", "origin", pull_request.branch)
    checkout.git("switch", "--detach", "FETCH_HEAD")
    checkout.commit(files, "A maintainer's commit").git("push", "origin", f"HEAD:{pull_request.branch}")
    checkout.git("switch", "main")


def test_more_fixes_join_and_a_conflict_rebuilds_and_a_merge_fixes(site, hosted, admin, checkout):
    repository = hosted(site)
    decide(repository, admin, text="recieve")
    pull_request = click(repository, admin)
    body = site.pull_requests(repository.name)[0]["body"]
    site.edit_pull_request(repository.name, 1, body=f"{body}\r\n\r\n- [x] I have read the guide")

    decide(repository, admin, text="seperate")
    pull_request = join(pull_request, admin)
    (opened,) = site.pull_requests(repository.name)
    assert branch_log(checkout, pull_request) == [opened["title"]] == ["Fix typos in the documentation"]
    assert "`seperate` → `separate`" in opened["body"]
    assert opened["body"].endswith("- [x] I have read the guide")

    # A change elsewhere in the file is no conflict.
    checkout.commit({"README.md": README.replace("Widgets", "Gadgets")}).git("push", "origin", "main")
    assert poll(pull_request).commit == pull_request.commit
    checkout.commit({"README.md": README.replace("a seperate box", "a bag")}).git("push", "origin", "main")
    rebuilt = poll(pull_request)
    assert (rebuilt.error, len(branch_log(checkout, rebuilt))) == ("", 1)
    assert checkout.git("rev-parse", "FETCH_HEAD^") == checkout.git("rev-parse", "main")
    assert "seperate" not in site.pull_requests(repository.name)[0]["body"]

    site.merge(repository.name, 1)
    assert poll(pull_request).standing == Standing.MERGED
    assert set(states(repository).values()) == {"fixed"}


@pytest.mark.forge
def test_a_commit_that_somebody_else_pushed_is_never_overwritten(gitea, hosted, admin, checkout):
    repository = hosted(gitea)
    decide(repository, admin, text="recieve")
    pull_request = click(repository, admin)
    push_to_branch(checkout, pull_request, {"NOTES.md": "Notes.\n"})
    decide(repository, admin, text="seperate")
    pull_request = join(pull_request, admin)
    log = branch_log(checkout, pull_request)
    assert (pull_request.error, len(log), log[1]) == ("", 3, "A maintainer's commit")
    assert "separate box" in checkout.git("show", "FETCH_HEAD:README.md")

    checkout.commit({"README.md": README.replace("a seperate box", "a bag")}).git("push", "origin", "main")
    assert poll(pull_request).conflicts_with
    assert branch_log(checkout, pull_request) == log


@pytest.mark.forge
def test_a_commit_that_arrives_during_an_update_is_kept_too(gitea, hosted, admin, checkout, monkeypatch):
    repository = hosted(gitea)
    decide(repository, admin, text="recieve")
    pull_request = click(repository, admin)
    real_push = Clone.push

    def push_second(*arguments, **options):
        monkeypatch.setattr(Clone, "push", real_push)
        push_to_branch(checkout, pull_request, {"NOTES.md": "Notes.\n"})
        real_push(*arguments, **options)

    monkeypatch.setattr(Clone, "push", push_second)
    decide(repository, admin, text="seperate")
    assert join(pull_request, admin).is_active
    PullRequest.objects.update(due_at=timezone.now())
    tasks.publish(pull_request.pk)
    assert branch_log(checkout, pull_request)[1] == "A maintainer's commit"


@pytest.mark.forge
def test_a_closed_pull_request_is_declined_until_it_lands_by_another_route(gitea, hosted, admin, checkout):
    repository = hosted(gitea)
    decide(repository, admin)
    pull_request = click(repository, admin)
    for state, expected in (("closed", "declined"), ("open", "proposed"), ("closed", "declined")):
        gitea.edit_pull_request(repository.name, 1, state=state)
        poll(pull_request)
        assert set(states(repository).values()) == {expected}
    assert acceptance.of(repository.pull_requests) == (1, 0, 0, 1)
    with pytest.raises(UserError, match="No fix is accepted"):
        proposing.open_in_one_click(repository, admin)

    checkout.commit({"README.md": README.replace("recieve", "receive")}).git("push", "origin", "main")
    rescan(repository)
    assert states(repository) == {"recieve": "fixed", "seperate": "declined"}
    assert (finished(pull_request).standing, acceptance.of(repository.pull_requests).percent) == (Standing.LANDED, 100)

    decide(repository, admin, Verdict.OPEN, text="seperate")
    decide(repository, admin, text="seperate")
    assert (click(repository, admin).number, states(repository)["seperate"]) == (2, "proposed")


def test_a_fix_that_was_taken_out_before_the_merge_is_declined(github, hosted, admin, checkout):
    repository = hosted(github)
    decide(repository, admin)
    pull_request = click(repository, admin)
    push_to_branch(checkout, pull_request, {"README.md": README.replace("recieve", "receive")})
    github.merge(repository.name, 1)
    poll(pull_request)
    assert states(repository) == {"recieve": "fixed", "seperate": "declined"}


@pytest.fixture
def deliveries():
    """An address for a forge to deliver to, and what arrives there."""
    arrived = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            arrived.put((self.rfile.read(int(self.headers["Content-Length"])), self.headers))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", arrived
        server.shutdown()


def test_real_deliveries_start_one_scan_and_tell_of_a_close(site, hosted, admin, checkout, client, deliveries):
    repository, (address, arrived) = hosted(site), deliveries
    decide(repository, admin)
    pull_request = click(repository, admin)
    webhooks.set_up(repository, admin, address)

    def relay(is_wanted):
        while not is_wanted(json.loads((delivery := arrived.get(timeout=PATIENCE_SECONDS))[0])):
            pass
        body, headers = delivery
        ours = {name: value for name, value in headers.items() if name.lower().startswith("x-")}
        return lambda: client.post(reverse("webhook", args=[repository.pk]), body, "application/json", headers=ours)

    for number in range(2):
        checkout.commit({f"{number}.md": "Text.\n"}).git("push", "origin", "main")
        if site.kind == "github":
            site.deliver(repository.name, "push", {"ref": "refs/heads/main"})
        post = relay(lambda payload: payload.get("ref") == "refs/heads/main")
        assert post().status_code == 202
    assert repository.scans.filter(state=JobState.QUEUED).count() == 1
    run_jobs()
    assert "delivered before" in post().text
    assert not repository.scans.filter(state=JobState.QUEUED).exists()

    tasks.follow_pull_requests(repository.pk)
    site.edit_pull_request(repository.name, 1, state="closed")
    relay(lambda payload: "pull_request" in payload)()
    tasks.follow_pull_requests(repository.pk)
    assert finished(pull_request).standing == Standing.DECLINED


def test_a_delivery_counts_only_with_the_right_signature_and_branch(client, app):
    forge = forge_setup.add_forge("github", "https://git.example.com", "", "")
    repository = Repository.objects.create(name="name", key="key", branch="stable", forge=forge)

    def post(body, secret, repository_id=repository.pk):
        signature = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        headers = {"X-GitHub-Event": "push", "X-Hub-Signature-256": signature}
        return client.post(
            reverse("webhook", args=[repository_id]), body, "application/json", headers=headers
        ).status_code

    push = b'{"ref": "refs/heads/stable"}'
    assert post(push, "") == 403, "Before there is a secret, none is right"
    secret = webhooks.secret_of(repository)
    assert (post(push, "wrong"), post(push, secret, repository.pk + 1)) == (403, 403)
    assert (post(b"[]", secret), post(b'{"ref": "refs/heads/main", "repository": 1}', secret)) == (400, 202)
    assert not repository.scans.exists()
    assert post(b"payload=%7B%22ref%22%3A%22refs%2Fheads%2Fstable%22%7D", secret) == 202
    assert repository.scans.count() == 1
