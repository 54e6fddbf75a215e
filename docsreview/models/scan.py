from django.db import models
from django.urls import reverse

from docsreview.models.job import Job, JobState


class Scan(Job):
    task_name = "scan"
    noun = "scan"

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="scans")
    branch = models.CharField(max_length=255, default="")
    commit = models.CharField(max_length=64, default="")
    # Differs between two scans that were asked different questions: by other settings, or by another release.
    settings_stamp = models.CharField(max_length=64, default="")
    files = models.PositiveIntegerField(default=0)
    found = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    fixed = models.PositiveIntegerField(default=0)
    # How many findings of each kind were left to review when it ended.
    open_by_kind = models.JSONField(default=dict)
    skipped_count = models.PositiveIntegerField(default=0)
    # [{"path": ..., "reason": ...}]
    skipped = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["repository", "state"],
                condition=models.Q(state__in=[JobState.QUEUED, JobState.RUNNING]),
                name="one_scan_runs_and_one_waits",
            )
        ]

    def get_absolute_url(self) -> str:
        return f"{reverse('overview', args=[self.repository_id])}#scans"
