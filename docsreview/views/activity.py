"""Scans: starting one, and watching it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRefresh

from docsreview.models import Role
from docsreview.services import scanning
from docsreview.views.guards import get_repository


@require_POST
def scan(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    scanning.request_scan(repository)
    return redirect(repository)


@require_safe
def scan_progress(request: HttpRequest, repository_id: int, scan_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    watched = get_object_or_404(repository.scans.defer("skipped"), pk=scan_id)
    # A list never changes under a reviewer, but a page without one has nothing to lose.
    if not watched.is_active and "reload" in request.GET:
        return HttpResponseClientRefresh()
    context = {"repository": repository, "scan": watched, "is_watching": True}
    return render(request, "triage/scan.html#status", context, status=200 if watched.is_active else HTMX_STOP_POLLING)
