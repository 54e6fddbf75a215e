"""The list of repositories."""

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce, Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from docsreview.models import Finding, Scan, State
from docsreview.services import access, jobs
from docsreview.views.guards import person


def _count(state: State) -> Coalesce:
    findings = Finding.objects.filter(repository=OuterRef("pk"), state=state)
    return Coalesce(Subquery(findings.values("repository").annotate(count=Count("*")).values("count")), 0)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    newest_scan = Scan.objects.filter(repository=OuterRef("pk")).order_by("-id")
    repositories = (
        access.visible_repositories(person(request))
        .select_related("forge", "last_scan")
        .defer("last_scan__skipped")
        .annotate(
            open_count=_count(State.OPEN),
            accepted_count=_count(State.ACCEPTED),
            scan_state=Subquery(newest_scan.values("state")[:1]),
        )
        .order_by("-open_count", Lower("name"))
    )
    is_scanning = any(repository.scan_state in jobs.ACTIVE for repository in repositories)
    return render(request, "home.html", {"repositories": repositories, "is_scanning": is_scanning})
