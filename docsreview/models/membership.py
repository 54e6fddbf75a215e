from datetime import timedelta

from django.db import models
from django.utils import timezone

# An outage is not lost access, but the forge's word does not stand for ever.
FORGE_ACCESS_LASTS = timedelta(hours=24)


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1
    REVIEWER = 2
    ADMIN = 3


class Membership(models.Model):
    """An admin has let this person into this repository."""

    user = models.ForeignKey("User", models.CASCADE, related_name="memberships")
    repository = models.ForeignKey("Repository", models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    # Set when they are a member only as one of this organisation.
    organisation = models.ForeignKey("InvitedOrganisation", models.CASCADE, null=True, related_name="memberships")
    # A private repository also takes one of these two.
    is_granted = models.BooleanField(default=False)
    has_forge_access = models.BooleanField(default=False)
    checked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "repository"], name="one_role_in_a_repository")]

    @property
    def is_unconfirmed(self) -> bool:
        return self.checked_at is None or self.checked_at <= timezone.now() - FORGE_ACCESS_LASTS
