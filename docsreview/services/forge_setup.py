"""Setting up forges, in the browser or by environment variables."""

import itertools
import os
from typing import NamedTuple

from django.db import transaction

from docsreview.errors import UserError
from docsreview.forges import CLIENTS
from docsreview.git.addresses import parse_site
from docsreview.models import Act, Forge, Repository, User
from docsreview.models.sealing import seal, unseal
from docsreview.services import audit


class _Application(NamedTuple):
    url: str
    client_id: str
    client_secret: str


def _from_environment(kind: str) -> _Application | None:
    names = [f"DOCSREVIEW_{kind.upper()}_{part}" for part in ("URL", "CLIENT_ID", "CLIENT_SECRET")]
    values = [os.environ.get(name, "").strip() for name in names]
    if not any(values):
        return None
    values[0] = values[0] or CLIENTS[kind].default_url
    # An address alone is a forge for personal access tokens.
    if any(values[1:]) and (missing := [name for name, value in zip(names, values, strict=True) if not value]):
        raise UserError(f"{CLIENTS[kind].title} is only partly set up. Set {' and '.join(missing)} too.")
    try:
        return _Application(parse_site(values[0]), values[1], values[2])
    except UserError as error:
        raise UserError(f"{names[0]}: {error}") from None


def configured_forges() -> list[Forge]:
    """Every forge, after the database has been brought in line with the environment."""
    for kind in CLIENTS:
        if wanted := _from_environment(kind):
            forge = Forge.objects.filter(url=wanted.url).first()
            if forge is None:
                add_forge(kind, *wanted)
            elif credentials(forge) != wanted[1:]:
                set_credentials(forge, *wanted[1:])
    return list(Forge.objects.all())


def is_from_environment(forge: Forge) -> bool:
    wanted = _from_environment(forge.kind)
    return wanted is not None and wanted.url == forge.url


def next_slug(kind: str) -> str:
    """Known before the forge is saved, because its callback address must be registered first."""
    taken = set(Forge.objects.values_list("slug", flat=True))
    slugs = itertools.chain([kind], (f"{kind}-{number}" for number in itertools.count(2)))
    return next(slug for slug in slugs if slug not in taken)


@transaction.atomic
def add_forge(kind: str, url: str, client_id: str, client_secret: str, *, by: User | None = None) -> Forge:
    fields = {"kind": kind, "slug": next_slug(kind), "client_id": client_id}
    forge, is_new = Forge.objects.get_or_create({**fields, "sealed_client_secret": seal(client_secret)}, url=url)
    if not is_new and credentials(forge) != (client_id, client_secret):
        raise UserError(f"{forge} is already set up. Edit it to change its client ID or secret.")
    if is_new:
        audit.record(by, Act.FORGE_ADDED, detail=url)
    return forge


def credentials(forge: Forge) -> tuple[str, str]:
    return forge.client_id, unseal(forge.sealed_client_secret)


@transaction.atomic
def set_credentials(forge: Forge, client_id: str, client_secret: str, *, by: User | None = None) -> None:
    """An empty secret keeps the present one."""
    forge.client_id = client_id
    forge.sealed_client_secret = (seal(client_secret) or forge.sealed_client_secret) if client_id else ""
    forge.save()
    audit.record(by, Act.FORGE_CHANGED, detail=f"{forge.url}, client ID {client_id or '(none)'}")


@transaction.atomic
def remove_forge(forge: Forge, *, by: User) -> None:
    if forge.repositories.exists():
        raise UserError(f"Some repositories come from {forge}. Remove them first.")
    if Repository.with_removed.filter(forge=forge).exists():
        raise UserError(f"A repository from {forge} is still being deleted. Try again in a minute.")
    audit.record(by, Act.FORGE_REMOVED, detail=forge.url)
    forge.delete()
