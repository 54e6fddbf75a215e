"""The checks that views start with."""

from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from docsreview.models import Repository, Role, User
from docsreview.services import access


def person(request: HttpRequest) -> User:
    """Who is signed in. The middleware lets nobody else reach a view that is not marked as public."""
    return cast(User, request.user)


def parameter(request: HttpRequest, name: str, limit: int = 300) -> str:
    """A value from the address, as a database can take it."""
    return request.GET.get(name, "").replace("\0", "").strip()[:limit]


def is_fragment_request(request: HttpRequest) -> bool:
    return bool(HtmxDetails(request))


def require_site_admin(request: HttpRequest) -> None:
    if not person(request).is_superuser:
        raise PermissionDenied("Only an admin of this site can do that. Ask one of them.")


def get_repository(request: HttpRequest, repository_id: int, role: Role = Role.VIEWER) -> Repository:
    """To an outsider a repository does not exist. A member whose role is too low is told so."""
    visible = (
        access.visible_repositories(person(request)).select_related("forge", "last_scan").defer("last_scan__skipped")
    )
    repository = get_object_or_404(visible, pk=repository_id)
    if repository.role < role:
        raise PermissionDenied(f"That takes the {role.label.lower()} role in {repository}. Ask one of its admins.")
    return repository
