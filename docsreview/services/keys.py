"""The encryption key: telling whether a process has the site's own, and moving the secrets to a new one."""

import time
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.models import Account, KeyProof
from docsreview.models.sealing import seal, unseal, unseal_with

_WRONG_KEY = (
    "The encryption key is not the one that this database's secrets are under. Give every process that key: as "
    "DOCSREVIEW_ENCRYPTION_KEY, or as DOCSREVIEW_OLD_ENCRYPTION_KEY while you replace it. A generated one is in the "
    "data folder's encryption.key. If it is lost for good, run docsreview rotate-keys --lost."
)


def _stored() -> Iterator[tuple[QuerySet[Any], str, str]]:
    """Each secret's row for as long as it holds that secret, with the field's name and its value."""
    for model in apps.get_app_config("docsreview").get_models():
        for name in [field.name for field in model._meta.fields if field.name.startswith("sealed_")]:
            rows = model._base_manager.all()
            for number, sealed in list(rows.exclude(**{name: ""}).values_list("pk", name)):
                yield rows.filter(pk=number, **{name: sealed}), name, sealed


def check() -> None:
    """The first process to start decides which key is the site's."""
    if not KeyProof.objects.exists():
        opened = [bool(unseal(sealed)) for _, _, sealed in _stored()]
        if opened and not any(opened):
            raise UserError(_WRONG_KEY)
    proof, _ = KeyProof.objects.get_or_create({"sealed_text": seal("docsreview")}, pk=1)
    if not unseal(proof.sealed_text):
        raise UserError(_WRONG_KEY)


def reseal() -> int:
    """Puts every readable secret under the present key, while the site runs. Returns how many were not."""
    count = 0
    while outdated := [
        (row, name, secret)
        for row, name, sealed in _stored()
        if not unseal_with(settings.ENCRYPTION_KEY, sealed) and (secret := unseal(sealed))
    ]:
        for row, name, secret in outdated:
            # Whoever is renewing a token finds the row again by its sealed value.
            idle = row.exclude(refreshing_until__gt=timezone.now()) if row.model is Account else row
            if not idle.update(**{name: seal(secret)}):
                time.sleep(0.2)
            elif row.model is not KeyProof:
                count += 1
    return count


def forget_unreadable() -> int:
    """Returns how many secrets were erased."""
    KeyProof.objects.all().delete()
    return sum(row.update(**{name: ""}) for row, name, sealed in _stored() if not unseal(sealed))
