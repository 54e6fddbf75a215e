"""People's accounts at forges: signing in, and keeping their tokens usable."""

import itertools
import re
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges import CLIENTS
from docsreview.forges.api import TokenRefusedError, UnavailableError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Grant
from docsreview.models import Account, Forge, User
from docsreview.models.sealing import seal, unseal
from docsreview.services.forge_setup import credentials

# A token must outlast the fetch or push that it is about to be used for.
_REFRESH_MARGIN = timedelta(minutes=5)
_REFRESH_LOCK = timedelta(seconds=45)


def forge_client(forge: Forge, token: str = "") -> ForgeClient:
    return CLIENTS[forge.kind](forge.url, token)


def _token_fields(grant: Grant) -> dict[str, Any]:
    lifetime = grant.lifetime_seconds
    return {
        "sealed_access_token": seal(grant.access_token),
        "sealed_refresh_token": seal(grant.refresh_token),
        "expires_at": timezone.now() + timedelta(seconds=lifetime) if lifetime else None,
    }


def connect(forge: Forge, grant: Grant, signed_in: User | None) -> Account:
    """Store a new token. An unknown account joins the signed-in person, or becomes a person with no access yet."""
    person = forge_client(forge, grant.access_token).person()
    with transaction.atomic():
        Forge.objects.select_for_update(no_key=True).get(pk=forge.pk)
        account = forge.accounts.filter(remote_id=person.id).first()
        if signed_in and (other := signed_in.accounts.filter(forge=forge).exclude(remote_id=person.id).first()):
            raise UserError(f"You are connected as {other}, not {person.login}. Sign in there as {other.login} first.")
        if account is None:
            account = Account(forge=forge, remote_id=person.id, user=signed_in or _new_user(person.login))
        elif signed_in and account.user != signed_in:
            _take_over(account, signed_in)
        if not account.user.is_active:
            raise UserError("Your access has been switched off. Ask an admin to let you in again.")
        details = {"login": person.login, "name": person.name, "commit_email": person.commit_email}
        for name, value in {**details, **_token_fields(grant)}.items():
            setattr(account, name, value)
        account.save()
    return account


def connect_with_token(forge: Forge, typed: str, signed_in: User | None) -> Account:
    """`typed` is a personal access token, perhaps copied with the header or the quotes that stood around it."""
    token = re.sub(r"(?i)^(?:authorization: *)?(?:bearer|token) +", "", typed.strip().strip("\"'`"))
    if not re.fullmatch(r"[!-~]+", token):
        raise UserError("That is not a token: it has spaces or unusual characters. Copy it again.")
    try:
        return connect(forge, Grant(token, "", None), signed_in)
    except TokenRefusedError:
        raise UserError(f"{forge} does not know this token. Check that it is whole, and has not expired.") from None


def _new_user(login: str) -> User:
    names = itertools.chain([login[:140]], (f"{login[:140]}-{number}" for number in itertools.count(2)))
    return User.objects.create_user(next(n for n in names if not User.objects.filter(username__iexact=n).exists()))


def _take_over(account: Account, user: User) -> None:
    """An admin who tried the forge's button before connecting has left an empty second person behind."""
    stray = account.user
    is_in_use = stray.is_superuser or stray.has_usable_password() or stray.memberships.exists()
    if is_in_use or not stray.is_active or stray.accounts.count() > 1:
        raise UserError(f"{account} already belongs to {stray} here. Sign out, then sign in with that account.")
    account.user = user
    account.save()
    stray.delete()


def account_at(forge: Forge, user: User | None) -> Account:
    account = forge.accounts.filter(user=user).select_related("forge").first()
    if account is None:
        raise UserError(f"This needs your own account at {forge}. Connect it on your account page, then try again.")
    return account


def client_for(account: Account) -> ForgeClient:
    """A client with the account's token, renewed if it is about to expire."""
    if _needs_refresh(account):
        spent = unseal(account.sealed_refresh_token)
        if not _refresh(account) and unseal(account.sealed_refresh_token) == spent and _needs_refresh(account):
            # Nobody renewed it: it was only sealed anew, under another key.
            _refresh(account)
    token = unseal(account.sealed_access_token)
    if not token:
        raise TokenRefusedError(f"The token of {account} can no longer be read. Reconnect the account, then try again.")
    return forge_client(account.forge, token)


def _needs_refresh(account: Account) -> bool:
    is_expiring = account.expires_at is not None and account.expires_at < timezone.now() + _REFRESH_MARGIN
    return is_expiring and bool(unseal(account.sealed_refresh_token))


def _refresh(account: Account) -> bool:
    """False if the stored token changed before our turn came."""
    # Matches only until somebody has spent this refresh token.
    unspent = Account.objects.filter(pk=account.pk, sealed_refresh_token=account.sealed_refresh_token)
    give_up_at = timezone.now() + 2 * _REFRESH_LOCK
    while unspent.exists():
        now = timezone.now()
        if unspent.filter(Q(refreshing_until=None) | Q(refreshing_until__lt=now)).update(
            refreshing_until=now + _REFRESH_LOCK
        ):
            try:
                refresh_token = unseal(account.sealed_refresh_token)
                grant = forge_client(account.forge).refresh(*credentials(account.forge), refresh_token)
                unspent.update(**_token_fields(grant))
            finally:
                Account.objects.filter(pk=account.pk).update(refreshing_until=None)
            account.refresh_from_db()
            return True
        if now > give_up_at:
            raise UnavailableError(f"{account.forge} is slow to renew the token. Try again in a minute.")
        time.sleep(0.1)
    account.refresh_from_db()
    return False
