from typing import ClassVar

from django.db import models


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Work for a worker. The row is the truth; a message only says to look at it."""

    task_name: ClassVar[str]
    noun: ClassVar[str]

    state = models.CharField(max_length=10, choices=JobState.choices, default=JobState.QUEUED)
    # Counts the claims, so that a worker that was given up for dead cannot write over its successor.
    attempt = models.PositiveIntegerField(default=0)
    # The claims since a person last asked for it.
    tries = models.PositiveIntegerField(default=0)
    # When the sweeper sends it again: the end of its lease, or of our patience with its message.
    due_at = models.DateTimeField(null=True, db_index=True)
    # It runs, but only waits for `due_at`: no worker has it.
    is_paused = models.BooleanField(default=False)
    # Since when the forge has not answered it.
    outage_since = models.DateTimeField(null=True)
    stage = models.CharField(max_length=200, default="")
    steps_done = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)
    error = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)
