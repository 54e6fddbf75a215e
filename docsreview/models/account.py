from django.db import models

from docsreview.git.commits import Author


class Account(models.Model):
    """A person's identity at a forge, with their token."""

    user = models.ForeignKey("User", models.CASCADE, related_name="accounts")
    forge = models.ForeignKey("Forge", models.CASCADE, related_name="accounts")
    remote_id = models.CharField(max_length=100)
    login = models.CharField(max_length=255)
    name = models.CharField(max_length=255)
    # Their private address at the forge, and the one that they would rather commit under, if any.
    commit_email = models.CharField(max_length=600)
    chosen_email = models.CharField(max_length=254, default="")
    sealed_access_token = models.TextField(default="")
    sealed_refresh_token = models.TextField(default="")
    expires_at = models.DateTimeField(null=True)
    # A refresh token works once, so one process at a time may spend it.
    refreshing_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["forge", "remote_id"], name="one_person_for_a_forge_account"),
            models.UniqueConstraint(fields=["forge", "user"], name="one_account_for_a_person_at_a_forge"),
        ]

    def __str__(self) -> str:
        return f"{self.login} at {self.forge}"

    @property
    def author(self) -> Author:
        # git refuses a name that has nothing but punctuation, and would drop angle brackets from it.
        name = " ".join(self.name.replace("<", " ").replace(">", " ").split())
        return Author(name if any(map(str.isalnum, name)) else self.login, self.chosen_email or self.commit_email)
