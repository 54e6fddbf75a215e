"""The review page's decisions. Each answers with the finding to show next, and the rows and counts that changed."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from docsreview.errors import UserError
from docsreview.models import Finding, Role, Verdict
from docsreview.services import dismissals, selections, triage, verdicts
from docsreview.services.listing import Listing, Row
from docsreview.services.selections import Outcome, Selection
from docsreview.views import triage_parts as parts
from docsreview.views.guards import get_repository, is_fragment_request, person
from docsreview.views.template_tags import counted

_FINDING = re.compile(r"([0-9]{1,18}):([0-9]{1,9})")
_FAULT = re.compile(r"\w{1,16}:[a-z]{1,10}:[0-9]{1,19}", re.ASCII)
_NOTHING_SELECTED = "Select a finding first, then accept or dismiss it."


def _listing(request: HttpRequest, repository_id: int) -> Listing:
    return Listing(get_repository(request, repository_id, Role.REVIEWER), parts.filters_of(request))


def revisions_in(references: list[str]) -> dict[int, int]:
    matches = [_FINDING.fullmatch(each) for each in references]
    if not all(matches):
        raise UserError(_NOTHING_SELECTED)
    return {int(each[1]): int(each[2]) for each in matches if each}


def _selection(request: HttpRequest, listing: Listing) -> Selection:
    ticked, listed, shown = (revisions_in(request.POST.getlist(name)) for name in ("finding", "listed", "shown"))
    faults = request.POST.getlist("fault")
    # A fault with one place has no boxes to tick.
    ticked = ticked if listed else ticked or shown
    if listed and not (ticked or faults):
        raise UserError("No place is ticked. Read them and tick some; m ticks them all.")
    if not (ticked or faults) or not all(map(_FAULT.fullmatch, faults)):
        raise UserError(_NOTHING_SELECTED)
    return Selection(ticked, faults, list(listed), listing.filters)


@require_POST
def decide(request: HttpRequest, repository_id: int) -> HttpResponse:
    listing = _listing(request, repository_id)
    shown = next(iter(revisions_in(request.POST.getlist("shown"))), None)
    if shown and request.POST.get("scope") in ("text", "path"):
        return _dismiss_by_rule(request, listing, shown)
    selection, replacement = _selection(request, listing), request.POST.get("fix")
    verdict = Verdict.ACCEPTED if replacement is not None else request.POST.get("verdict", "")
    model = shown or next(iter(selection.revisions), None)
    if verdict not in Verdict.values or (replacement is not None and model is None):
        raise UserError(_NOTHING_SELECTED)
    action = verdicts.Action(person(request), Verdict(verdict), verdicts.clean_reason(request.POST.get("reason", "")))
    wording = (model, replacement) if model and replacement is not None else None
    try:
        outcome = selections.decide(listing.repository, action, selection, wording)
    except triage.ConflictError as conflict:
        return _conflict(request, listing, conflict, _named(listing, selection), model)

    rows = _rows(request, listing, outcome.changed or _named(listing, selection))
    # The current row comes first, so what was left out of an opened fault is decided next.
    following = _first_undecided(request, rows) or model
    context = {"notice": _told(action.verdict, outcome), "can_undo": bool(outcome.changed)}
    return _answer(request, listing, rows, following, context)


def _conflict(
    request: HttpRequest, listing: Listing, conflict: triage.ConflictError, named: list[int], shown: int | None
) -> HttpResponse:
    """Shows the findings as they now stand."""
    if not is_fragment_request(request):
        raise conflict
    context = {"notice": str(conflict), "is_conflict": True}
    return _answer(request, listing, _rows(request, listing, named), shown, context, 409)


def _named(listing: Listing, selection: Selection) -> list[int]:
    """A finding of each fault that the form named, in whatever state it is now."""
    causes = [reference.partition(":")[0] for reference in selection.faults]
    return [*selection.revisions, *selections.one_of_each(listing.repository, causes)]


def _told(verdict: Verdict, outcome: Outcome) -> str:
    sentences = [f"{verdict.label} {counted(len(outcome.changed), 'finding')}."] if outcome.changed else []
    if outcome.held_back:
        held = counted(outcome.held_back, "place is,places are")
        sentences.append(f"{held} used by the program when it runs, and never accepted in bulk: open the fault.")
    if outcome.passed_over and outcome.changed:
        sentences.append(f"{counted(outcome.passed_over, 'other needs,others need')} a fix of their own, or no change.")
    return " ".join(sentences) or "Nothing was changed: no fix is known, or it was so already."


def _dismiss_by_rule(request: HttpRequest, listing: Listing, shown: int) -> HttpResponse:
    (finding,) = triage.named(listing.repository, [shown])
    if finding.is_hand_written:
        raise UserError("No scan reports a hand-written fix, so it needs no rule. Dismiss it here.")
    if finding.revision != revisions_in(request.POST.getlist("shown"))[shown]:
        return _conflict(request, listing, triage.changed_meanwhile(finding), [shown], shown)
    is_for_text = request.POST["scope"] == "text"
    rule = dismissals.for_text(finding) if is_for_text else dismissals.for_path(finding, request.POST.get("under", ""))
    changed = dismissals.add(listing.repository, person(request), rule, request.POST.get("reason", ""))
    rows = _rows(request, listing, changed)
    notice = f"Dismissed {counted(len(changed), 'finding')}. Later scans dismiss {rule} too."
    context = {"notice": notice, "can_undo": bool(changed)}
    return _answer(request, listing, rows, _first_undecided(request, rows) or shown, context)


def _loaded(request: HttpRequest) -> dict[str, str]:
    """The page's rows, down from the current one and then up, as cause and finding. A decided row names none."""
    return dict(each.partition(":")[::2] for each in request.POST.get("loaded", "").split())


