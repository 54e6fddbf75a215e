from django.db import models


class Scope(models.TextChoices):
    WORD = "word"
    URL = "url"
    PATH = "path"


class DismissalRule(models.Model):
    """Dismisses a word or a URL everywhere, or one rule's findings under a path: now, and in later scans."""

    repository = models.ForeignKey("Repository", models.CASCADE, related_name="dismissal_rules")
    scope = models.CharField(max_length=10, choices=Scope.choices)
    # The word in lower case, the URL, or a path as in .gitignore.
    value = models.TextField()
    # Only for a path.
    rule = models.CharField(max_length=100, default="")
    reason = models.TextField(default="")
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # A removed rule is kept, for the history of its findings and to be restored.
    removed_at = models.DateTimeField(null=True)
    # The action that last added or removed it. Undoing that action reverses it.
    batch = models.UUIDField(null=True)

    def __str__(self) -> str:
        return f"{self.rule} under {self.value}" if self.scope == Scope.PATH else f"{self.value} everywhere"
