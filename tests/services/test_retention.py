from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone
from social_django.models import Nonce

from docsreview import tasks
from docsreview.celery import app as celery
from docsreview.models import (
    Act,
    AdminLink,
    AuditEntry,
    Invitation,
    ProbedAddress,
    Process,
    Repository,
    Role,
    Scan,
    SignInAttempt,
)
from docsreview.services import admin_links, audit, invitations, retention, throttle
from tests.support.app import decide, rescan, states
from tests.support.findings import unscanned_repository

LONG = timedelta(days=1000)


def test_old_scans_go_but_nothing_that_a_page_or_the_schedule_needs(repository, admin, client, settings):
    first = repository.last_scan
    decide(repository, admin, text="recieve")
    Scan.objects.bulk_create(Scan(repository=repository, state="done", finished_at=timezone.now()) for _ in range(450))
    last = rescan(repository)
    failed = [repository.scans.create(state="failed", finished_at=timezone.now()) for _ in range(2)]
    tasks.prune()
    assert Scan.objects.count() == 454
    Scan.objects.update(finished_at=F("finished_at") - LONG)
    settings.KEEP_SCANS_DAYS = 0
    tasks.prune()
    assert Scan.objects.count() == 454
    settings.KEEP_SCANS_DAYS = 365
    tasks.prune()
    assert list(Scan.objects.order_by("pk")) == [first, last, failed[1]]
    assert states(repository) == {"recieve": "accepted", "seperate": "open"}
    client.force_login(admin)
    assert client.get(f"{repository.get_absolute_url()}overview/").status_code == 200


def test_the_rest_goes_when_its_time_is_up_and_not_before(admin, client, settings):
    now = timezone.now()
    client.force_login(admin)
    admin_links.issue()
    invitations.issue(unscanned_repository(), admin, Role.VIEWER, is_granted=False)
    throttle.attempt("192.0.2.1", "admin")
    Nonce.objects.create(timestamp=now.timestamp())
    ProbedAddress.objects.create(digest="a", probe={}, is_alive=True, checked_at=now)
    Process.objects.create(pid=1, started_at=now, seen_at=now)
    clocks = {
        Session: "expire_date",
        AdminLink: "expires_at",
        Invitation: "expires_at",
        SignInAttempt: "created_at",
        ProbedAddress: "checked_at",
        Process: "seen_at",
        AuditEntry: "created_at",
    }
    tasks.prune()
    assert all(model.objects.exists() for model in (*clocks, Nonce))
    for model, clock in clocks.items():
        model.objects.update(**{clock: F(clock) - LONG})
    Nonce.objects.update(timestamp=(now - LONG).timestamp())
    tasks.prune()
    assert [model for model in (*clocks, Nonce) if model.objects.exists()] == []

    settings.KEEP_AUDIT_DAYS = 0
    audit.record(None, Act.KEY_ROTATED)
    AuditEntry.objects.update(created_at=now - LONG)
    tasks.prune()
    assert AuditEntry.objects.exists()


def test_a_machine_deletes_its_clone_of_a_repository_that_was_removed_elsewhere(app):
    kept, removed = unscanned_repository(), unscanned_repository("gadgets")
    for each in (kept, removed):
        (each.folder / "clone.git").mkdir(parents=True)
    Repository.objects.filter(pk=removed.pk).update(is_removed=True)
    retention.prune_clones()
    assert list(kept.folder.parent.iterdir()) == [kept.folder]


def test_every_scheduled_task_exists(settings):
    assert {"prune"} <= {each["task"] for each in settings.CELERY_BEAT_SCHEDULE.values()} <= set(celery.tasks)
