from django.db import models

from docsreview.models.membership import Role


class Invitation(models.Model):
    """A link that gives one person a role. Using it deletes it."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    # As on Membership: it lets them see a private repository without access at the forge.
    is_granted = models.BooleanField(default=False)
    invited_by = models.ForeignKey("User", models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class InvitedOrganisation(models.Model):
    """Whoever belongs to this organisation at the repository's forge has this role, for as long as they do."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="organisations")
    # A name can pass to somebody else; an id cannot.
    remote_id = models.CharField(max_length=100)
    name = models.CharField(max_length=255)
    role = models.PositiveSmallIntegerField(choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "remote_id"], name="one_role_for_an_organisation")]
