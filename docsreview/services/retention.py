"""Deleting what is no longer needed. Findings, decisions and pull requests stay for as long as their repository."""

import logging
import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from social_django.models import Nonce

from docsreview.models import (
    AdminLink,
    AuditEntry,
    Finding,
    Invitation,
    ProbedAddress,
    Process,
    Repository,
    Scan,
    SignInAttempt,
)
from docsreview.services import jobs, throttle

# An address that some repository still links to is probed again long before this.
_PROBES_LAST = timedelta(days=90)
_SILENT_PROCESSES_LAST = _UNFINISHED_SIGN_INS_LAST = timedelta(days=1)
# Few enough that nobody waits for SQLite's one write lock.
_BATCH_SIZE = 200

logger = logging.getLogger(__name__)


def _outdated() -> Iterator[tuple[str, QuerySet[Any]]]:
    now = timezone.now()
    yield "sessions", Session.objects.filter(expire_date__lt=now)
    yield "oauth_states", Nonce.objects.filter(timestamp__lt=(now - _UNFINISHED_SIGN_INS_LAST).timestamp())
    yield "admin_links", AdminLink.objects.filter(expires_at__lt=now)
    yield "invitations", Invitation.objects.filter(expires_at__lt=now)
    yield "sign_in_attempts", SignInAttempt.objects.filter(created_at__lt=now - throttle.WINDOW)
    yield "processes", Process.objects.filter(seen_at__lt=now - _SILENT_PROCESSES_LAST)
    yield "probes", ProbedAddress.objects.filter(checked_at__lt=now - _PROBES_LAST)
    if settings.KEEP_AUDIT_DAYS:
        yield "audit_entries", AuditEntry.objects.filter(created_at__lt=now - timedelta(settings.KEEP_AUDIT_DAYS))
    if settings.KEEP_SCANS_DAYS:
        ended = Scan.objects.filter(finished_at__lt=now - timedelta(settings.KEEP_SCANS_DAYS))
        unneeded = ended.exclude(state__in=jobs.ACTIVE).filter(
            # The schedule counts from a repository's newest scan.
            Exists(Scan.objects.filter(repository=OuterRef("repository"), pk__gt=OuterRef("pk"))),
            ~Exists(Repository.with_removed.filter(last_scan=OuterRef("pk"))),
            ~Exists(Finding.objects.filter(first_scan=OuterRef("pk"))),
        )
        yield "scans", unneeded.only("pk")


def prune() -> None:
    counts: dict[str, int] = {}
    for name, rows in _outdated():
        while batch := list(rows.values_list("pk", flat=True)[:_BATCH_SIZE]):
            rows.filter(pk__in=batch).delete()
            counts[name] = counts.get(name, 0) + len(batch)
    if counts:
        logger.info("Pruned", extra=counts)


def prune_clones() -> None:
    """Of repositories that were removed. Each machine must do this for its own disk."""
    # The folders are listed first, so that one whose repository is added meanwhile is not among them.
    folders = [each for each in settings.DATA_FOLDER.glob("repositories/*") if each.name.isdecimal()]
    known = set(Repository.objects.values_list("pk", flat=True)) if folders else set()
    for folder in folders:
        if int(folder.name) not in known:
            shutil.rmtree(folder, ignore_errors=True)
