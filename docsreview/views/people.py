"""Everyone who has signed in."""

from django.contrib import messages
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from docsreview.errors import UserError
from docsreview.models import Repository, User
from docsreview.services import access
from docsreview.views.guards import person, require_site_admin
from docsreview.views.template_tags import counted


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    people = User.objects.annotate(repository_count=Count("memberships")).prefetch_related("accounts__forge")
    return render(request, "people.html", {"people": people.order_by("-is_active", "-is_superuser", Lower("username"))})


@require_POST
def set_standing(request: HttpRequest, user_id: int) -> HttpResponse:
    require_site_admin(request)
    user, standing = get_object_or_404(User, pk=user_id), request.POST.get("standing")
    if standing not in ("admin", "member", "blocked"):
        raise UserError("No standing was chosen. Use one of the buttons beside that person.")
    scanned_for = Repository.objects.filter(credential__user=user).count()
    access.set_standing(
        user, is_site_admin=standing == "admin", is_active=standing != "blocked", changed_by=person(request)
    )
    if scanned_for and standing == "blocked":
        which = counted(scanned_for, "repository,repositories")
        messages.warning(request, f"Scans of {which} used the token of {user}, and now need another credential.")
    return redirect("people")
