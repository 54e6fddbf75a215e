"""A repository's settings: what is checked, with whose credential, and who is let in."""

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from docsreview.engine.rules import RULES
from docsreview.errors import UserError
from docsreview.models import Repository, Role, User
from docsreview.services import access, repositories
from docsreview.views.forms import MemberForm, RepositoryForm
from docsreview.views.guards import get_repository, person


def _back(request: HttpRequest, repository: Repository) -> HttpResponse:
    """To the settings, unless the person has just given up the right to see them."""
    if not access.has_role(person(request), repository, Role.ADMIN):
        return redirect("home")
    return redirect(reverse("repository-settings", args=[repository.pk]))


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    form = RepositoryForm(repository, request.POST if request.method == "POST" else None)
    if form.is_valid():
        repositories.configure(repository, form.cleaned_data["branch"], form.check_settings())
        return redirect(repository)
    others = User.objects.filter(is_active=True, is_superuser=False).exclude(memberships__repository=repository)
    context = {
        "repository": repository,
        "form": form,
        "rules": RULES.values(),
        "roles": Role.choices,
        "memberships": repository.memberships.select_related("user").order_by(Lower("user__username")),
        "others": others.prefetch_related("accounts__forge").order_by(Lower("username")),
    }
    return render(request, "repository_settings.html", context)


@require_POST
def use_credential(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    messages.success(request, f"Scans now use the token of {repositories.use_credential(repository, person(request))}.")
    return _back(request, repository)


@require_POST
def let_in(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise UserError("Choose a person who has signed in, and a role.")
    user, role = form.cleaned_data["user"], form.cleaned_data["role"]
    # A local folder has no forge to ask, so letting somebody in is the explicit grant.
    access.let_in(repository, user, role, is_granted=form.cleaned_data["is_granted"] or repository.is_local)
    if access.has_role(user, repository, role):
        messages.success(request, f"{user} now has the {role.label.lower()} role.")
    else:
        messages.warning(
            request,
            f"{user} has the role, but cannot read this private repository at {repository.forge}. "
            'Give them access there, or tick "Without forge access".',
        )
    return _back(request, repository)


@require_POST
def shut_out(request: HttpRequest, repository_id: int, user_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    access.shut_out(repository, get_object_or_404(User, pk=user_id))
    return _back(request, repository)


@require_POST
def remove(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    # The one action that cannot be undone.
    if request.POST.get("name", "").strip().casefold() != repository.name.casefold():
        raise UserError(f"Nothing was removed. Type {repository.name} to confirm.")
    repositories.remove(repository)
    messages.success(request, f"Removed {repository}, with its findings and its clone.")
    return redirect("home")
