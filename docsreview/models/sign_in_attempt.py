from django.db import models


class SignInAttempt(models.Model):
    """One that failed, or is still being judged."""

    # Keyed digests, as people sometimes type their password for their name.
    source = models.CharField(max_length=64, db_index=True)
    name = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
