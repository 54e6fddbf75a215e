"""Sending, claiming and sweeping jobs. A lost message or a killed worker only delays the work."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    InternalError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from docsreview import logs
from docsreview.celery import app
from docsreview.engine.text import printable
from docsreview.errors import TryLaterError, UserError
from docsreview.git.runner import GitError
from docsreview.models import Job, JobState, LinkCheck, PullRequest, Scan
from docsreview.outages import OutageError

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
RESEND_AFTER = LEASE
MAX_TRIES = 5
LONGEST_OUTAGE = timedelta(hours=6)
_LONGEST_PAUSE = timedelta(minutes=5)
ACTIVE = (JobState.QUEUED, JobState.RUNNING)
_KINDS: tuple[type[Job], ...] = (Scan, LinkCheck, PullRequest)
_PROGRESS_INTERVAL_SECONDS = 0.25

J = TypeVar("J", bound=Job)
logger = logging.getLogger(__name__)


class SupersededError(Exception):
    """Another worker has taken the job over, or it has been deleted."""


def _rows(kind: type[J]) -> QuerySet[J]:
    return kind._default_manager.all()


class Claim(Generic[J]):
    """One worker's attempt at a job. Every write checks that it is still the current attempt."""

    def __init__(self, job: J) -> None:
        self.job = job
        self._row = _rows(type(job)).filter(pk=job.pk, attempt=job.attempt, state=JobState.RUNNING)
        self._reported_at = 0.0

    def save(self, **fields: Any) -> None:
        """Renews the lease too. Inside a transaction, it also keeps any successor out until the commit."""
        if not self._row.update(**{"due_at": timezone.now() + LEASE, **fields}):
            raise SupersededError
        for name, value in fields.items():
            setattr(self.job, name, value)

    @contextlib.contextmanager
    def transaction(self, **fields: Any) -> Iterator[None]:
        """With the repository's lock, and only if this is still the current attempt."""
        with transaction.atomic():
            if connection.vendor == "postgresql":
                # A worker whose machine freezes or drops off the network would otherwise keep its locks for hours.
                with connection.cursor() as cursor:
                    limit = f"{LEASE.total_seconds():.0f}s"
                    cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', %s, true)", [limit])
            self.job.repository.lock()  # type: ignore[attr-defined]
            self.save(**fields)
            yield

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if stage != self.job.stage or time.monotonic() - self._reported_at > _PROGRESS_INTERVAL_SECONDS:
            self.save(stage=stage, steps_done=done, steps=total)
            self._reported_at = time.monotonic()

    def finish(self, state: JobState = JobState.DONE, **fields: Any) -> None:
        self.save(state=state, finished_at=timezone.now(), due_at=None, stage="", outage_since=None, **fields)

    def pause(self, cause: str, seconds: float, outage_since: datetime | None = None) -> None:
        """Keeps the lease for that long and does nothing. When it runs out, the sweeper sends the job again."""
        resume_at = timezone.now() + timedelta(seconds=seconds)
        stage = f"{cause}. Resuming at {resume_at:%H:%M} UTC" if seconds >= 60 else cause
        waiting = {"is_paused": True, "outage_since": outage_since, "stage": printable(stage)[:200], "steps": 0}
        self.save(due_at=resume_at, tries=self.job.tries - 1, **waiting)

    def sit_out(self, outage: OutageError) -> None:
        """Each pause is half as long as the outage has been."""
        since = self.job.outage_since or timezone.now()
        lasted = timezone.now() - since
        if lasted > LONGEST_OUTAGE:
            self.finish(JobState.FAILED, error=printable(str(outage)))
        else:
            pause = min(max(lasted / 2, LEASE / 4), _LONGEST_PAUSE)
            self.pause(f"{outage.cause}, and will be asked again", pause.total_seconds(), since)

    @contextlib.contextmanager
    def kept_alive(self) -> Iterator[None]:
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(LEASE.total_seconds() / 5):
                with contextlib.suppress(SupersededError, DatabaseError, InterfaceError):
                    self.save()
                connection.close()

        thread = threading.Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()


