"""A repository's pull requests: how they were received, and each one's page."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from docsreview.models import Act, PullRequest, Role, State
from docsreview.services import acceptance, audit, jobs, listing, proposing, status
from docsreview.views.guards import get_repository, is_fragment_request, person

MAX_LISTED_FIXES = 200
PAGE_SIZE = 30


def _get_pull_request(request: HttpRequest, repository_id: int, pull_request_id: int, role: Role) -> PullRequest:
    return get_object_or_404(get_repository(request, repository_id, role).pull_requests, pk=pull_request_id)


@require_safe
def index(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    found = repository.pull_requests.select_related("author").annotate(fix_count=Count("findings"))
    light = found.defer("body", "fix_list", "staged", "shown", "included", "left_out").order_by("-id")
    context = {
        "repository": repository,
        "acceptance": acceptance.of(repository.pull_requests.all()),
        "page": Paginator(light, PAGE_SIZE).get_page(request.GET.get("page")),
        "is_busy": repository.pull_requests.filter(state__in=jobs.ACTIVE).exists(),
    }
    return render(request, "pull_requests/index.html", context)


@require_safe
def page(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.VIEWER)
    if is_fragment_request(request):
        if not pull_request.is_active:
            return HttpResponseClientRefresh()
        return render(request, "progress.html", {"job": pull_request})
    repository = pull_request.repository
    findings = pull_request.findings.select_related("decision").order_by("position", "id")
    may_add = repository.may_review and proposing.joinable(repository, person(request)).filter(pk=pull_request.pk)
    context = {
        "repository": repository,
        "pull_request": pull_request,
        "findings": findings[:MAX_LISTED_FIXES],
        "fix_count": findings.count(),
        "addable": listing.accepted(repository).count() if may_add else 0,
    }
    return render(request, "pull_requests/page.html", context)


@require_POST
def retry(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.REVIEWER)
    status.retry(pull_request, person(request))
    return redirect(pull_request)


@require_POST
def abandon(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.REVIEWER)
    with transaction.atomic():
        proposing.abandon(pull_request)
        audit.record_pull_request(person(request), Act.PULL_REQUEST_ABANDONED, pull_request)
    messages.success(request, "The fixes that did not go out are back under Accepted.")
    return redirect(f"{pull_request.repository.get_absolute_url()}?state={State.ACCEPTED}")
