"""Who may see and do what. Every query for repositories starts from `visible_repositories`."""

from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from docsreview.errors import UserError
from docsreview.forges.api import NotFoundError, RateLimitedError, RefusedError, TokenRefusedError, UnavailableError
from docsreview.models import Account, Act, Membership, Repository, Role, User
from docsreview.models.membership import FORGE_ACCESS_LASTS
from docsreview.services import accounts, audit, sources

# A little under an hour, as the schedule looks only every five minutes.
RECHECK_AFTER = timedelta(minutes=55)


def visible_repositories(user: User) -> QuerySet[Repository]:
    """Each with the person's role in it, as `role`."""
    if user.is_superuser:
        return Repository.objects.annotate(role=Value(Role.ADMIN.value))  # type: ignore[no-redef]
    at_forge = Q(memberships__has_forge_access=True, memberships__checked_at__gt=timezone.now() - FORGE_ACCESS_LASTS)
    may_read = Q(is_private=False) | Q(memberships__is_granted=True) | at_forge
    own = Repository.objects.filter(Q(memberships__user=user) & may_read)
    return own.annotate(role=F("memberships__role"))  # type: ignore[no-redef]


def has_role(user: User, repository: Repository, role: Role) -> bool:
    return user.is_active and visible_repositories(user).filter(Q(role__gte=role), pk=repository.pk).exists()


def describe_role(role: int, *, is_granted: bool) -> str:
    return Role(role).label.lower() + (", without forge access" if is_granted else "")


def let_in(repository: Repository, user: User, role: Role, *, is_granted: bool, by: User | None = None) -> None:
    with transaction.atomic():
        is_new_grant = is_granted and not repository.memberships.filter(user=user, is_granted=True).exists()
        if is_new_grant and user == by and not user.is_superuser and not repository.is_local:
            raise UserError("You cannot let yourself in without forge access. Ask another admin.")
        repository.memberships.update_or_create(
            user=user, defaults={"role": role, "is_granted": is_granted, "organisation": None}
        )
        audit.record(by, Act.LET_IN, repository, f"{user}: {describe_role(role, is_granted=is_granted)}")
    recheck_member(repository, user)


@transaction.atomic
def shut_out(repository: Repository, user: User, *, by: User | None = None) -> None:
    if repository.memberships.filter(user=user).delete()[0]:
        audit.record(by, Act.SHUT_OUT, repository, user)
        if not user.is_superuser:
            _stop_using_token(user, Repository.objects.filter(pk=repository.pk), by)


def _stop_using_token(user: User, repositories: QuerySet[Repository], by: User | None) -> None:
    """Somebody who has been shut out can no longer see what their token is used for."""
    for repository in repositories.filter(credential__user=user):
        repositories.filter(pk=repository.pk).update(credential=None)
        audit.record(by, Act.CREDENTIAL_CHANGED, repository, f"none, as {user} was shut out")


@transaction.atomic
def set_standing(user: User, *, is_site_admin: bool, is_active: bool, changed_by: User) -> None:
    if user == changed_by:
        raise UserError("You cannot change your own standing. Ask another admin.")
    User.objects.filter(pk=user.pk).update(is_superuser=is_site_admin, is_active=is_active)
    standing = "site admin" if is_site_admin else "member" if is_active else "blocked"
    audit.record(changed_by, Act.STANDING_CHANGED, detail=f"{user}: {standing}")
    if not is_active:
        _stop_using_token(user, Repository.objects.all(), changed_by)
        user.accounts.update(sealed_access_token="", sealed_refresh_token="")
        # Or unblocking them would also let in whoever has stolen a session.
        sessions = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
        own = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
        Session.objects.filter(pk__in=own).delete()


def recheck_member(repository: Repository, user: User) -> None:
    _recheck_all(repository.memberships.filter(user=user))


def recheck_person(account: Account) -> None:
    _recheck_all(account.user.memberships.filter(repository__forge=account.forge))


def recheck_unchecked(account: Account) -> None:
    _recheck_all(account.user.memberships.filter(repository__forge=account.forge, checked_at=None))


def recheck_overdue() -> None:
    is_overdue = Q(checked_at=None) | Q(checked_at__lt=timezone.now() - RECHECK_AFTER)
    _recheck_all(Membership.objects.filter(is_overdue, repository__forge__isnull=False, user__is_active=True))


def _recheck_all(memberships: QuerySet[Membership]) -> None:
    """An outage or a rate limit is not lost access."""
    silent_forges, limited_people = set(), set()
    for membership in memberships.select_related("user", "repository__forge").order_by("?"):
        forge_id = membership.repository.forge_id
        if forge_id not in silent_forges and (forge_id, membership.user_id) not in limited_people:
            try:
                _recheck(membership)
            except RateLimitedError:
                # Limits are for each token, and one person's must not put off everyone's check.
                limited_people.add((forge_id, membership.user_id))
            except UnavailableError:
                silent_forges.add(forge_id)


def _recheck(membership: Membership) -> None:
    repository = membership.repository
    account = Account.objects.filter(forge=repository.forge, user=membership.user).first()
    has_access = account is not None and _can_read(account, repository)
    with transaction.atomic():
        row = Membership.objects.filter(pk=membership.pk)
        is_lost = not has_access and row.filter(has_forge_access=True, is_granted=False).update(has_forge_access=False)
        row.update(has_forge_access=has_access, checked_at=timezone.now())
        if is_lost and repository.is_private:
            audit.record(None, Act.ACCESS_ENDED, repository, membership.user)


def _can_read(account: Account, repository: Repository) -> bool:
    try:
        client = accounts.client_for(account)
        sources.look_up(repository, client)
        if repository.is_private:
            client.check_code_access(repository.name)
    except NotFoundError:
        # Anyone can read a public repository, so this one no longer is.
        repository.is_private = True
        Repository.objects.filter(pk=repository.pk).update(is_private=True)
        return False
    except (TokenRefusedError, RefusedError):
        return False
    return True
