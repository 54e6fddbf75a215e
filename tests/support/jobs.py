"""Jobs that wait, in tests that have no sweeper."""

from django.utils import timezone

from docsreview import tasks


def resume(job):
    """Let its wait or its lease run out, and take it up as the sweeper has a worker do."""
    row = type(job).objects.filter(pk=job.pk)
    row.update(due_at=timezone.now())
    getattr(tasks, job.task_name)(job.pk)
    return row.get()