def check_queue() -> None:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=2, interval_start=1, interval_step=0)
    except (BrokerError, KeyError, ValueError) as error:
        raise UserError(f"The queue cannot be used ({error}). Check that it runs, and CELERY_BROKER_URL.") from None


def send(job: Job) -> None:
    """Tell a worker about a queued job, once the current transaction has committed."""
    _rows(type(job)).filter(pk=job.pk, state=JobState.QUEUED).update(due_at=timezone.now() + RESEND_AFTER)
    send_task(job.task_name, job.pk)


def send_task(name: str, row_id: int) -> None:
    """Once the current transaction has committed. The row must see to it that a lost message is sent again."""

    def send_message() -> None:
        try:
            app.send_task(name, args=[row_id], retry=False)
        except (BrokerError, OSError) as error:
            logger.warning("The queue cannot be reached (%s); the job will be sent again", error)

    transaction.on_commit(send_message)


def claim(kind: type[J], job_id: int) -> Claim[J] | None:
    now = timezone.now()
    row = _rows(kind).filter(pk=job_id)
    is_free = Q(state=JobState.QUEUED) | Q(state=JobState.RUNNING, due_at__lte=now)
    try:
        with transaction.atomic():
            counts = {"attempt": F("attempt") + 1, "tries": F("tries") + 1}
            if row.filter(is_free).update(state=JobState.RUNNING, due_at=now + LEASE, is_paused=False, **counts):
                return Claim(row.get())
    except IntegrityError:
        # Another scan of the repository is running, and sends this one when it ends.
        pass
    return None


def run(kind: type[J], job_id: int, work: Callable[[Claim[J]], None]) -> None:
    """Do the job unless somebody else has it. `work` ends by calling `finish`."""
    held = claim(kind, job_id)
    if held is None:
        return
    job, started = held.job, time.monotonic()
    repository_id = getattr(job, "repository_id", None)
    with logs.context(job=kind.task_name, job_id=job_id, repository_id=repository_id, attempt=job.attempt):
        logger.info("Job started")
        try:
            _attempt(held, work)
            outcome, cause = ("paused", job.stage) if job.is_paused else (str(job.state), job.error)
        except SupersededError:
            outcome, cause = "superseded", ""
        except (OperationalError, InterfaceError, InternalError) as error:
            # Without the database nothing can be recorded; the lease runs out and the job is sent again.
            outcome, cause = "interrupted", f"The database failed: {error}"
            connection.close()
        facts = {"outcome": outcome, "seconds": round(time.monotonic() - started, 2), "error": cause}
        logger.log(logging.WARNING if cause else logging.INFO, "Job ended", extra=facts)


def _attempt(held: Claim[J], work: Callable[[Claim[J]], None]) -> None:
    try:
        if held.job.tries > MAX_TRIES:
            raise UserError(f"Its worker stopped {MAX_TRIES} times. Check the server's memory and log, then retry.")
        with held.kept_alive():
            work(held)
    except TryLaterError as error:
        held.pause(error.cause, error.seconds)
    except OutageError as error:
        held.sit_out(error)
    except (SupersededError, OperationalError, InterfaceError, InternalError):
        raise
    except Exception as error:
        held.finish(JobState.FAILED, error=printable(_explain(error)))


def _explain(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    logger.error("A job failed", exc_info=error)
    if isinstance(error, GitError | OSError):
        return f"The server could not work on its clone ({str(error)[:300]}). Check its disk, then try again."
    return "docsreview met a fault of its own. Try again; if it happens again, report it with the server's log."


def _overdue(kind: type[Job], now: datetime) -> QuerySet[Job]:
    return _rows(kind).filter(due_at__lte=now, state__in=ACTIVE)


def sweep() -> None:
    """Send again every job whose message or worker seems lost."""
    for kind in _KINDS:
        for job in list(_overdue(kind, timezone.now()).only("pk")):
            send(job)


def expire_leases() -> None:
    """For a start at which no worker can be alive: jobs that were interrupted resume at once."""
    for kind in _KINDS:
        _rows(kind).filter(state__in=ACTIVE).update(due_at=timezone.now(), tries=0)
