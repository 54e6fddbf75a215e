from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.api import TokenRefusedError
from docsreview.forges.values import Grant
from docsreview.models import Account, Act, AuditEntry, Membership, Role, User
from docsreview.services import access, accounts, forge_setup, invitations, keys, proposing, repositories
from tests.support.app import connect, decide, finished, rescan
from tests.support.github_replies import Reply


def sees(user, repository):
    return repository in access.visible_repositories(user)


def an_hour_later():
    Membership.objects.update(checked_at=F("checked_at") - timedelta(hours=1))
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


def test_the_forges_word_lasts_for_a_day(github, hosted, client, admin):
    repository, guest = hosted(github), connect(github, "guest").user
    github.set_access(repository.name, "guest", "read")
    access.let_in(repository, guest, Role.VIEWER, is_granted=False)
    Membership.objects.update(checked_at=F("checked_at") - timedelta(days=1))
    assert not sees(guest, repository)
    client.force_login(admin)
    assert "until the forge confirms" in client.get(reverse("members", args=[repository.pk])).text
    access.recheck_overdue()
    assert sees(guest, repository)


def test_one_persons_rate_limit_does_not_put_off_the_others_checks(github, hosted, admin):
    repository = hosted(github)
    github.set_access(repository.name, "guest", "read")
    for user in (admin, connect(github, "guest").user):
        access.let_in(repository, user, Role.VIEWER, is_granted=False)
    github.mishaps["GET /api/v3/repos/.*"] = Reply(403, {"message": "API rate limit exceeded"})
    started = timezone.now()
    an_hour_later()
    assert Membership.objects.filter(checked_at__gt=started).count() == 1


@pytest.mark.forge
@pytest.mark.parametrize("way", ["removed here", "removed at the forge", "token revoked"])
def test_a_person_who_has_left_loses_a_private_repository_in_mid_session(gitea, hosted, client, admin, way):
    repository, guest = hosted(gitea), connect(gitea, "guest").user
    gitea.set_access(repository.name, "guest", "write")
    access.let_in(repository, guest, Role.REVIEWER, is_granted=False)
    client.force_login(guest)
    finding = repository.findings.get(text="recieve")
    assert "recieve" in client.get(finding.get_absolute_url()).text
    decide(repository, guest, text="seperate")
    (waiting,) = proposing.open_in_one_click(repository, guest)

    if way == "removed here":
        access.shut_out(repository, guest, by=admin)
    else:
        gitea.revoke_tokens("guest") if way == "token revoked" else gitea.set_access(repository.name, "guest", None)
        an_hour_later()

    assert client.get(finding.get_absolute_url()).status_code == 404
    assert repository.name not in client.get("/").text
    decision = {"shown": f"{finding.pk}:0", "verdict": "dismissed"}
    assert client.post(reverse("decide", args=[repository.pk]), decision).status_code == 404
    assert "no longer a reviewer" in finished(waiting).error
    assert gitea.pull_requests(repository.name) == []
    act = Act.SHUT_OUT if way == "removed here" else Act.ACCESS_ENDED
    assert AuditEntry.objects.get(act=act, repository=repository).detail == "guest"


@pytest.mark.forge
def test_a_team_that_may_read_only_the_issues_does_not_see_the_code(gitea, admin):
    organisation = gitea.create_organisation()
    name = gitea.api("POST", f"/orgs/{organisation}/repos", json={"name": "widgets", "private": True}).json()[
        "full_name"
    ]
    fields = {"name": "helpers", "includes_all_repositories": True, "permission": "read"}
    with_code, without = ({"units_map": dict.fromkeys(each, "read")} for each in (["repo.code"], ["repo.issues"]))
    team = gitea.api("POST", f"/orgs/{organisation}/teams", json=fields | with_code).json()["id"]
    gitea.api("PUT", f"/teams/{team}/members/guest")
    repository, guest = repositories.add_from_forge(connect(gitea, "owner", admin), name), connect(gitea, "guest")
    access.let_in(repository, guest.user, Role.VIEWER, is_granted=False)
    assert sees(guest.user, repository)
    gitea.api("PATCH", f"/teams/{team}", json=fields | without)
    assert accounts.client_for(guest).repository(name).name == name
    an_hour_later()
    assert not sees(guest.user, repository)


@pytest.mark.forge
def test_a_repository_that_turns_private_is_hidden_from_members_who_cannot_read_it(gitea, hosted):
    repository, guest = hosted(gitea, private=False), connect(gitea, "guest").user
    access.let_in(repository, guest, Role.VIEWER, is_granted=False)
    assert sees(guest, repository)
    gitea.api("PATCH", f"/repos/{repository.name}", json={"private": True})
    an_hour_later()
    assert not sees(guest, repository)


def test_an_admin_of_a_repository_cannot_free_themselves_from_the_forge(github, hosted):
    repository, guest = hosted(github), connect(github, "guest").user
    github.set_access(repository.name, "guest", "read")
    access.let_in(repository, guest, Role.ADMIN, is_granted=False)
    with pytest.raises(UserError, match="cannot let yourself in"):
        access.let_in(repository, guest, Role.ADMIN, is_granted=True, by=guest)
    link = invitations.issue(repository, guest, Role.ADMIN, is_granted=True)
    invitations.redeem(invitations.find(link.split("/")[2]), lambda: guest)
    github.set_access(repository.name, "guest", None)
    an_hour_later()
    assert not sees(guest, repository)


@pytest.mark.parametrize("is_blocked", [False, True])
def test_scans_stop_using_the_token_of_somebody_who_is_shut_out(github, hosted, admin, client, is_blocked):
    repository, guest = hosted(github), connect(github, "guest").user
    github.set_access(repository.name, "guest", "read")
    access.let_in(repository, guest, Role.ADMIN, is_granted=False)
    repositories.use_credential(repository, guest)
    client.force_login(admin)
    path = (
        reverse("set-standing", args=[guest.pk]) if is_blocked else reverse("shut-out", args=[repository.pk, guest.pk])
    )
    assert "used the token of guest" in client.post(path, {"standing": "blocked"}, follow=True).text
    assert "Nobody's credential is set" in rescan(repository).error
    assert (guest.accounts.get().sealed_access_token == "") == is_blocked


def test_removing_somebody_whom_an_organisation_lets_in_again_says_so(github, hosted, admin, client):
    repository, guest, name = hosted(github), connect(github, "guest").user, github.create_organisation()
    github.set_member(name, "guest", True)
    invitations.invite_organisation(repository, admin, name, Role.VIEWER)
    access.let_in(repository, guest, Role.ADMIN, is_granted=True)
    client.force_login(admin)
    page = client.post(reverse("shut-out", args=[repository.pk, guest.pk]), follow=True).text
    assert f"guest still has a role as a member of {name}" in page
    assert list(guest.memberships.values_list("role", "is_granted")) == [(Role.VIEWER, False)]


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


def test_a_token_that_was_sealed_anew_meanwhile_is_still_refreshed(expiring, settings):
    settings.OLD_ENCRYPTION_KEY, settings.ENCRYPTION_KEY = settings.ENCRYPTION_KEY, "another"
    keys.reseal()
    accounts.client_for(expiring)
    assert Account.objects.get().expires_at > timezone.now() + timedelta(hours=1)
