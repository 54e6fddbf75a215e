"""Reaching a repository where it lives: at a forge, at a public address, or in a local folder."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from django.conf import settings

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, TokenRefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import RemoteRepository
from docsreview.git.clones import Clone, Head, check_size
from docsreview.git.remotes import DamagedCloneError, Remote, is_damage
from docsreview.git.runner import GitError
from docsreview.models import Forge, Repository
from docsreview.models.stored_edit import unquote_path
from docsreview.net.client import origin_of, public_address
from docsreview.services import accounts

T = TypeVar("T")


def clone_of(repository: Repository) -> Clone:
    return Clone(repository.folder / "clone.git")


def on_a_sound_clone(repository: Repository, work: Callable[[], T]) -> T:
    """`work` fetches what it needs, and is done again without the clone if that turns out to be damaged."""
    try:
        return work()
    except (DamagedCloneError, GitError) as error:
        if isinstance(error, GitError) and not is_damage(str(error)):
            raise
    clone_of(repository).discard()
    return work()


def folder_at(uri: str) -> Path:
    return Path(unquote_path(urlsplit(uri).path))


def forge_fields(client: ForgeClient, found: RemoteRepository) -> dict[str, object]:
    source = client.clone_url(found.name)
    return {
        "name": found.name,
        "source": source,
        "web_url": source.removesuffix(".git"),
        "is_private": found.is_private,
    }


def _find(repository: Repository, client: ForgeClient) -> RemoteRepository:
    # An old name redirects only until another repository takes it.
    try:
        found = client.repository(repository.name)
    except NotFoundError:
        return client.repository_numbered(repository.remote_id)
    try:
        return found if found.id == repository.remote_id else client.repository_numbered(repository.remote_id)
    except NotFoundError:
        raise NotFoundError(
            f"{repository.name} is now the name of another repository. Remove this one, and add it anew."
        ) from None


def look_up(repository: Repository, client: ForgeClient) -> RemoteRepository:
    """Ask the forge about a repository, and follow it if it was renamed or made private."""
    found = _find(repository, client)
    changed = {name: value for name, value in forge_fields(client, found).items() if getattr(repository, name) != value}
    for name, value in changed.items():
        setattr(repository, name, value)
    repository.save(update_fields=list(changed))
    return found


def forge_remote(repository: Repository, client: ForgeClient) -> Remote:
    return Remote(client.clone_url(repository.name), client.git_authorization())


def public_remote(url: str) -> Remote:
    """For an address typed into a page, which must not reach into the server's own network."""
    origin = _, host, port = origin_of(url)
    if host in settings.INTERNAL_HOSTS or any(origin_of(forge.url) == origin for forge in Forge.objects.all()):
        return Remote(url)
    return Remote(url, config={"http.curloptResolve": f"{host}:{port}:{public_address(url)}"})


def fetch(repository: Repository, branch: str) -> Head:
    """Bring the clone up to date, with the credential that the repository names for scans."""
    clone = clone_of(repository)
    if repository.is_local:
        return clone.borrow(folder_at(repository.source), branch)
    if repository.forge is None:
        url = repository.source
        return clone.fetch(Remote(url) if repository.from_command_line else public_remote(url), branch)
    advice = 'or choose "Use my credential for scans" in the settings.'
    if repository.credential is None:
        raise UserError(f"Nobody's credential is set for scans. Ask an admin, {advice}")
    try:
        client = accounts.client_for(repository.credential)
        found = look_up(repository, client)
    except TokenRefusedError:
        raise UserError(
            f"The token of {repository.credential}, which scans use, was revoked or has expired. "
            f"Have them sign in again, {advice}"
        ) from None
    check_size(found.size)
    return clone.fetch(forge_remote(repository, client), branch, default=found.default_branch)