def _first_undecided(request: HttpRequest, changed: list[Row]) -> str:
    now = {row.finding.cause: str(row.finding.pk) if row.reference else "" for row in changed}
    return next(filter(None, (_loaded(request) | now).values()), "")


@require_POST
def accept_sure(request: HttpRequest, repository_id: int) -> HttpResponse:
    listing, scan = _listing(request, repository_id), request.POST.get("scan", "")[:18]
    scan_id = int(scan) if scan.isdecimal() else 0
    changed = selections.accept_sure(listing.repository, person(request), listing.filters, scan_id)
    messages.success(request, f"Accepted {counted(len(changed), 'sure fix,sure fixes')}.", extra_tags="undo")
    return redirect(_address(listing))


@require_POST
def undo(request: HttpRequest, repository_id: int) -> HttpResponse:
    listing = _listing(request, repository_id)
    changed = triage.undo(listing.repository, person(request))
    notice = f"Took back your decision on {counted(len(changed), 'finding')}."
    rows = _rows(request, listing, changed)
    if rows and len(rows) == len(selections.causes_of(changed)):
        return _answer(request, listing, rows, rows[0].finding.pk, {"notice": notice})
    # The page has no row for some of them.
    messages.success(request, notice)
    return (HttpResponseClientRedirect if is_fragment_request(request) else redirect)(_address(listing))


def _address(listing: Listing) -> str:
    return f"{listing.repository.get_absolute_url()}?{parts.query_of(listing.filters)}"


def _rows(request: HttpRequest, listing: Listing, touched: list[int]) -> list[Row]:
    """Of the rows on the page, those with these findings. One that has left this tab shows where it went."""
    loaded = _loaded(request)
    by_cause = {cause: ids for cause, ids in selections.causes_of(touched).items() if cause in loaded}
    rows = listing.rows_of(list(by_cause))
    for row in rows:
        del by_cause[row.finding.cause]
    gone = Finding.objects.filter(pk__in=[ids[0] for ids in by_cause.values()]).select_related("decision")
    rows += [Row(finding, len(by_cause[finding.cause]), "") for finding in gone]
    order = {cause: at for at, cause in enumerate(loaded)}
    return sorted(rows, key=lambda row: order[row.finding.cause])


def _answer(
    request: HttpRequest,
    listing: Listing,
    rows: list[Row],
    shown: int | str | None,
    context: dict[str, Any],
    status: int = 200,
) -> HttpResponse:
    if not is_fragment_request(request):
        messages.success(request, context["notice"], extra_tags="undo" if context.get("can_undo") else "")
        return redirect(_address(listing))
    finding = parts.finding_numbered(listing.repository, str(shown or (rows and rows[0].finding.pk)))
    context |= {**parts.shared(listing), **parts.totals(listing), **parts.detail(listing, finding), "touched": rows}
    # The list is still that of the scan that the page was loaded with.
    context["shown_scan_id"] = request.POST.get("scan", "")
    return render(request, "triage/outcome.html", context, status=status)
