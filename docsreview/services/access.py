"""Who may see and do what. Every query for repositories starts from `visible_repositories`."""

import contextlib
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RefusedError, TokenRefusedError, UnavailableError
from docsreview.models import Account, Membership, Repository, Role, User
from docsreview.services import accounts, sources

# A little under an hour, as the schedule looks only every five minutes.
RECHECK_AFTER = timedelta(minutes=55)


def visible_repositories(user: User) -> QuerySet[Repository]:
    """Each with the person's role in it, as `role`."""
    if user.is_superuser:
        return Repository.objects.annotate(role=Value(Role.ADMIN.value))  # type: ignore[no-redef]
    may_read = Q(is_private=False) | Q(memberships__is_granted=True) | Q(memberships__has_forge_access=True)
    own = Repository.objects.filter(Q(memberships__user=user) & may_read)
    return own.annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def has_role(user: User, repository: Repository, role: Role) -> bool:
    return user.is_active and visible_repositories(user).filter(Q(role__gte=role), pk=repository.pk).exists()


def let_in(repository: Repository, user: User, role: Role, *, is_granted: bool) -> Membership:
    membership, _ = repository.memberships.update_or_create(
        user=user, defaults={"role": role, "is_granted": is_granted, "organisation": None}
    )
    with contextlib.suppress(UnavailableError):
        _recheck(membership)
    return membership


def shut_out(repository: Repository, user: User) -> None:
    repository.memberships.filter(user=user).delete()


@transaction.atomic
def set_standing(user: User, *, is_site_admin: bool, is_active: bool, changed_by: User) -> None:
    if user == changed_by:
        raise UserError("You cannot change your own standing. Ask another admin.")
    User.objects.filter(pk=user.pk).update(is_superuser=is_site_admin, is_active=is_active)


def recheck_person(account: Account) -> None:
    _recheck_all(account.user.memberships.filter(repository__forge=account.forge))


def recheck_unchecked(account: Account) -> None:
    _recheck_all(account.user.memberships.filter(repository__forge=account.forge, checked_at=None))


def recheck_overdue() -> None:
    is_overdue = Q(checked_at=None) | Q(checked_at__lt=timezone.now() - RECHECK_AFTER)
    _recheck_all(Membership.objects.filter(is_overdue, repository__forge__isnull=False, user__is_active=True))


def _recheck_all(memberships: QuerySet[Membership]) -> None:
    silent_forges = set()
    for membership in memberships.select_related("user", "repository__forge").order_by("?"):
        if membership.repository.forge_id not in silent_forges:
            try:
                _recheck(membership)
            except UnavailableError:
                # An outage or a rate limit is not lost access.
                silent_forges.add(membership.repository.forge_id)


def _recheck(membership: Membership) -> None:
    repository = membership.repository
    account = Account.objects.filter(forge=repository.forge, user=membership.user).first()
    membership.has_forge_access = False
    if account:
        try:
            sources.look_up(repository, accounts.client_for(account))
            membership.has_forge_access = True
        except NotFoundError:
            # Anyone can read a public repository, so this one no longer is.
            repository.is_private = True
            repository.save(update_fields=["is_private"])
        except (TokenRefusedError, RefusedError):
            pass
    Membership.objects.filter(pk=membership.pk).update(
        has_forge_access=membership.has_forge_access, checked_at=timezone.now()
    )
