"""The list of repositories."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from docsreview.services import jobs, overview
from docsreview.views.guards import parameter, person

PAGE_SIZE = 30


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = parameter(request, "q")
    listed = Paginator(overview.ranked_ids(person(request), query), PAGE_SIZE).get_page(request.GET.get("page"))
    repositories = overview.summaries(list(listed))
    is_scanning = any(vars(repository)["scan_state"] in jobs.ACTIVE for repository in repositories)
    context = {"repositories": repositories, "page": listed, "q": query, "is_scanning": is_scanning}
    return render(request, "home.html", context)
