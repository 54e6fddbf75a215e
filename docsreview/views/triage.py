"""The review page: a list of faults, and one of them in detail."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from docsreview.models import Finding, JobState, State
from docsreview.services.listing import Listing
from docsreview.views import triage_parts as parts
from docsreview.views.guards import get_repository, parameter

MORE_PLACES = 200


@never_cache
@require_safe
def page(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    chosen = parts.finding_numbered(repository, parameter(request, "finding"))
    # A permalink names no tab: it opens the one that its finding is under by now.
    default_state = chosen.state if chosen and chosen.state in State.values else State.OPEN.value
    listing = Listing(repository, parts.filters_of(request, default_state))
    listed = listing.page(parameter(request, "after"))
    first = parts.finding_numbered(repository, str(listed.rows[0].finding.pk)) if listed.rows and not chosen else None
    context = {
        **parts.shared(listing),
        **parts.totals(listing),
        **parts.detail(listing, chosen or first),
        "page": listed,
        "shown_scan_id": repository.last_scan_id,
        "is_finding_chosen": chosen is not None,
        "kinds": parts.KINDS,
        "rules": sorted((listing.rules | {listing.filters.rule}) - {""}),
        "confidences": parts.CONFIDENCES,
        "scan": repository.scans.defer("skipped").order_by("-id").first(),
        "unopened": repository.pull_requests.exclude(state=JobState.DONE).defer("body"),
    }
    return render(request, "triage/page.html", context)


@require_safe
def rows(request: HttpRequest, repository_id: int) -> HttpResponse:
    listing = Listing(get_repository(request, repository_id), parts.filters_of(request))
    context = {**parts.shared(listing), "page": listing.page(parameter(request, "after"))}
    return render(request, "triage/rows.html", context)


def _named(request: HttpRequest, repository_id: int, finding_id: int) -> tuple[Listing, Finding]:
    repository = get_repository(request, repository_id)
    finding = parts.finding_numbered(repository, str(finding_id))
    if finding is None:
        raise Http404
    return Listing(repository, parts.filters_of(request)), finding


@require_safe
def detail(request: HttpRequest, repository_id: int, finding_id: int) -> HttpResponse:
    listing, finding = _named(request, repository_id, finding_id)
    return render(request, "triage/detail.html", parts.shared(listing) | parts.detail(listing, finding))


@require_safe
def places(request: HttpRequest, repository_id: int, finding_id: int) -> HttpResponse:
    listing, finding = _named(request, repository_id, finding_id)
    start = parameter(request, "start", 9)
    listed = parts.places(listing, finding, int(start) if start.isdecimal() else 0, MORE_PLACES)
    return render(request, "triage/places.html", parts.shared(listing) | listed)
