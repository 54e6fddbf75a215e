"""The application inside the test's own process, with the test in the worker's place."""

import pytest
from django.core.cache import cache

from docsreview import tasks
from docsreview.forges.values import Grant
from docsreview.models import JobState, LinkCheck, PullRequest, Scan, User, Verdict
from docsreview.services import accounts, forge_setup, proposing, repositories, scanning, triage
from tests.checkouts import Checkout
from tests.support.samples import TWO_TYPOS


def run_jobs():
    """Do every job that waits, as a worker would."""
    for kind, task in ((Scan, tasks.scan), (LinkCheck, tasks.probe_links), (PullRequest, tasks.publish)):
        for job in kind.objects.filter(state=JobState.QUEUED).order_by("id"):
            task(job.pk)


def click(repository, user):
    """The tray's button, and the worker's answer to it."""
    (pull_request,) = proposing.open_in_one_click(repository, user)
    return finished(pull_request)


def finished(pull_request):
    run_jobs()
    return PullRequest.objects.get(pk=pull_request.pk)


def rescan(repository):
    scan = scanning.request_scan(repository)
    run_jobs()
    repository.refresh_from_db()
    scan.refresh_from_db()
    return scan


def decide(repository, user, verdict=Verdict.ACCEPTED, replacement=None, **which):
    revisions = dict(repository.findings.filter(**which).values_list("pk", "revision"))
    return triage.decide(repository, user, revisions, verdict, replacement)


def states(repository):
    return dict(repository.findings.values_list("text", "state"))


def connect(site, login, user=None):
    """The account that signing in at a test forge would leave."""
    forge = forge_setup.add_forge(site.kind, site.url, "client-id", "client-secret")
    return accounts.connect(forge, Grant(site.token(login), "", None), user)


@pytest.fixture
def app(db, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path / "data"
    cache.clear()


@pytest.fixture
def admin(app):
    return User.objects.create_superuser("admin")


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path / "widgets")
    checkout.git("remote", "remove", "origin")
    return checkout


@pytest.fixture
def scanned(app, checkout):
    """Commits the files, and returns their repository after its first scan."""

    def scan(files):
        checkout.commit(files)
        (repository,) = repositories.add_from_command_line([str(checkout.folder)])
        assert rescan(repository).error == ""
        return repository

    return scan


@pytest.fixture
def repository(scanned):
    return scanned(TWO_TYPOS)


@pytest.fixture(params=[pytest.param("gitea", marks=pytest.mark.forge), "github"])
def site(request):
    """Each forge in turn. Both know `owner` and `guest`, and have the same methods."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def hosted(admin, checkout):
    """Puts the files in a private repository of `owner` at a forge, adds it as the admin, and scans it."""

    def host(site, files=TWO_TYPOS, *, private=True):
        checkout.commit(files)
        name = site.create_repository(checkout, private=private)
        repository = repositories.add_from_forge(connect(site, "owner", admin), name)
        assert rescan(repository).error == ""
        return repository

    return host
