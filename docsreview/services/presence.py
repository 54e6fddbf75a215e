"""Each process says in the database that it is alive, which works on any broker, and when the broker is down."""

import contextlib
import logging
import os
import socket
import threading
import time
from collections.abc import Collection
from datetime import timedelta
from importlib.metadata import version

from django.db import Error, connection
from django.utils import timezone

from docsreview.models import Process
from docsreview.services import retention

_INTERVAL_SECONDS = 15
SILENT_AFTER = timedelta(seconds=4 * _INTERVAL_SECONDS)

logger = logging.getLogger(__name__)


def announce(role: str, threads: int = 0, queues: Collection[str] = ()) -> None:
    """From now until the process ends."""
    facts = {"role": role, "threads": threads, "queues": sorted(queues), "version": version("docsreview")}
    started_at = timezone.now()
    logger.info("Started", extra={**facts, "queues": ",".join(sorted(queues))})

    def beat() -> None:
        while True:
            with contextlib.suppress(Error):
                fields = {**facts, "started_at": started_at, "seen_at": timezone.now()}
                Process.objects.update_or_create(fields, host=socket.gethostname(), pid=os.getpid())
                # No task could do this: a message reaches one worker, and no web server.
                retention.prune_clones()
            connection.close()
            time.sleep(_INTERVAL_SECONDS)

    threading.Thread(target=beat, daemon=True).start()


def withdraw(pids: Collection[int]) -> None:
    """These processes of this machine have ended, and nobody need miss them."""
    with contextlib.suppress(Error):
        Process.objects.filter(host=socket.gethostname(), pid__in=pids).delete()
    connection.close()
