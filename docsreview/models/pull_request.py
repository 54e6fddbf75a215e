from django.db import models
from django.urls import reverse

from docsreview.models.job import Job


class PullRequest(Job):
    """A batch of accepted findings, and the job of proposing it at the forge."""

    task_name = "publish"

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="pull_requests")
    # Who clicked: theirs are the token and the commit.
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    base_branch = models.CharField(max_length=255)
    # The branch and the commit are stored before the push, so that a retry recognises its own work.
    branch = models.CharField(max_length=255)
    commit = models.CharField(max_length=64, default="")
    title = models.CharField(max_length=255, default="")
    body = models.TextField(default="")
    # [{"finding": id, "path": ..., "line": ..., "text": ..., "reason": ...}]
    left_out = models.JSONField(default=list)
    number = models.PositiveIntegerField(null=True)
    url = models.TextField(default="")

    def get_absolute_url(self) -> str:
        return reverse("pull-request", args=[self.repository_id, self.pk])
