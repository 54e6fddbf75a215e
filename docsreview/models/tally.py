"""Counts of findings, so that no page has to count them. The database keeps them: see `tally_triggers`."""

from django.db import models
from django.db.models import Case, F, Q, Value, When

# More than any cause has places.
TIER = 10**8


class Tally(models.Model):
    """How many findings of one rule, confidence and verdict are in one state."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="tallies", db_index=False)
    state = models.CharField(max_length=10)
    kind = models.CharField(max_length=20)
    rule = models.CharField(max_length=100)
    confidence = models.CharField(max_length=10)
    verdict = models.CharField(max_length=10, default="")
    places = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["repository", "state", "kind", "rule", "confidence", "verdict"], name="one_tally"
            )
        ]
        indexes = [models.Index(fields=["places"], condition=Q(places__lte=0), name="emptied_tallies")]


class Fault(models.Model):
    """The findings of one cause that are in one state: a row of the review page, and one decision."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="faults", db_index=False)
    state = models.CharField(max_length=10)
    cause = models.CharField(max_length=16)
    kind = models.CharField(max_length=20)
    rule = models.CharField(max_length=100)
    places = models.IntegerField()
    sure_places = models.IntegerField()
    fixable_places = models.IntegerField()
    # The sum of its findings' ids and revisions, so that a click on an outdated row is noticed.
    checksum = models.BigIntegerField()
    # Sorts the surest and widest first.
    rank = models.GeneratedField(
        expression=Case(
            When(sure_places__gt=0, then=Value(1)), When(fixable_places__gt=0, then=Value(2)), default=Value(3)
        )
        * Value(TIER)
        - F("places"),
        output_field=models.IntegerField(),
        db_persist=True,
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["repository", "state", "cause", "kind", "rule"], name="one_fault")
        ]
        indexes = [
            models.Index(fields=["repository", "state", "rank", "rule", "cause"], name="faults_in_review_order"),
            models.Index(fields=["repository", "state", "kind", "rank", "rule", "cause"], name="faults_of_a_kind"),
            models.Index(fields=["repository", "state", "rule", "rank", "cause"], name="faults_of_a_rule"),
            models.Index(
                fields=["repository", "state", "rank", "rule", "cause"],
                condition=Q(places__gt=F("sure_places")),
                name="faults_that_are_likely",
            ),
            models.Index(fields=["places"], condition=Q(places__lte=0), name="emptied_faults"),
        ]

    @property
    def reference(self) -> str:
        """What a form sends to name it as the reviewer saw it."""
        return f"{self.cause}:{self.state}:{self.checksum}"
