"""The review page: a list of findings, one of them in detail, and the decisions."""

import re
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from docsreview.engine.rules import RULES
from docsreview.errors import UserError
from docsreview.models import Finding, JobState, Repository, Role, State, Verdict
from docsreview.services import accounts, listing, triage
from docsreview.services.listing import Filters
from docsreview.views.excerpts import excerpt
from docsreview.views.guards import get_repository, is_fragment_request, person

KINDS = {"link": "Links", "typo": "Typos", "identifier": "Names"}
CONFIDENCES = {"sure": "Sure", "likely": "Likely"}
_REFERENCE = re.compile(r"(\d{1,18}):(\d{1,9})")
_MAX_CANDIDATES = 9


def _parameter(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "").strip()[:300]


def _filters(request: HttpRequest, default_state: str = State.OPEN.value) -> Filters:
    state, kind, confidence = (_parameter(request, name).lower() for name in ("state", "kind", "confidence"))
    return Filters(
        state=state if state in State.values else default_state,
        kind=kind if kind in KINDS else "",
        confidence=confidence if confidence in CONFIDENCES else "",
        cause=_parameter(request, "cause"),
        q=_parameter(request, "q"),
    )


def _query(filters: Filters) -> str:
    return urlencode({name: value for name, value in filters._asdict().items() if value})


def _finding(repository: Repository, number: str) -> Finding | None:
    if not number.isdecimal():
        return None
    return repository.findings.select_related("decision__user", "pull_request").filter(pk=number[:18]).first()


def _shared(repository: Repository, filters: Filters) -> dict[str, Any]:
    return {"repository": repository, "filters": filters, "query": _query(filters)}


def _totals(repository: Repository, filters: Filters) -> dict[str, Any]:
    counts = listing.counts(repository, filters)
    tabs = [
        {"state": state, "label": label, "count": counts[state], "query": _query(filters._replace(state=state))}
        for state, label in State.choices
    ]
    accepted = listing.accepted(repository).count() if filters.is_narrowed else counts[State.ACCEPTED]
    return {"tabs": tabs, "counts": counts, "accepted_count": accepted}


def _detail(repository: Repository, finding: Finding | None) -> dict[str, Any]:
    if finding is None:
        return {}
    others = dict.fromkeys(each for each in (finding.fix, *finding.candidates) if each is not None)
    context = {
        "finding": finding,
        "lines": excerpt(finding),
        "candidates": [each for each in others if each != finding.replacement][:_MAX_CANDIDATES],
        "rule": RULES.get(finding.rule),
    }
    if repository.forge and repository.last_scan and finding.state != State.FIXED:
        where = repository.name, repository.last_scan.commit, finding.quoted_path, finding.line
        context["file_url"] = accounts.forge_client(repository.forge).file_url(*where)
    return context


@never_cache
@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    chosen = _finding(repository, _parameter(request, "finding"))
    # A permalink names no tab: it opens the one that its finding is under by now.
    filters = _filters(request, chosen.state if chosen and chosen.state in State.values else State.OPEN.value)
    listed = listing.page(repository, filters, _parameter(request, "after"))
    context = {
        **_shared(repository, filters),
        **_totals(repository, filters),
        **_detail(repository, chosen or next(iter(listed.findings), None)),
        "page": listed,
        "is_finding_chosen": chosen is not None,
        "kinds": KINDS,
        "confidences": CONFIDENCES,
        "scan": repository.scans.defer("skipped").order_by("-id").first(),
        "unopened": repository.pull_requests.exclude(state=JobState.DONE).defer("body"),
    }
    return render(request, "triage/page.html", context)


@require_safe
def rows(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository, filters = get_repository(request, repository_id), _filters(request)
    listed = listing.page(repository, filters, _parameter(request, "after"))
    return render(request, "triage/rows.html", {**_shared(repository, filters), "page": listed})


@require_safe
def detail(request: HttpRequest, repository_id: int, finding_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    finding = get_object_or_404(repository.findings.select_related("decision__user", "pull_request"), pk=finding_id)
    return render(request, "triage/detail.html", _shared(repository, _filters(request)) | _detail(repository, finding))


@require_POST
def decide(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    references = [_REFERENCE.fullmatch(each) for each in request.POST.getlist("finding")]
    revisions = {int(each[1]): int(each[2]) for each in references if each}
    replacement = request.POST.get("fix")
    verdict = Verdict.ACCEPTED if replacement is not None else request.POST.get("verdict", "")
    if not revisions or not all(references) or verdict not in Verdict.values:
        raise UserError("Select a finding first, then accept or dismiss it.")
    try:
        changed = triage.decide(repository, person(request), revisions, Verdict(verdict), replacement)
    except triage.ConflictError as conflict:
        if not is_fragment_request(request):
            raise
        return _outcome(request, repository, list(revisions), next(iter(revisions)), str(conflict), status=409)

    notice = f"{Verdict(verdict).label} {_counted(changed)}." if changed else "Nothing needed changing."
    if changed and len(changed) < len(revisions):
        notice += " The others have no fix, or were so already."
    following = request.POST.get("following", "")
    return _outcome(
        request, repository, list(revisions), following or next(iter(revisions)), notice, can_undo=bool(changed)
    )


@require_POST
def undo(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id, Role.REVIEWER)
    changed = triage.undo(repository, person(request))
    return _outcome(request, repository, changed, changed[0], f"Took back your decision on {_counted(changed)}.")


def _counted(ids: list[int]) -> str:
    return "1 finding" if len(ids) == 1 else f"{len(ids):,} findings"


def _outcome(
    request: HttpRequest,
    repository: Repository,
    touched: list[int],
    shown: int | str,
    notice: str,
    *,
    can_undo: bool = False,
    status: int = 200,
) -> HttpResponse:
    """The finding to show next, with the rows, counts and notice that are swapped in beside it."""
    filters = _filters(request)
    if not is_fragment_request(request):
        return redirect(f"{repository.get_absolute_url()}?{_query(filters)}")
    context = {
        **_shared(repository, filters),
        **_totals(repository, filters),
        **_detail(repository, _finding(repository, str(shown))),
        "touched": repository.findings.filter(pk__in=touched).select_related("decision"),
        "notice": notice,
        "can_undo": can_undo,
        "is_conflict": status == 409,
    }
    return render(request, "triage/outcome.html", context, status=status)
