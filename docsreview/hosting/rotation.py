"""`docsreview rotate-keys`. Cut short at any point, it loses nothing, and can be run again."""

import contextlib

from django.conf import settings

from docsreview import data_folder
from docsreview.errors import UserError
from docsreview.hosting import readiness


def rotate_keys(*, is_lost: bool) -> int:
    is_generated = not data_folder.variable("DOCSREVIEW_ENCRYPTION_KEY")
    with readiness.application(), contextlib.ExitStack() as locks:
        from docsreview.models import Act
        from docsreview.services import audit, keys

        if is_generated:
            locks.enter_context(data_folder.sole_use(settings.DATA_FOLDER, "Stop it first, as it holds the keys."))
        elif not (settings.OLD_ENCRYPTION_KEY or is_lost):
            raise UserError(
                "Set DOCSREVIEW_ENCRYPTION_KEY to the new key and DOCSREVIEW_OLD_ENCRYPTION_KEY to the present one, "
                "restart every process with both, then run this again."
            )
        locks.enter_context(data_folder.steady_keys(settings.DATA_FOLDER))
        readiness.check_migrated()
        erased = keys.forget_unreadable() if is_lost else 0
        keys.check()
        count = keys.reseal()
        if is_generated:
            count = _replace_generated_keys()
        outcome = f"Secrets encrypted anew: {count}." + (f" Erased as unreadable: {erased}." if is_lost else "")
        audit.record(None, Act.KEY_ROTATED, detail=outcome)
    print(outcome)
    if erased:
        print("Enter each forge's client secret again, set up the webhooks again, and have everyone reconnect.")
    if is_generated:
        print("The generated keys are replaced. Start docsreview again, and make a new backup.")
    elif settings.OLD_ENCRYPTION_KEY:
        print("DOCSREVIEW_OLD_ENCRYPTION_KEY can now be unset. Earlier backups still need that key.")
    return 0


def _replace_generated_keys() -> int:
    from docsreview.services import keys

    folder = settings.DATA_FOLDER
    settings.OLD_ENCRYPTION_KEY, settings.ENCRYPTION_KEY = settings.ENCRYPTION_KEY, data_folder.new_key()
    data_folder.replace_key(folder / data_folder.OLD_ENCRYPTION_KEY, settings.OLD_ENCRYPTION_KEY)
    data_folder.replace_key(folder / data_folder.ENCRYPTION_KEY, settings.ENCRYPTION_KEY)
    count = keys.reseal()
    (folder / data_folder.OLD_ENCRYPTION_KEY).unlink()
    if (folder / data_folder.SECRET_KEY).exists():
        data_folder.replace_key(folder / data_folder.SECRET_KEY, data_folder.new_key())
    return count
