from django.db import models
from django.urls import reverse

from docsreview.models.job import Job


class Standing(models.TextChoices):
    """What has become of a pull request that opened."""

    OPEN = "open"
    MERGED = "merged"
    # Closed, but scans show that its fixes reached the branch by another route.
    LANDED = "landed"
    DECLINED = "declined"


class PullRequest(Job):
    """A batch of accepted findings, and the job of proposing it at the forge. The job runs again for each update."""

    task_name = "publish"
    noun = "pull request"

    # What was asked for.
    repository = models.ForeignKey("Repository", models.CASCADE, related_name="pull_requests")
    # Who clicked: theirs are the token and the commit.
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    base_branch = models.CharField(max_length=255)
    is_draft = models.BooleanField(default=False)
    is_signed_off = models.BooleanField(default=False)
    # Until the first push, empty unless the reviewer wrote them.
    title = models.CharField(max_length=255, default="")
    body = models.TextField(default="")
    has_own_title = models.BooleanField(default=False)
    # The part of the body that lists the fixes, which is replaced when they change.
    fix_list = models.TextField(default="")

    # Where it is pushed. Each is stored before its push, so that a retry recognises its own work.
    branch = models.CharField(max_length=255)
    fork = models.CharField(max_length=500, default="")
    forked_at = models.DateTimeField(null=True)
    # What these fields will be once the push under way has arrived.
    staged = models.JSONField(default=dict)
    commit = models.CharField(max_length=64, default="")
    # The ids of the findings that the branch fixes.
    included = models.JSONField(default=list)
    # [{"finding": id, "path": ..., "line": ..., "text": ..., "reason": ...}]
    left_out = models.JSONField(default=list)
    # Somebody else has pushed to the branch, so it is only ever added to.
    is_shared = models.BooleanField(default=False)

    # What the forge says.
    number = models.PositiveIntegerField(null=True)
    url = models.TextField(default="")
    # The title and the list of fixes as the forge last had them from us.
    shown = models.JSONField(default=dict)
    standing = models.CharField(max_length=10, choices=Standing.choices, default="")
    closed_at = models.DateTimeField(null=True)
    # The id of the first scan that starts after it closed, and so can tell which of its fixes arrived.
    settling_scan = models.BigIntegerField(null=True)
    # The commit of the base branch that it was last seen to conflict with.
    conflicts_with = models.CharField(max_length=64, default="")
    poll_at = models.DateTimeField(null=True, db_index=True)

    def get_absolute_url(self) -> str:
        return reverse("pull-request", args=[self.repository_id, self.pk])

    @property
    def is_open(self) -> bool:
        return self.standing == Standing.OPEN
