"""Deleting the rows of a repository that was removed, a batch at a time."""

import time

from django.db import transaction

from docsreview.models import Decision, Finding, Repository
from docsreview.services import batches, jobs

# Less than the time between two sweeps, each of which sends for more.
_SECONDS_AT_A_TIME = 9


def resume() -> None:
    for repository_id in Repository.with_removed.filter(is_removed=True).values_list("pk", flat=True)[:1]:
        jobs.send_task("purge", repository_id)


def purge(repository_id: int) -> None:
    row = Repository.with_removed.filter(pk=repository_id, is_removed=True)
    turns, stop_at = batches.Turns(), time.monotonic() + _SECONDS_AT_A_TIME
    while time.monotonic() < stop_at:
        with turns.take(), transaction.atomic():
            if not row.select_for_update(no_key=True).values_list("pk").first():
                return
            ids = Finding.objects.filter(repository=repository_id).values_list("pk", flat=True)[: batches.BATCH_SIZE]
            if not ids:
                row.delete()
                return
            # Django would load every row first, to follow references that lead only to these same rows.
            for model, column in ((Decision, "finding_id"), (Finding, "id")):
                marks = ", ".join(["%s"] * len(ids))
                batches.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} IN ({marks})", list(ids))
