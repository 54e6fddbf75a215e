"""What a worker and the scheduler do as they start."""

from typing import Any

# The scheduler imports this once its handler of SIGTERM is in place, and that handler crashes in mid-import.
import celery.app.amqp  # noqa: F401
from celery import signals

from docsreview.errors import UserError
from docsreview.hosting import readiness
from docsreview.services import presence


@signals.worker_init.connect
def check_key(**signal: Any) -> None:
    try:
        readiness.check_key_if_possible()
    except UserError as error:
        # Celery would log any ordinary exception, and start all the same.
        raise SystemExit(f"docsreview: {error}") from None


@signals.worker_ready.connect
def announce_worker(sender: Any, **signal: Any) -> None:
    presence.announce("worker", sender.controller.concurrency, sender.app.amqp.queues.consume_from)


@signals.beat_init.connect
def announce_scheduler(**signal: Any) -> None:
    presence.announce("scheduler")
