"""The parts of the review page, for the views that show it and those that answer a decision."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from docsreview.engine.rules import RULES
from docsreview.models import Finding, Repository, State
from docsreview.services import accounts, writing
from docsreview.services.listing import Filters, Listing
from docsreview.views.excerpts import dedented, excerpt, snippet
from docsreview.views.guards import parameter

KINDS = {"link": "Links", "typo": "Typos", "identifier": "Names", writing.KIND: "Hand-written"}
CONFIDENCES = {"sure": "Sure", "likely": "Likely"}
PLACES_AT_FIRST = 12
_MAX_CANDIDATES = 9
_MAX_HISTORY = 20
_SNIPPET_MARGIN = 60
_PLACE_FIELDS = (
    *("repository", "path", "line", "column", "text", "fix", "place", "source_line"),
    *("state", "revision", "has_regressed", "decision__edits"),
)


class Place(NamedTuple):
    finding: Finding
    before: str
    after: str
    is_ticked: bool
    reference: str


def filters_of(request: HttpRequest, default_state: str = State.OPEN.value) -> Filters:
    state, kind, rule, confidence, new = (
        parameter(request, name).lower() for name in ("state", "kind", "rule", "confidence", "new")
    )
    return Filters(
        state=state if state in State.values else default_state,
        kind=kind if kind in KINDS else "",
        rule=rule[:100],
        confidence=confidence if confidence in CONFIDENCES else "",
        path=re.sub(r"^\.?/+", "", parameter(request, "path").replace("\\", "/")).rstrip("*"),
        new="" if new in ("", "0", "no", "false") else "1",
        q=parameter(request, "q"),
    )


def query_of(filters: Filters) -> str:
    return urlencode({name: value for name, value in filters._asdict().items() if value})


def finding_numbered(repository: Repository, number: str) -> Finding | None:
    if not number.isdecimal():
        return None
    return repository.findings.select_related("decision").filter(pk=number[:18]).first()


def shared(listing: Listing) -> dict[str, Any]:
    repository, query = listing.repository, query_of(listing.filters)
    return {
        "repository": repository,
        "filters": listing.filters,
        "query": query,
        "decide_url": f"{reverse('decide', args=[repository.pk])}?{query}",
        "is_selectable": repository.may_review and listing.filters.state != State.FIXED,
    }


def totals(listing: Listing) -> dict[str, Any]:
    counts = listing.counts()

    def shown(count: int) -> str:
        return f"{counts.limit:,}+" if counts.limit and count > counts.limit else f"{count:,}"

    tabs = [
        {
            "state": state,
            "label": label,
            "count": shown(counts.by_state[state]),
            "query": query_of(listing.filters._replace(state=state)),
        }
        for state, label in State.choices
        if listing.repository.forge_id or state not in (State.PROPOSED, State.DECLINED)
    ]
    sure_count = shown(counts.sure) if counts.sure and listing.filters.state == State.OPEN else ""
    return {"tabs": tabs, "counts": counts.by_state, "sure_count": sure_count, "accepted_count": listing.accepted_count}


def _beside(listing: Listing, finding: Finding) -> Listing:
    """A finding that was just decided is shown with those under its new tab."""
    return Listing(listing.repository, listing.filters._replace(state=finding.state))


def _as_place(finding: Finding) -> Place:
    before, after = snippet(finding, _SNIPPET_MARGIN)
    is_held_back = finding.may_change_behaviour and finding.state != State.ACCEPTED
    return Place(finding, before.lstrip(), after, not is_held_back, f"{finding.pk}:{finding.revision}")


def _other_places(listing: Listing, finding: Finding) -> QuerySet[Finding]:
    places = _beside(listing, finding).places(finding.cause).exclude(pk=finding.pk).select_related("decision")
    return places.only(*_PLACE_FIELDS)


def places(listing: Listing, finding: Finding, start: int, count: int) -> dict[str, Any]:
    """Some of the places of the finding's fault. The finding itself is the first of all."""
    others = list(_other_places(listing, finding)[max(0, start - 1) : start + count])
    found = others if start else [finding, *others]
    context: dict[str, Any] = {
        "finding": finding,
        "places": [_as_place(each) for each in found[:count]],
        "place_count": start + len(found),
    }
    if len(found) > count and (fault := _beside(listing, finding).fault_of(finding.cause)):
        reference, total = fault
        context |= {"place_count": total, "fault": reference, "listed_count": start + count}
        context["unlisted_count"] = total - start - count
    return context


def _folders(path: str) -> list[str]:
    """The file and its folders as patterns, the nearest folder first."""
    parts = re.sub(r"([\[\]*?\\]|^[!#])", r"\\\1", path).split("/")
    folders = ["/".join(parts[:length]) + "/" for length in range(len(parts) - 1, 0, -1)]
    # With no slash before its end, a pattern would match at any depth.
    return [each if "/" in each[:-1] else f"/{each}" for each in (*folders, "/".join(parts))]


def detail(listing: Listing, finding: Finding | None) -> dict[str, Any]:
    if finding is None:
        return {}
    repository = listing.repository
    others = dict.fromkeys(each for each in (finding.fix, *finding.candidates) if each is not None)
    history = finding.decisions.select_related("user", "dismissal_rule__user").defer("edits").order_by("-id")
    context = {
        **places(listing, finding, 0, PLACES_AT_FIRST),
        "lines": dedented(excerpt(finding)),
        "candidates": [each for each in others if each != finding.replacement][:_MAX_CANDIDATES],
        "rule": RULES.get(finding.rule),
        "history": history[:_MAX_HISTORY] if finding.revision else [],
        "folders": _folders(finding.path),
    }
    context["has_held_back"] = any(not place.is_ticked for place in context["places"])
    if repository.forge and repository.last_scan and finding.state != State.FIXED:
        where = repository.name, repository.last_scan.commit, finding.quoted_path, finding.line
        context["file_url"] = accounts.forge_client(repository.forge).file_url(*where)
    return context
