"""Secrets are stored sealed, under a key that is kept outside the database, in fields named `sealed_*`."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings


def _cipher(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode(errors="surrogateescape")).digest()))


def seal(secret: str) -> str:
    return _cipher(settings.ENCRYPTION_KEY).encrypt(secret.encode()).decode() if secret else ""


def unseal_with(key: str, sealed: str) -> str:
    try:
        return _cipher(key).decrypt(sealed).decode() if key else ""
    except InvalidToken:
        return ""


def unseal(sealed: str) -> str:
    """Empty when its key is gone, so that the secret is asked for again like one that was never given."""
    return unseal_with(settings.ENCRYPTION_KEY, sealed) or unseal_with(settings.OLD_ENCRYPTION_KEY, sealed)
