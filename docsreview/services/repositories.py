"""Adding, configuring and removing repositories."""

import contextlib
import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db import transaction

from docsreview.engine.text import printable
from docsreview.errors import UserError
from docsreview.forges.values import RemoteRepository, RepositoryPage
from docsreview.git.addresses import Address, is_address, parse_address
from docsreview.git.clones import local_origin, local_root
from docsreview.models import Account, JobState, LinkCheck, Repository, User
from docsreview.services import accounts, check_settings, jobs, scanning, sources

MAX_CHOICES = 30
_MAX_PAGES = 100
_LISTING_CACHE_SECONDS = 60


class Choices(NamedTuple):
    repositories: list[RemoteRepository]
    has_more: bool


def search_forge(account: Account, query: str) -> Choices:
    """The person's repositories whose name or description has every word of the query."""
    client = accounts.client_for(account)
    query = query.strip().casefold().removeprefix(account.forge.url.casefold())
    words = query.strip("/").removesuffix(".git").split()
    matches: list[RemoteRepository] = []
    # Neither forge can search just the repositories that a person belongs to, so we filter their list.
    for number in range(1, _MAX_PAGES + 1):
        key = f"repositories:{account.pk}:{account.sealed_access_token[-20:]}:{number}"
        page: RepositoryPage | None = cache.get(key)
        if page is None:
            page = client.repositories(number)
            cache.set(key, page, _LISTING_CACHE_SECONDS)
        for each in page.repositories:
            if all(word in f"{each.name} {each.description}".casefold() for word in words):
                matches.append(each)
        if len(matches) > MAX_CHOICES or not page.has_more:
            break
    return Choices(matches[:MAX_CHOICES], len(matches) > MAX_CHOICES)


def add_from_forge(account: Account, name: str) -> Repository:
    client = accounts.client_for(account)
    found = client.repository(name)
    fields = {**sources.forge_fields(client, found), "forge": account.forge, "remote_id": found.id}
    with transaction.atomic():
        repository = account.forge.repositories.filter(remote_id=found.id).first()
        if repository is None:
            # One that was added by its address keeps its findings and decisions, and gains pull requests.
            key = Address(client.clone_url(found.name)).key
            Repository.objects.filter(key=key, forge=None).update(key=f"{account.forge.slug} {found.id}")
            repository, _ = Repository.objects.update_or_create(
                {**fields, "credential": account}, key=f"{account.forge.slug} {found.id}"
            )
        scanning.request_scan(repository)
    return repository


def add_public(text: str) -> Repository:
    """An address that an admin typed into the page."""
    address = parse_address(text)
    sources.public_remote(address.url)
    return _add(_address_fields(address))


def add_from_command_line(texts: list[str]) -> list[Repository]:
    """Paths and addresses. One bad source adds none."""
    described = []
    for text in texts:
        text = text if os.path.exists(text) else text.strip()
        if text.startswith("file://"):
            described.append(_folder_fields(sources.folder_at(text)))
        elif is_address(text) and not os.path.exists(text):
            described.append(_address_fields(parse_address(text)))
        else:
            described.append(_folder_fields(Path(os.path.expanduser(text))))
    return [_add({**fields, "from_command_line": True}) for fields in described]


def _address_fields(address: Address) -> dict[str, Any]:
    fields = {"key": address.key, "name": address.name, "source": address.url, "web_url": address.web_url}
    return {**fields, "is_private": False, **({"branch": address.branch} if address.branch else {})}


def _folder_fields(folder: Path) -> dict[str, Any]:
    root = local_root(Path(os.path.realpath(folder)))
    fields = {"key": root.as_uri(), "source": root.as_uri(), "name": printable(root.name.removesuffix(".git") or "/")}
    with contextlib.suppress(UserError):
        origin = parse_address(local_origin(root))
        fields |= {"name": origin.name, "web_url": origin.web_url}
    return fields


@transaction.atomic
def _add(fields: dict[str, Any]) -> Repository:
    repository = Repository.objects.filter(forge__isnull=False, web_url__iexact=fields.get("web_url", "")).first()
    if repository is None or fields["source"].startswith("file:"):
        repository, _ = Repository.objects.update_or_create(fields, key=fields["key"])
    scanning.request_scan(repository)
    return repository


def configure(repository: Repository, branch: str, settings: dict[str, list[str]]) -> None:
    check_settings.validate(settings)
    repository.branch, repository.check_settings = branch, settings
    with transaction.atomic():
        repository.save(update_fields=["branch", "check_settings"])
        scanning.request_scan(repository)


def set_routine(repository: Repository, scan_every_hours: int, issue_labels: list[str]) -> None:
    repository.scan_every_hours, repository.issue_labels = scan_every_hours, issue_labels
    repository.save(update_fields=["scan_every_hours", "issue_labels"])


def use_credential(repository: Repository, user: User) -> Account:
    if repository.forge is None:
        raise UserError("This repository does not come from a forge, so its scans need no credential.")
    account = accounts.account_at(repository.forge, user)
    sources.look_up(repository, accounts.client_for(account))
    repository.credential = account
    repository.save(update_fields=["credential"])
    return account


@transaction.atomic
def remove(repository: Repository) -> None:
    """It is out of everybody's sight at once. A worker deletes its findings afterwards."""
    repository.lock()
    # Nothing is left that would keep it from being added anew, or its forge from being removed.
    Repository.objects.filter(pk=repository.pk).update(
        is_removed=True, key=f"removed {repository.pk}", forge=None, credential=None, sealed_webhook_secret=""
    )
    for rows in (repository.memberships, repository.invitations, repository.organisations):
        rows.all().delete()
    LinkCheck.objects.filter(repository=repository).delete()
    # Their workers stop at their next write.
    repository.scans.exclude(state=JobState.DONE).update(state=JobState.DONE)
    repository.pull_requests.update(state=JobState.DONE, poll_at=None)
    transaction.on_commit(lambda: shutil.rmtree(repository.folder, ignore_errors=True))
    jobs.send_task("purge", repository.pk)
