"""The forge's documentation issues, as a to-do list."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from docsreview.errors import UserError
from docsreview.models import Finding, State
from docsreview.services import issues
from docsreview.views.guards import get_repository

PAGE_SIZE = 20


@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    context: dict[str, Any] = {"repository": repository}
    try:
        found = issues.open_issues(repository, afresh="refresh" in request.GET)
        listed = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
        tasks = issues.with_mentions(repository, list(listed))
    except UserError as error:
        return render(request, "issues.html", {**context, "problem": str(error)})
    fixes: dict[int | None, list[Finding]] = defaultdict(list)
    for finding in repository.findings.filter(issue_number__in=[each.number for each in listed]).order_by("id"):
        if finding.state != State.DISMISSED:
            fixes[finding.issue_number].append(finding)
    context |= {"page": listed, "tasks": [(*task, fixes[task.issue.number]) for task in tasks]}
    return render(request, "issues.html", context)
