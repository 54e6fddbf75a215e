"""The Celery application, where `celery -A docsreview` looks for it."""

import os
from typing import Any

from celery import Celery, signals

from docsreview import priority


def _options() -> dict[str, Any]:
    from django.conf import settings

    timeouts = {"socket_timeout": 2, "socket_connect_timeout": 2, "socket_keepalive": True}
    # The sweeper sends lost jobs again. kombu's own way to do so kills a busy worker when Redis goes away.
    transport = timeouts | {"ack_emulation": False}
    return {
        # Otherwise a busy worker takes messages in advance, which an idle one could have started on.
        "task_acks_late": True,
        # A worker waits for its broker for ever, but a page that sends a message must not.
        "broker_connection_max_retries": None,
        "broker_connection_timeout": 1,
        "broker_transport_options": transport | getattr(settings, "CELERY_BROKER_TRANSPORT_OPTIONS", {}),
    }


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docsreview.settings")
app = Celery("docsreview")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.add_defaults(_options)


@signals.celeryd_after_setup.connect
def _lower_the_priority_of_scans(**signal: Any) -> None:
    if list(app.amqp.queues.consume_from) == ["scans"]:
        priority.give_way(priority.scan_niceness())
