"""A repository's settings: what is checked, when, and with whose credential."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from docsreview.engine.rules import RULES
from docsreview.errors import UserError
from docsreview.models import Role
from docsreview.services import repositories
from docsreview.views.forms import RepositoryForm, RoutineForm
from docsreview.views.guards import get_repository, person


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    is_routine = "scan_every_hours" in request.POST
    routine = RoutineForm(repository, request.POST if is_routine else None)
    form = RepositoryForm(repository, request.POST if request.method == "POST" and not is_routine else None)
    if form.is_valid():
        repositories.configure(repository, form.cleaned_data["branch"], form.check_settings())
        return redirect(repository)
    if routine.is_valid():
        repositories.set_routine(repository, **routine.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("repository-settings", repository.pk)
    context = {"repository": repository, "form": form, "routine": routine, "rules": RULES.values()}
    return render(request, "settings/checks.html", context)


@require_POST
def use_credential(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    messages.success(request, f"Scans now use the token of {repositories.use_credential(repository, person(request))}.")
    return redirect("repository-settings", repository.pk)


@require_POST
def remove(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    # The one action that cannot be undone.
    if request.POST.get("name", "").strip().casefold() != repository.name.casefold():
        raise UserError(f"Nothing was removed. Type {repository.name} to confirm.")
    repositories.remove(repository)
    messages.success(request, f"Removed {repository}, with its findings and its clone.")
    return redirect("home")
