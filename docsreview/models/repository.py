from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from docsreview.models.membership import Role


def _usual_labels() -> list[str]:
    return ["documentation", "docs", "Kind/Documentation"]


class _NotRemoved(models.Manager["Repository"]):
    def get_queryset(self) -> models.QuerySet["Repository"]:
        return super().get_queryset().filter(is_removed=False)


class Repository(models.Model):
    name = models.CharField(max_length=500)
    # What git fetches: an address, or a local path as a file: URI.
    source = models.TextField()
    # Equal for every spelling of one source.
    key = models.CharField(max_length=2000, unique=True)
    web_url = models.TextField(default="")
    # Only whoever runs the server may name a source on this machine or its private network.
    from_command_line = models.BooleanField(default=False)
    is_private = models.BooleanField(default=True)

    forge = models.ForeignKey("Forge", models.PROTECT, null=True, related_name="repositories")
    remote_id = models.CharField(max_length=100, default="")
    # Whose token scans use.
    credential = models.ForeignKey("Account", models.SET_NULL, null=True, related_name="+")

    # Empty for the default branch.
    branch = models.CharField(max_length=255, default="")
    # Lists of strings under the keys of .docsreview.toml.
    check_settings = models.JSONField(default=dict)
    # None until an admin chooses: then only a public repository's external links are probed.
    probes_links = models.BooleanField(null=True)

    # How pull requests are made. Where an option is None, the repository's habit decides.
    title_prefix = models.CharField(max_length=40, null=True)
    wants_sign_off = models.BooleanField(null=True)
    opens_drafts = models.BooleanField(default=False)
    splits_by_kind = models.BooleanField(default=False)
    # A public repository may always be forked.
    may_fork_private = models.BooleanField(default=False)
    # What the last scan saw: that contributors certify the Developer Certificate of Origin.
    uses_dco = models.BooleanField(default=False)
    sealed_webhook_secret = models.TextField(default="")
    webhook_heard_at = models.DateTimeField(null=True)

    # How long after one scan the next starts by itself; 0 for never.
    scan_every_hours = models.PositiveSmallIntegerField(default=24)
    # The forge's open issues with any of these labels are the to-do list.
    issue_labels = models.JSONField(default=_usual_labels)
    # The newest scan that ran to its end.
    last_scan = models.ForeignKey("Scan", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # Nobody sees it any more, and a worker is deleting its rows.
    is_removed = models.BooleanField(default=False)

    objects = _NotRemoved()
    with_removed = models.Manager["Repository"]()

    # The role of whoever is looking, which `visible_repositories` sets.
    role: int = 0

    class Meta:
        constraints = [models.UniqueConstraint(fields=["forge", "remote_id"], name="one_row_for_a_forge_repository")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("triage", args=[self.pk])

    @property
    def may_review(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def may_manage(self) -> bool:
        return self.role >= Role.ADMIN

    @property
    def signs_off(self) -> bool:
        return self.uses_dco if self.wants_sign_off is None else self.wants_sign_off

    @property
    def is_local(self) -> bool:
        return self.source.startswith("file:")

    @property
    def folder(self) -> Path:
        """Holds its clone and the engine's cache, both of which can be rebuilt."""
        return Path(settings.DATA_FOLDER, "repositories", str(self.pk))

    def lock(self) -> None:
        """Until the transaction ends, nobody else changes this repository's findings or jobs."""
        Repository.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk").first()
