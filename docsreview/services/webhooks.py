"""Hearing from a forge that a repository's branch or one of its pull requests has changed."""

import hashlib
import secrets
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RefusedError
from docsreview.models import Delivery, Repository, User
from docsreview.models.sealing import seal, unseal
from docsreview.services import accounts, following, identity, proposing, scanning


def secret_of(repository: Repository) -> str:
    """Made when it is first asked for."""
    if not unseal(repository.sealed_webhook_secret):
        unset = Repository.objects.filter(pk=repository.pk, sealed_webhook_secret=repository.sealed_webhook_secret)
        unset.update(sealed_webhook_secret=seal(secrets.token_hex(24)))
        repository.refresh_from_db(fields=["sealed_webhook_secret"])
    return unseal(repository.sealed_webhook_secret)


def set_up(repository: Repository, user: User, address: str, *, is_wanted: bool = True) -> None:
    account = accounts.account_at(proposing.forge_of(repository), user)
    try:
        accounts.client_for(account).set_webhook(repository.name, address, secret_of(repository) if is_wanted else None)
    except (NotFoundError, RefusedError) as error:
        said = f" {error}" if isinstance(error, RefusedError) else ""
        raise UserError(
            f"{account} could not change the webhooks of {repository}, which takes admin rights there. "
            f"Ask its owner to do it by hand.{said}"
        ) from None
    if not is_wanted:
        Repository.objects.filter(pk=repository.pk).update(sealed_webhook_secret="", webhook_heard_at=None)


def is_signed(repository: Repository, headers: Mapping[str, str], body: bytes) -> bool:
    secret, forge = unseal(repository.sealed_webhook_secret), repository.forge
    return bool(secret and forge and accounts.forge_client(forge).is_signed(headers, body, secret))


def receive(repository: Repository, headers: Mapping[str, str], body: bytes) -> str:
    """For a message whose signature is right. Returns what was done, for the forge's log of deliveries."""
    news = accounts.forge_client(proposing.forge_of(repository)).read_delivery(headers, body)
    key = identity.digest(news.id) if news.id else hashlib.sha256(body).hexdigest()
    with transaction.atomic():
        repository.lock()
        if not Delivery.objects.get_or_create(repository=repository, key=key)[1]:
            return "This was delivered before."
        Repository.objects.filter(pk=repository.pk).update(webhook_heard_at=timezone.now())
        if news.pushed_branch and news.pushed_branch == (repository.branch or news.default_branch):
            # A burst of pushes joins the one scan that waits.
            scanning.request_scan(repository)
            return "A scan will follow."
        if news.pull_request:
            following.look_soon(repository, Q(number=news.pull_request))
            return "The pull request will be looked at, if it is one of ours."
    return "There is nothing to do."
