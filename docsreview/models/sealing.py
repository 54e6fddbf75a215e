"""Secrets are stored sealed, under a key that is kept outside the database."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(settings.ENCRYPTION_KEY.encode()).digest()))


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    """Empty when the key has changed, so that the secret is asked for again like one that was never given."""
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return ""
