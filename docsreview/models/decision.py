from django.db import models
from django.db.models import Q


class Verdict(models.TextChoices):
    OPEN = "open", "Reopened"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"


class Decision(models.Model):
    """What somebody decided about a finding. Rows are history: a change of mind adds one."""

    finding = models.ForeignKey("Finding", models.CASCADE, related_name="decisions")
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+", db_index=False)
    verdict = models.CharField(max_length=10, choices=Verdict.choices)
    # The StoredEdits that the reviewer accepted, and what the rule suggested at the time.
    edits = models.JSONField(default=list)
    suggestion = models.TextField(null=True)
    reason = models.TextField(default="")
    # The rule that dismissed it. When a scan applied that rule, there is no user.
    dismissal_rule = models.ForeignKey(
        "DismissalRule", models.SET_NULL, null=True, related_name="decisions", db_index=False
    )
    # Shared by the decisions of one action, which are undone together.
    batch = models.UUIDField()
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["user", "-id"], name="newest_decisions_of_a_person"),
            *(
                models.Index(fields=[name], condition=Q(**{f"{name}__isnull": False}), name=f"decisions_by_{name}")
                for name in ("previous", "dismissal_rule")
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["batch", "finding"], name="one_decision_of_a_finding_in_a_batch")
        ]
