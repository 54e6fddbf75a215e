"""How the site's machinery stands: its queues, its processes, and the jobs that failed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import KombuError

from docsreview.celery import app
from docsreview.models import Act, Job, JobState, LinkCheck, Process, PullRequest, Scan, User
from docsreview.services import audit, jobs, presence, probing, proposing, scanning

AnyJob = Scan | LinkCheck | PullRequest
KINDS: dict[str, type[AnyJob]] = {kind.task_name: kind for kind in (Scan, PullRequest, LinkCheck)}
_BROKER_TIMEOUT_SECONDS = 3
_SHOWN_FIELDS = ("repository__name", "state", "stage", "steps", "steps_done", "error", "created_at", "finished_at")


class Queue(NamedTuple):
    name: str
    messages: int | None
    """None when the broker does not answer. A job that waits long is sent again, so it may have several."""
    threads: int
    """Of the live workers that serve it."""
    waiting: int | None = None
    """None for a queue whose tasks have no rows."""
    running: int | None = None
    paused: int | None = None
    oldest: datetime | None = None


def _jobs(kind: type[AnyJob]) -> QuerySet[Any]:
    return kind._default_manager.filter(repository__is_removed=False)


def processes() -> list[tuple[Process, bool]]:
    """Each with whether it is alive."""
    silence = timezone.now() - presence.SILENT_AFTER
    return [(each, each.seen_at > silence) for each in Process.objects.order_by("role", "host", "pid")]


def _depths() -> dict[str, int]:
    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _BROKER_TIMEOUT_SECONDS)
    with app.connection_for_read(transport_options={**timeouts, "max_retries": 0}) as broker:
        failures: Any = (KombuError, OSError, *broker.connection_errors, *broker.channel_errors)
        try:
            channel: Any = broker.default_channel
            return {name: channel.queue_declare(name).message_count for name in settings.CELERY_TASK_QUEUES}
        except failures:
            return {}


def queues(live: list[Process]) -> Iterator[Queue]:
    depths, is_waiting = _depths(), Q(state=JobState.QUEUED)
    kinds = {settings.CELERY_TASK_ROUTES[task]["queue"]: kind for task, kind in KINDS.items()}
    for name in settings.CELERY_TASK_QUEUES:
        counts = {}
        if kind := kinds.get(name):
            counts = (
                _jobs(kind)
                .filter(state__in=jobs.ACTIVE)
                .aggregate(
                    waiting=Count("pk", filter=is_waiting),
                    running=Count("pk", filter=~is_waiting & Q(is_paused=False)),
                    paused=Count("pk", filter=~is_waiting & Q(is_paused=True)),
                    # Only a scan's row is new each time that it is asked for.
                    **({"oldest": Min("created_at", filter=is_waiting)} if kind is Scan else {}),
                )
            )
        yield Queue(name, depths.get(name), sum(each.threads for each in live if name in each.queues), **counts)


def failed(kind: type[AnyJob]) -> QuerySet[Any]:
    """Those that still matter: a scan no longer does once another has been asked for."""
    found = _jobs(kind).filter(state=JobState.FAILED)
    if kind is Scan:
        return found.filter(~Exists(Scan.objects.filter(repository=OuterRef("repository"), pk__gt=OuterRef("pk"))))
    return found


def _listed(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.select_related("repository").only(*_SHOWN_FIELDS, "is_paused")


def failures() -> list[Job]:
    found = [job for kind in KINDS.values() for job in _listed(failed(kind))]
    return sorted(found, key=lambda job: job.finished_at or job.created_at, reverse=True)


def under_way() -> list[Job]:
    return [
        job for kind in KINDS.values() for job in _listed(_jobs(kind).filter(state=JobState.RUNNING).order_by("id"))
    ]


def retry(job: AnyJob, user: User) -> None:
    if isinstance(job, PullRequest):
        proposing.retry(job, user)
        if job.state == JobState.FAILED:
            audit.record_pull_request(user, Act.PULL_REQUEST_RETRIED, job)
        return
    if isinstance(job, Scan):
        scanning.request_scan(job.repository)
    else:
        probing.queue(job)
    audit.record(user, Act.JOB_RETRIED, job.repository, job.noun)
