from django.db import models
from django.urls import reverse

from docsreview.models.job import Job


class LinkCheck(Job):
    """A repository's external links as its last scan saw them, and the job of probing them."""

    task_name = "probe_links"
    noun = "link check"

    repository = models.OneToOneField("Repository", models.CASCADE, related_name="link_check")
    # The engine's WebLinks, each as a list.
    links = models.JSONField(default=list)
    # For each address that the last run could learn nothing of, why: the network was down, or time ran out.
    unreached = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("links", args=[self.repository_id])


class ProbedAddress(models.Model):
    """What is known of one address. All repositories share it, so that it is asked once."""

    digest = models.CharField(max_length=64, primary_key=True)
    url = models.TextField()
    # The fields of the prober's Probe.
    probe = models.JSONField()
    is_alive = models.BooleanField()
    checked_at = models.DateTimeField(db_index=True)
