"""A repository's external links: whether they are probed, how far that is, and those that are unverified."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from docsreview.models import LinkCheck, Role
from docsreview.net.probe import is_offline
from docsreview.services import audit, external_links, jobs, scanning
from docsreview.views.guards import get_repository, is_fragment_request, person

PAGE_SIZE = 100


@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    check = LinkCheck.objects.filter(repository=repository).defer("links", "unreached").first()
    # A scan comes before probing, to list the links, and after it, to save the findings.
    job = (
        check if check and check.is_active else repository.scans.filter(state__in=jobs.ACTIVE).defer("skipped").first()
    )
    if is_fragment_request(request):
        return render(request, "progress.html", {"job": job}) if job else HttpResponseClientRefresh()
    context: dict[str, object] = {
        "repository": repository,
        "check": check,
        "job": job,
        "is_wanted": external_links.is_wanted(repository),
        "is_offline": is_offline(),
    }
    if check and external_links.is_on(repository):
        counts, unverified = external_links.standing(check)
        context["counts"] = {state: counts[state] for state in ("alive", "broken", "unverified", "skipped")}
        context["unverified"] = Paginator(unverified, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "links.html", context)


@require_POST
def switch(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.ADMIN)
    repository.probes_links = request.POST.get("probing") == "on"
    with audit.settings_change(person(request), repository):
        repository.save(update_fields=["probes_links"])
    if external_links.is_on(repository):
        scanning.request_scan(repository)
    return redirect("links", repository.pk)
