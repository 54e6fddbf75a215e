"""The audit trail: the whole site's, and one repository's."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from docsreview.models import AuditEntry, Repository, Role
from docsreview.services import audit
from docsreview.views.guards import get_repository, parameter, require_site_admin

PAGE_SIZE = 50


def _render(request: HttpRequest, repository: Repository | None) -> HttpResponse:
    entries = repository.audit_entries.all() if repository else AuditEntry.objects.all()
    topic, query = parameter(request, "topic"), parameter(request, "q", 100)
    context = {
        "repository": repository,
        "page": Paginator(audit.search(entries, topic, query), PAGE_SIZE).get_page(request.GET.get("page")),
        "topics": audit.TOPICS,
        "topic": topic,
        "q": query,
    }
    return render(request, "audit.html", context)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    require_site_admin(request)
    return _render(request, None)


@require_safe
def of_repository(request: HttpRequest, repository_id: int) -> HttpResponse:
    return _render(request, get_repository(request, repository_id, Role.ADMIN))
