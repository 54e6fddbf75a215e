from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.serializers import serialize
from django.db import connection

from docsreview.errors import UserError
from docsreview.forges.api import TokenRefusedError
from docsreview.forges.values import Grant
from docsreview.models import Account, Forge, Membership, Role, User
from docsreview.models.sealing import unseal
from docsreview.services import access, accounts, forge_setup
from tests.support.app import connect
from tests.support.github_replies import Reply


def sees(user, repository):
    return repository in access.visible_repositories(user)


def an_hour_later():
    Membership.objects.update(checked_at=None)
    access.recheck_overdue()


def test_a_private_repository_takes_both_a_role_and_access_at_the_forge(site, hosted):
    repository, guest = hosted(site), connect(site, "guest").user
    site.set_access(repository.name, "guest", "read")
    assert not sees(guest, repository)
    access.let_in(repository, guest, Role.VIEWER, is_granted=False)
    assert sees(guest, repository)
    site.set_access(repository.name, "guest", None)
    an_hour_later()
    assert not sees(guest, repository)
    access.let_in(repository, guest, Role.VIEWER, is_granted=True)
    assert sees(guest, repository)


def test_an_outage_or_a_rate_limit_is_not_lost_access(github, hosted):
    repository, guest = hosted(github), connect(github, "guest").user
    github.set_access(repository.name, "guest", "read")
    access.let_in(repository, guest, Role.VIEWER, is_granted=False)
    for mishap in (Reply(503), Reply(403, {"message": "API rate limit exceeded"}), Reply(200, b"<html>")):
        github.mishaps["GET /api/v3/repos/.*"] = mishap
        an_hour_later()
        assert not github.mishaps
        assert sees(guest, repository)


def test_a_forge_login_that_equals_an_admins_name_is_another_person(app, github):
    User.objects.create_superuser("Guest")
    user = connect(github, "guest").user
    assert (user.username, user.is_superuser) == ("guest-2", False)
    assert connect(github, "guest").user == user


def test_an_admin_can_connect_an_account_that_they_first_signed_in_with_by_mistake(admin, github):
    connect(github, "owner")
    assert connect(github, "owner", admin).user == admin
    assert list(User.objects.all()) == [admin]


def test_an_account_in_use_is_not_taken_over(repository, admin, github):
    access.let_in(repository, connect(github, "guest").user, Role.VIEWER, is_granted=True)
    with pytest.raises(UserError, match="already belongs to guest"):
        connect(github, "guest", admin)


def test_a_token_is_neither_in_the_database_nor_in_the_clone(github, hosted):
    repository = hosted(github)
    token = unseal(repository.credential.sealed_access_token)
    stored = serialize("json", [*Account.objects.all(), *Forge.objects.all(), repository])
    assert token.startswith("gho_")
    assert token not in stored
    assert '"client-secret"' not in stored
    assert not any(token.encode() in path.read_bytes() for path in repository.folder.rglob("*") if path.is_file())


def test_a_changed_key_asks_for_the_account_to_be_reconnected(app, github, settings):
    account = connect(github, "owner")
    settings.ENCRYPTION_KEY = "another"
    with pytest.raises(TokenRefusedError, match="Reconnect"):
        accounts.client_for(account)


@pytest.fixture
def expiring(app, github):
    github.token_lifetime = 10
    forge = forge_setup.add_forge("github", github.url, "client-id", "client-secret")
    account = accounts.connect(forge, Grant.parse(github.grant("owner")), None)
    github.token_lifetime = 28_800
    return account


@pytest.mark.django_db(transaction=True)
def test_workers_that_meet_an_expiring_token_together_refresh_it_once(expiring):
    def ask(account):
        try:
            return accounts.client_for(account).person().login
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(ask, [Account.objects.get() for _ in range(4)])) == {"owner"}
    assert Account.objects.get().expires_at > expiring.expires_at


def test_a_refresh_that_is_refused_asks_for_the_account_to_be_reconnected(expiring, github):
    github.revoke_tokens("owner")
    with pytest.raises(TokenRefusedError, match="Reconnect"):
        accounts.client_for(expiring)
