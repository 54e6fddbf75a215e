import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from docsreview.celery import app as celery
from docsreview.models import Act, AuditEntry, JobState, LinkCheck, Process, Scan
from docsreview.services import presence, scanning
from tests.support.app import click, decide, finished, run_jobs
from tests.support.findings import unscanned_repository
from tests.support.github_replies import Reply
from tests.support.tools import free_port


@pytest.fixture
def page(client, admin):
    client.force_login(admin)
    return lambda: client.get("/status/")


def scans(reply):
    return next(each for each in reply.context["queues"] if each.name == "scans")


def add_process(role, pid, **fields):
    now = timezone.now()
    Process.objects.create(role=role, pid=pid, host="a", started_at=now, seen_at=now, **{"version": "1", **fields})


def test_it_counts_the_jobs_and_the_brokers_messages(page, django_capture_on_commit_callbacks):
    before = scans(page()).messages
    with django_capture_on_commit_callbacks(execute=True):
        for name in "abcd":
            scanning.request_scan(unscanned_repository(name))
    for name, is_paused in (("a", False), ("b", True)):
        Scan.objects.filter(repository__name=name, state="queued").update(state="running", is_paused=is_paused)
    queue = scans(page())
    assert (queue.messages - before, queue.waiting, queue.running, queue.paused) == (4, 2, 1, 1)


def test_it_opens_when_the_broker_is_down(page, monkeypatch):
    down = celery.connection_for_read(f"redis://127.0.0.1:{free_port()}", transport="redis")
    monkeypatch.setattr(celery, "connection_for_read", lambda **options: down.clone(**options))
    assert "The broker does not answer" in page().text


def test_it_says_what_is_missing_when_processes_fall_silent(page):
    add_process("worker", 1, queues=["scans", "upkeep"], threads=3)
    add_process("worker", 2, queues=["links", "publishing", "scans"], threads=1, version="2")
    add_process("scheduler", 3)
    reply = page()
    assert (scans(reply).threads, "banner error" in reply.text) == (4, False)
    assert "Different releases are running: 1, 2" in reply.text
    Process.objects.exclude(pid=1).update(seen_at=F("seen_at") - presence.SILENT_AFTER)
    text = page().text
    assert "No worker serves links, publishing" in text
    assert "No scheduler runs" in text
    assert text.count("Last heard") == 2


def test_a_failed_scan_is_listed_until_it_is_retried(page, client, repository, checkout):
    checkout.folder.rename(away := checkout.folder.with_name("away"))
    scan = scanning.request_scan(repository)
    run_jobs()
    assert "There is no folder" in page().text
    away.rename(checkout.folder)
    retry = reverse("retry-job", args=["scan", scan.pk])
    assert "is queued again" in client.post(retry, follow=True).text
    assert "retried or removed meanwhile" in client.post(retry).text
    run_jobs()
    assert (repository.scans.latest("pk").state, list(page().context["page"])) == (JobState.DONE, [])


def test_all_failed_scans_are_retried_at_once(page, client):
    for name in "ab":
        unscanned_repository(name).scans.create(state=JobState.FAILED, error="<b>No</b>")
    assert "&lt;b&gt;No" in page().text
    assert "Queued 2 scans" in client.post(reverse("retry-scans"), follow=True).text
    assert Scan.objects.filter(state=JobState.QUEUED).count() == 2


def test_a_failed_link_check_and_a_failed_pull_request_are_retried(page, client, github, hosted, admin):
    repository = hosted(github)
    decide(repository, admin)
    github.mishaps["POST /api/v3/repos/.*/pulls"] = Reply(403, {"message": "Not today"})
    pull_request = click(repository, admin)
    check = LinkCheck.objects.create(repository=repository, state=JobState.FAILED, error="No")
    assert set(page().context["page"]) == {check, pull_request}
    for job in (check, pull_request):
        client.post(reverse("retry-job", args=[job.task_name, job.pk]))
    assert (finished(pull_request).number, LinkCheck.objects.get().state) == (1, JobState.DONE)
    assert AuditEntry.objects.filter(act__in=[Act.JOB_RETRIED, Act.PULL_REQUEST_RETRIED], user=admin).count() == 2
