"""A repository's settings: what is checked, when, and with whose credential."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from docsreview.engine.rules import RULES
from docsreview.errors import UserError
from docsreview.models import Act, Role
from docsreview.services import audit, repositories
from docsreview.views.forms import RepositoryForm, RoutineForm
from docsreview.views.guards import get_repository, person


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    is_routine = "scan_every_hours" in request.POST
    routine = RoutineForm(repository, request.POST if is_routine else None)
    form = RepositoryForm(repository, request.POST if request.method == "POST" and not is_routine else None)
    if form.is_valid():
        with audit.settings_change(person(request), repository):
            repositories.configure(repository, form.cleaned_data["branch"], form.check_settings())
        return redirect(repository)
    if routine.is_valid():
        with audit.settings_change(person(request), repository):
            repositories.set_routine(repository, **routine.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("repository-settings", repository.pk)
    context = {"repository": repository, "form": form, "routine": routine, "rules": RULES.values()}
    return render(request, "settings/checks.html", context)


@require_POST
def use_credential(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    account = repositories.use_credential(repository, person(request))
    audit.record(person(request), Act.CREDENTIAL_CHANGED, repository, account)
    messages.success(request, f"Scans now use the token of {account}.")
    return redirect("repository-settings", repository.pk)


@require_POST
def remove(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    # The one action that cannot be undone.
    if request.POST.get("name", "").strip().casefold() != repository.name.casefold():
        raise UserError(f"Nothing was removed. Type {repository.name} to confirm.")
    with transaction.atomic():
        audit.record(person(request), Act.REPOSITORY_REMOVED, repository, repository.source)
        repositories.remove(repository)
    messages.success(request, f"Removed {repository}, with its findings and its clone.")
    return redirect("home")
