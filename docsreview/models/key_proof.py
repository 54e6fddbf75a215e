from django.db import models


class KeyProof(models.Model):
    """One row, which only the site's encryption key opens. By it, a process that was given another key finds out."""

    sealed_text = models.TextField()
