"""How a repository stands: its findings over time, by folder and by rule, and its scans."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from docsreview.services import overview, writing
from docsreview.services.listing import Filters, Listing
from docsreview.views import triage_parts
from docsreview.views.chart import line_chart
from docsreview.views.guards import get_repository

SCANS_ON_A_PAGE = 15
_CHARTED = {kind: label for kind, label in triage_parts.KINDS.items() if kind != writing.KIND}


@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    scans = Paginator(repository.scans.defer("skipped").order_by("-id"), SCANS_ON_A_PAGE)
    context = {
        "repository": repository,
        "tabs": triage_parts.totals(Listing(repository, Filters()))["tabs"],
        "chart": line_chart(overview.history(repository), _CHARTED),
        "folders": overview.worst_folders(repository),
        "rules": overview.acceptance(repository),
        "page": scans.get_page(request.GET.get("page")),
    }
    return render(request, "overview.html", context)


@require_safe
def skipped(request: HttpRequest, repository_id: int, scan_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    scan = get_object_or_404(repository.scans, pk=scan_id)
    return render(request, "skipped.html", {"repository": repository, "scan": scan})
