"""One-time links: how the first admin is made, and how a person who is locked out gets back in."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.models import Act, AdminLink, User
from docsreview.services import audit

LIFETIME = timedelta(hours=24)
SPENT = "This link has been used or has expired. Run manage.py adminlink on the server for a new one."


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


@transaction.atomic
def issue(username: str = "") -> str:
    """The path of a new link. Earlier links stop working."""
    username = username.strip()
    user = User.objects.filter(username__iexact=username).first()
    if username and user is None:
        admins = ", ".join(User.objects.filter(is_superuser=True).values_list("username", flat=True)) or "none"
        raise UserError(f"Nobody is named {username} (admins: {admins}). Leave the name out to create a new admin.")
    if user and not user.is_active:
        raise UserError(f"{user} is blocked. A site admin can unblock them under People.")
    token = secrets.token_urlsafe(32)
    AdminLink.objects.all().delete()
    AdminLink.objects.create(digest=_digest(token), user=user, expires_at=timezone.now() + LIFETIME)
    audit.record(None, Act.ADMIN_LINK_ISSUED, detail=f"to set the password of {user}" if user else "to create an admin")
    return reverse("welcome", args=[token])


def find(token: str) -> AdminLink | None:
    return (
        AdminLink.objects.filter(digest=_digest(token), expires_at__gt=timezone.now())
        .exclude(user__is_active=False)
        .first()
    )


@transaction.atomic
def redeem(link: AdminLink, save_user: Callable[[], User]) -> User:
    deleted, _ = AdminLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise UserError(SPENT)
    user = save_user()
    # A forgotten password is no reason for more rights.
    if link.user is None:
        user.is_superuser = True
        user.save()
    audit.record(user, Act.ADMIN_LINK_USED if link.user is None else Act.PASSWORD_CHANGED, detail="by a one-time link")
    return user
