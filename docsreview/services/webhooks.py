"""Hearing from a forge that a repository's branch or one of its pull requests has changed."""

import hashlib
import hmac
import json
import secrets
from typing import Any
from urllib.parse import parse_qs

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


def is_signed(repository: Repository, body: bytes, signature: str) -> bool:
    secret = unseal(repository.sealed_webhook_secret)
    expected = f"sha256={hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}"
    return bool(secret) and hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))


def _payload(body: bytes) -> dict[str, Any]:
    try:
        # GitHub's form offers this encoding first.
        payload = json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
    except (ValueError, KeyError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise UserError("The body is not a JSON object. Set the webhook's content type to application/json.")
    return payload


def _field(payload: dict[str, Any], group: str, name: str) -> object:
    return found.get(name) if isinstance(found := payload.get(group), dict) else None


def receive(repository: Repository, event: str, delivery: str, body: bytes) -> str:
    """For a message whose signature is right. Returns what was done, for the forge's log of deliveries."""
    payload = _payload(body)
    key = identity.digest(delivery) if delivery else hashlib.sha256(body).hexdigest()
    with transaction.atomic():
        repository.lock()
        if not Delivery.objects.get_or_create(repository=repository, key=key)[1]:
            return "This was delivered before."
        Repository.objects.filter(pk=repository.pk).update(webhook_heard_at=timezone.now())
        branch = repository.branch or _field(payload, "repository", "default_branch")
        if event == "push" and payload.get("ref") == f"refs/heads/{branch}":
            # A burst of pushes joins the one scan that waits.
            scanning.request_scan(repository)
            return "A scan will follow."
        number = _field(payload, "pull_request", "number")
        if event.startswith("pull_request") and isinstance(number, int) and 0 < number < 2**31:
            following.look_soon(repository, Q(number=number))
            return "The pull request will be looked at, if it is one of ours."
    return "There is nothing to do."
