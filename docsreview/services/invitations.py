"""Letting people in without picking them from a list: by a link, or as members of an organisation at the forge."""

import contextlib
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from docsreview.celery import app
from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RateLimitedError, RefusedError, TokenRefusedError, UnavailableError
from docsreview.models import Account, Act, Invitation, InvitedOrganisation, Membership, Repository, Role, User
from docsreview.services import access, accounts, audit, identity

LIFETIME = timedelta(days=7)
SPENT = "This invitation has been used, was withdrawn or has expired. Ask an admin for a new one."


@transaction.atomic
def issue(repository: Repository, admin: User, role: Role, *, is_granted: bool) -> str:
    """The path of a new link. Only its digest is kept."""
    token = secrets.token_urlsafe(32)
    repository.invitations.filter(expires_at__lte=timezone.now()).delete()
    repository.invitations.create(
        digest=identity.digest(token),
        role=role,
        is_granted=is_granted,
        invited_by=admin,
        expires_at=timezone.now() + LIFETIME,
    )
    audit.record(admin, Act.INVITED, repository, access.describe_role(role, is_granted=is_granted))
    return reverse("invitation", args=[token])


def _describe(invitation: Invitation) -> str:
    return f"{access.describe_role(invitation.role, is_granted=invitation.is_granted)}, from {invitation.invited_by}"


@transaction.atomic
def withdraw(invitation: Invitation, admin: User) -> None:
    audit.record(admin, Act.INVITATION_WITHDRAWN, invitation.repository, _describe(invitation))
    invitation.delete()


def waiting() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).select_related("repository", "invited_by")


def find(token: str) -> Invitation | None:
    """A link is worth no more than the rights that its maker still has."""
    found = waiting().filter(digest=identity.digest(token)).first()
    return found if found and access.has_role(found.invited_by, found.repository, Role.ADMIN) else None


def redeem(invitation: Invitation, get_user: Callable[[], User]) -> User:
    """It never takes away from what the person has already."""
    with transaction.atomic():
        deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
        if not deleted:
            raise UserError(SPENT)
        user = get_user()
        membership, _ = invitation.repository.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        membership.role = max(membership.role, invitation.role)
        # Nobody frees themselves from needing access at the forge.
        membership.is_granted |= invitation.is_granted and user != invitation.invited_by
        membership.organisation = None
        membership.save()
        audit.record(user, Act.INVITATION_USED, invitation.repository, _describe(invitation))
    access.recheck_member(invitation.repository, user)
    return user


def invite_organisation(repository: Repository, admin: User, typed: str, role: Role) -> InvitedOrganisation:
    forge = repository.forge
    if forge is None:
        raise UserError("This repository does not come from a forge, so it knows no organisations. Invite by link.")
    name = typed.strip().removeprefix(forge.url).strip("/@ ").removeprefix("orgs/").partition("/")[0]
    client = accounts.client_for(repository.credential or accounts.account_at(forge, admin))
    try:
        if not name.strip(".") or len(name) > 100:
            raise NotFoundError
        found = client.organisation(name)
    except NotFoundError:
        raise UserError(f"{forge} shows no organisation by that name. Type it as it stands in its address.") from None
    with transaction.atomic():
        organisation, _ = repository.organisations.update_or_create(
            remote_id=found.id, defaults={"name": found.name, "role": role}
        )
        organisation.memberships.update(role=role)
        audit.record(admin, Act.ORGANISATION_INVITED, repository, f"{found.name}: {role.label.lower()}")
    # Those who have signed in already. Should the message be lost, the hourly round lets them in.
    with contextlib.suppress(BrokerError, OSError):
        app.send_task("sync_organisations", retry=False)
    return organisation


@transaction.atomic
def drop_organisation(organisation: InvitedOrganisation, admin: User) -> None:
    audit.record(admin, Act.ORGANISATION_DROPPED, organisation.repository, organisation.name)
    organisation.delete()


def sync_everyone() -> None:
    inviting = InvitedOrganisation.objects.values("repository__forge")
    silent_forges = set()
    for account in Account.objects.filter(forge__in=inviting, user__is_active=True).select_related("forge", "user"):
        if account.forge_id not in silent_forges:
            try:
                _sync(account)
            except RateLimitedError:
                # Limits are for each token, so the next person's may do.
                continue
            except UnavailableError:
                silent_forges.add(account.forge_id)


def sync(account: Account) -> None:
    """Gives and takes the roles that the person has through organisations. An outage changes nothing."""
    with contextlib.suppress(UnavailableError):
        _sync(account)


def _sync(account: Account) -> None:
    invited = InvitedOrganisation.objects.filter(repository__forge=account.forge)
    if not invited.exists():
        return
    try:
        own = [each.id for each in accounts.client_for(account).own_organisations()]
    except (TokenRefusedError, RefusedError, NotFoundError):
        own = []
    with transaction.atomic():
        # The highest role comes last, and so wins.
        best = {each.repository_id: each for each in invited.filter(remote_id__in=own).order_by("role")}
        through_any = Membership.objects.filter(user=account.user, organisation__in=invited)
        through_any.exclude(repository__in=best).delete()
        for repository_id, organisation in best.items():
            fields = {"role": organisation.role, "organisation": organisation}
            if not through_any.filter(repository=repository_id).update(**fields):
                Membership.objects.get_or_create(fields, user=account.user, repository_id=repository_id)
    access.recheck_unchecked(account)
