import os
import runpy

import django
import pytest
from django.db import connection

from docsreview import data_folder
from docsreview.cli import main
from docsreview.errors import UserError
from docsreview.hosting import celery_hooks
from docsreview.models import Account, Act, AuditEntry, Forge, KeyProof, Repository
from docsreview.models.sealing import seal, unseal
from docsreview.services import forge_setup, keys, webhooks
from tests.support.findings import unscanned_repository


@pytest.fixture
def secrets(admin, settings, monkeypatch):
    """Stores one of each kind, and returns what reads them."""
    # The command would otherwise end the test's own transaction.
    monkeypatch.setattr(connection, "close", lambda: None)
    settings.DATA_FOLDER.mkdir()
    settings.ENCRYPTION_KEY = data_folder.stored_key(settings.DATA_FOLDER / data_folder.ENCRYPTION_KEY)
    settings.OLD_ENCRYPTION_KEY = ""
    forge = forge_setup.add_forge("gitea", "https://git.example.com", "id", "client")
    forge.accounts.create(user=admin, sealed_access_token=seal("access"), sealed_refresh_token=seal("refresh"))
    Repository.objects.filter(pk=unscanned_repository().pk).update(sealed_webhook_secret=seal("hook"))
    keys.check()

    def read():
        tokens = Account.objects.values_list("sealed_access_token", "sealed_refresh_token").get()
        sealed = (Forge.objects.get().sealed_client_secret, *tokens, Repository.objects.get().sealed_webhook_secret)
        return " ".join(map(unseal, sealed)).strip()

    return read


ALL = "client access refresh hook"


def restart(settings):
    """Reads the generated keys as a new process would."""
    settings.ENCRYPTION_KEY, settings.OLD_ENCRYPTION_KEY = (
        data_folder.read_key(settings.DATA_FOLDER / name)
        for name in (data_folder.ENCRYPTION_KEY, data_folder.OLD_ENCRYPTION_KEY)
    )


def test_a_key_from_the_settings_is_replaced_without_losing_a_secret(secrets, settings, monkeypatch, capsys):
    old = settings.ENCRYPTION_KEY
    settings.ENCRYPTION_KEY = "new"
    monkeypatch.setenv("DOCSREVIEW_ENCRYPTION_KEY", "new")
    assert main(["rotate-keys"]) == 2
    assert "DOCSREVIEW_OLD_ENCRYPTION_KEY to the present one" in capsys.readouterr().err
    settings.OLD_ENCRYPTION_KEY = "mistyped"
    assert main(["rotate-keys"]) == 2
    settings.OLD_ENCRYPTION_KEY = old
    assert secrets() == ALL
    assert main(["rotate-keys"]) == 0
    assert "encrypted anew: 4" in capsys.readouterr().out
    settings.OLD_ENCRYPTION_KEY = ""
    keys.check()
    assert secrets() == ALL
    assert AuditEntry.objects.filter(act=Act.KEY_ROTATED).count() == 1
    settings.ENCRYPTION_KEY = old
    assert secrets() == ""
    with pytest.raises(UserError, match="not the one"):
        keys.check()


def test_generated_keys_are_replaced_only_while_the_site_is_stopped(secrets, settings, capsys):
    files = [settings.DATA_FOLDER / name for name in (data_folder.ENCRYPTION_KEY, data_folder.SECRET_KEY)]
    old = {data_folder.stored_key(each) for each in files}
    with data_folder.sole_use(settings.DATA_FOLDER, ""):
        assert main(["rotate-keys"]) == 2
    assert "Stop it first" in capsys.readouterr().err
    assert main(["rotate-keys"]) == 0
    restart(settings)
    assert (secrets(), settings.OLD_ENCRYPTION_KEY) == (ALL, "")
    assert not old & set(map(data_folder.read_key, files))
    assert {os.stat(each).st_mode & 0o777 for each in files} == {0o600}


def test_a_rotation_that_is_cut_short_loses_nothing(secrets, settings, monkeypatch):
    for survivors in (2, 1, 3):
        sealed = []

        def seal_then_fail(secret, survivors=survivors, sealed=sealed):
            if len(sealed) == survivors:
                raise KeyboardInterrupt
            sealed.append(secret)
            return seal(secret)

        with monkeypatch.context() as patch:
            patch.setattr(keys, "seal", seal_then_fail)
            assert main(["rotate-keys"]) == 130
        restart(settings)
        keys.check()
        assert secrets() == ALL
    assert main(["rotate-keys"]) == 0
    restart(settings)
    assert (secrets(), settings.OLD_ENCRYPTION_KEY) == (ALL, "")


def test_a_lost_key_stops_the_start_until_its_secrets_are_given_up(secrets, settings, capsys):
    data_folder.replace_key(settings.DATA_FOLDER / data_folder.ENCRYPTION_KEY, "another")
    restart(settings)
    for _ in ("with the proof", "in a database from before there was one"):
        with pytest.raises(UserError, match="rotate-keys --lost"):
            keys.check()
        KeyProof.objects.all().delete()
    assert main(["rotate-keys", "--lost"]) == 0
    assert "Erased as unreadable: 4" in capsys.readouterr().out
    restart(settings)
    keys.check()
    assert webhooks.secret_of(Repository.objects.get()) == secrets()


def test_a_process_that_gunicorn_or_celery_starts_directly_refuses_another_key_too(secrets, settings, monkeypatch):
    # It would set the logging up anew.
    monkeypatch.setattr(django, "setup", lambda **options: None)
    celery_hooks.check_key()
    settings.ENCRYPTION_KEY = "generated on another machine"
    with pytest.raises(UserError, match="not the one"):
        runpy.run_module("docsreview.wsgi")
    with pytest.raises(SystemExit, match="not the one"):
        celery_hooks.check_key()
