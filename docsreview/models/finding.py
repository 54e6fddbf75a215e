import posixpath

from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.urls import reverse

from docsreview.engine.findings import BEHAVIOURAL_PLACES
from docsreview.models.decision import Verdict
from docsreview.models.stored_edit import StoredEdit

# The place of a hand-written fix that reaches outside prose.
CODE = "code"


class Origin(models.TextChoices):
    RULE = "rule"
    PERSON = "person"


class Presence(models.TextChoices):
    PRESENT = "present"
    FIXED = "fixed"
    # No longer reported although nobody fixed it: the settings or the branch changed.
    WITHDRAWN = "withdrawn"


class State(models.TextChoices):
    """The tabs of the review page. A withdrawn finding is under none of them."""

    OPEN = "open", "To review"
    ACCEPTED = "accepted", "Accepted"
    PROPOSED = "proposed", "In pull request"
    DECLINED = "declined", "Declined"
    DISMISSED = "dismissed", "Dismissed"
    FIXED = "fixed", "Fixed"


def path_key(path: str) -> bytes:
    """Bytes, which every database sorts alike, and few enough for an index."""
    return path.lower().encode()[:500]


class Finding(models.Model):
    # Which fault it is.
    repository = models.ForeignKey("Repository", models.CASCADE, related_name="findings", db_index=False)
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.RULE)
    fingerprint = models.CharField(max_length=40)
    rule = models.CharField(max_length=100)
    kind = models.CharField(max_length=20)
    # A digest, equal for the findings that are one decision.
    cause = models.CharField(max_length=16)
    # For a fix that a person wrote: who did, and the forge's issue that it answers.
    writer = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+", db_index=False)
    issue_number = models.PositiveIntegerField(null=True)

    # What the newest scan that saw it said.
    path = models.TextField()
    quoted_path = models.TextField()
    line = models.PositiveIntegerField()
    column = models.PositiveIntegerField()
    text = models.TextField()
    fix = models.TextField(null=True)
    confidence = models.CharField(max_length=10)
    place = models.CharField(max_length=20)
    message = models.TextField()
    candidates = models.JSONField(default=list)
    evidence = models.JSONField(default=list)
    source_line = models.TextField()
    lines_before = models.JSONField(default=list)
    lines_after = models.JSONField(default=list)
    # Through `path_key`: orders the places of a cause, and finds those under a folder.
    position = models.BinaryField(default=b"")
    # What a search reads, in lower case. Short, so that an index can hold it.
    search_text = models.TextField(default="")
    # Of all that the scan reported, so that the next one can tell that nothing changed without reading the row.
    report_digest = models.CharField(max_length=32, default="")

    # Whether the fault is still there. Only scans write these.
    presence = models.CharField(max_length=10, choices=Presence.choices, default=Presence.PRESENT)
    # The scan that found it, or found it again after a fix.
    first_scan = models.ForeignKey("Scan", models.SET_NULL, null=True, related_name="+", db_index=False)
    has_regressed = models.BooleanField(default=False)

    # What people made of it. `verdict` repeats the current decision's, for `state` to be computed from.
    decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict.choices, default=Verdict.OPEN)
    pull_request = models.ForeignKey("PullRequest", models.SET_NULL, null=True, related_name="findings", db_index=False)
    # That pull request has ended without it. Means nothing once the finding has left the pull request.
    is_declined = models.BooleanField(default=False)
    # Rises with each decision and each new suggestion, so that a click on an outdated page is noticed.
    revision = models.PositiveIntegerField(default=0)

    state = models.GeneratedField(
        expression=Case(
            When(
                presence=Presence.PRESENT,
                pull_request__isnull=False,
                is_declined=True,
                then=Value(State.DECLINED.value),
            ),
            When(presence=Presence.PRESENT, pull_request__isnull=False, then=Value(State.PROPOSED.value)),
            When(presence=Presence.PRESENT, then=F("verdict")),
            default=F("presence"),
        ),
        output_field=models.CharField(max_length=10),
        db_persist=True,
    )

    class Meta:
        indexes = [
            # The last columns of each spare a filter from reading the rows themselves.
            models.Index(
                fields=["repository", "state", "cause", "position", "confidence", "search_text"],
                name="findings_of_a_cause",
            ),
            models.Index(
                fields=["repository", "state", "position", "confidence", "cause"], name="findings_under_a_path"
            ),
            models.Index(
                fields=["first_scan", "state", "cause", "confidence", "repository"], name="findings_of_a_scan"
            ),
            # Few findings have these, and every entry in an index slows a bulk decision.
            *(
                models.Index(fields=[name], condition=Q(**{f"{name}__isnull": False}), name=f"findings_by_{name}")
                for name in ("writer", "pull_request")
            ),
            models.Index(
                fields=["repository", "issue_number"], condition=Q(issue_number__isnull=False), name="findings_by_issue"
            ),
        ]

    def get_absolute_url(self) -> str:
        return f"{reverse('triage', args=[self.repository_id])}?finding={self.pk}"

    def set_keys(self) -> None:
        """Call after changing its text, fix, path or line."""
        words = (self.message, self.fix or "") if self.is_hand_written else (self.text, self.fix or "")
        self.search_text = "\n".join([*(each.lower()[:160] for each in words), self.path.lower()[-160:]])
        self.position = path_key(self.path) + b"\0" + self.line.to_bytes(4)

    @property
    def is_hand_written(self) -> bool:
        return self.origin == Origin.PERSON

    @property
    def may_change_behaviour(self) -> bool:
        return self.place in BEHAVIOURAL_PLACES or self.place == CODE

    def edits_for(self, replacement: str) -> list[StoredEdit]:
        return [
            StoredEdit(
                path=self.quoted_path,
                line=self.line,
                column=self.column,
                old=self.text,
                new=replacement,
                source_line=self.source_line,
            )
        ]

    @property
    def _accepted_edits(self) -> list[StoredEdit]:
        return list(self.decision.edits) if self.decision else []

    @property
    def replacement(self) -> str | None:
        """What the reviewer accepted, or else what the rule suggests."""
        accepted = self._accepted_edits
        return accepted[0]["new"] if accepted else self.fix

    @property
    def edits(self) -> list[StoredEdit]:
        """The accepted edits. The one at the finding itself goes wherever later scans have followed it."""
        accepted = self._accepted_edits
        if accepted and accepted[0]["old"] == self.text:
            return self.edits_for(accepted[0]["new"]) + accepted[1:]
        return accepted

    @property
    def is_acceptance_outdated(self) -> bool:
        """The repository has changed in a way that may make the accepted fix wrong."""
        accepted = self._accepted_edits
        if not accepted or self.decision is None or self.fix == accepted[0]["new"]:
            return False
        has_moved = posixpath.dirname(accepted[0]["path"]) != posixpath.dirname(self.quoted_path)
        return self.fix != self.decision.suggestion or (has_moved and self.kind == "link")
