import pytest
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.models import Invitation, Role, User
from docsreview.services import access, invitations
from tests.support.app import connect
from tests.support.findings import unscanned_repository
from tests.support.github import Reply

JOINING = {"username": "guest", "password1": "a long password", "password2": "a long password"}


def role_of(user, repository):
    return next((each.role for each in access.visible_repositories(user).filter(pk=repository.pk)), None)


def test_a_link_lets_one_person_in_once(client, admin):
    repository = unscanned_repository()
    link = invitations.issue(repository, admin, Role.REVIEWER, is_granted=True)
    assert link.split("/")[2] not in str(list(Invitation.objects.values()))
    assert "too short" in client.post(link, {**JOINING, "password1": "x", "password2": "x"}).text
    assert client.post(link, JOINING).url == repository.get_absolute_url()
    assert role_of(User.objects.get(username="guest"), repository) == Role.REVIEWER
    assert client.get(link).status_code == 404

    client.post(invitations.issue(repository, admin, Role.VIEWER, is_granted=False))
    assert role_of(User.objects.get(username="guest"), repository) == Role.REVIEWER


def test_a_link_ends_with_its_time_and_with_its_makers_rights(client, app):
    repository, maker = unscanned_repository(), User.objects.create_user("maker")
    access.let_in(repository, maker, Role.ADMIN, is_granted=True)
    expired = invitations.issue(repository, maker, Role.ADMIN, is_granted=True)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(expired, JOINING).status_code == 404
    orphaned = invitations.issue(repository, maker, Role.ADMIN, is_granted=True)
    access.shut_out(repository, maker)
    assert client.post(orphaned, JOINING).status_code == 404


def test_members_of_an_organisation_have_its_role_while_they_belong_and_can_read(site, hosted, admin):
    repository, name, account = hosted(site), site.create_organisation(), connect(site, "guest")
    with pytest.raises(UserError, match="no organisation by that name"):
        invitations.invite_organisation(repository, admin, "nobody", Role.VIEWER)
    invited = invitations.invite_organisation(repository, admin, f"{site.url}/{name}/", Role.REVIEWER)
    site.set_member(name, "guest", True)
    invitations.sync_everyone()
    assert role_of(account.user, repository) is None
    site.set_access(repository.name, "guest", "read")
    access.recheck_person(account)
    assert role_of(account.user, repository) == Role.REVIEWER
    if site.kind == "github":
        site.mishaps["GET /api/v3/user/orgs"] = Reply(503)
        invitations.sync(account)
        assert role_of(account.user, repository) == Role.REVIEWER

    site.set_member(name, "guest", False)
    invitations.sync_everyone()
    assert role_of(account.user, repository) is None

    # A role of their own owes nothing to the organisation.
    access.let_in(repository, account.user, Role.VIEWER, is_granted=False)
    site.set_member(name, "guest", True)
    invitations.sync(account)
    invited.delete()
    assert role_of(account.user, repository) == Role.VIEWER
