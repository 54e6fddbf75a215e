"""Adding a repository: from one's own list at a forge, or by its public address."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from docsreview.errors import UserError
from docsreview.models import Account, Act, Forge, Repository
from docsreview.services import accounts, audit, repositories
from docsreview.views.guards import person, require_site_admin
from docsreview.views.sign_in import render_with_forges


def _added(request: HttpRequest, repository: Repository) -> HttpResponse:
    audit.record(person(request), Act.REPOSITORY_ADDED, repository, repository.source)
    return redirect(repository)


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    context = {"address": request.POST.get("address", "")}
    if request.method == "POST":
        try:
            return _added(request, repositories.add_public(context["address"]))
        except UserError as error:
            context["problem"] = str(error)
    return render_with_forges(request, "add_repository.html", context)


def _own_account(request: HttpRequest, slug: str) -> Account:
    require_site_admin(request)
    return accounts.account_at(get_object_or_404(Forge, slug=slug), person(request))


@require_safe
def choices(request: HttpRequest, slug: str) -> HttpResponse:
    account = _own_account(request, slug)
    context: dict[str, Any] = {"forge": account.forge, "query": request.GET.get("q", "")[:200]}
    try:
        found = repositories.search_forge(account, context["query"])
    except UserError as error:
        context["problem"] = str(error)
    else:
        added = dict(account.forge.repositories.values_list("remote_id", "pk"))
        context |= {"choices": [(each, added.get(each.id)) for each in found.repositories], "has_more": found.has_more}
    return render(request, "add_repository.html#choices", context)


@require_POST
def pick(request: HttpRequest, slug: str) -> HttpResponse:
    return _added(request, repositories.add_from_forge(_own_account(request, slug), request.POST.get("name", "")))
