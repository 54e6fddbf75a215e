from django.db import models


class AdminLink(models.Model):
    """A one-time link that makes an admin, or sets a person's password. Using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    # Whose password it sets; null for a new person.
    user = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
