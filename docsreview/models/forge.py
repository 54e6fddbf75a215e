from urllib.parse import urlsplit

from django.db import models


class Forge(models.Model):
    """A GitHub or Gitea site, and our OAuth application there."""

    slug = models.SlugField(unique=True)
    kind = models.CharField(max_length=20)
    # Never changed: people's ids and tokens belong to this address.
    url = models.CharField(max_length=300, unique=True)
    # Empty where no application could be registered, so that people bring personal access tokens.
    client_id = models.CharField(max_length=300)
    sealed_client_secret = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return urlsplit(self.url).netloc
