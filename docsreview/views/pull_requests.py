"""Where accepted fixes go: a pull request, or a patch."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from docsreview.models import PullRequest, Repository, Role, State
from docsreview.services import changes, publishing
from docsreview.views.excerpts import MAX_PATCH_LINES, file_diffs
from docsreview.views.guards import get_repository, is_fragment_request, person

MAX_LISTED_FIXES = 200


def _patch_name(repository: Repository) -> str:
    return f"{slugify(repository.name.replace('/', '-')) or 'docs'}-fixes.patch"


def _get_pull_request(request: HttpRequest, repository_id: int, pull_request_id: int, role: Role) -> PullRequest:
    return get_object_or_404(get_repository(request, repository_id, role).pull_requests, pk=pull_request_id)


@require_safe
def changes_page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    built = changes.build_patch(repository)
    context = {
        "repository": repository,
        "change": built.change,
        "diffs": file_diffs(built.data),
        "is_cut": built.data.count(b"\n") > MAX_PATCH_LINES,
        "patch_name": _patch_name(repository),
    }
    return render(request, "changes.html", context)


@require_safe
def patch(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    built = changes.build_patch(repository)
    # Nobody should take a patch for complete when it is not.
    if not built.data or (built.change.left_out and "partial" not in request.GET):
        return redirect("changes", repository.pk)
    disposition = content_disposition_header(True, _patch_name(repository))
    return HttpResponse(built.data, content_type="text/x-diff", headers={"Content-Disposition": disposition})


@require_POST
def create(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    return redirect(publishing.request_pull_request(repository, person(request)))


@require_safe
def page(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.VIEWER)
    context = {"repository": pull_request.repository, "pull_request": pull_request}
    if is_fragment_request(request):
        if not pull_request.is_active:
            return HttpResponseClientRefresh()
        return render(request, "progress.html", {"job": pull_request})
    findings = pull_request.findings.select_related("decision").order_by("position", "id")
    listed = {"findings": findings[:MAX_LISTED_FIXES], "fix_count": findings.count()}
    return render(request, "pull_request.html", {**context, **listed})


@require_POST
def retry(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.REVIEWER)
    publishing.retry(pull_request, person(request))
    return redirect(pull_request)


@require_POST
def abandon(request: HttpRequest, repository_id: int, pull_request_id: int) -> HttpResponse:
    pull_request = _get_pull_request(request, repository_id, pull_request_id, Role.REVIEWER)
    publishing.abandon(pull_request)
    messages.success(request, "The fixes are back under Accepted.")
    return redirect(f"{pull_request.repository.get_absolute_url()}?state={State.ACCEPTED}")
