"""Deciding about whole faults at once. What may change a program's behaviour is never accepted that way."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Min

from docsreview.engine.findings import BEHAVIOURAL_PLACES
from docsreview.errors import UserError
from docsreview.models import Finding, Repository, State, User, Verdict
from docsreview.models.stored_edit import StoredEdit
from docsreview.services import listing, triage, verdicts
from docsreview.services.listing import Filters
from docsreview.services.triage import ConflictError
from docsreview.services.verdicts import Action, Choice

_UNREAD_FIELDS = (
    "message",
    "evidence",
    "lines_before",
    "lines_after",
    "position",
    "search_text",
    "fingerprint",
    "report_digest",
)


class Selection(NamedTuple):
    """What a form names, as the reviewer saw it."""

    revisions: Mapping[int, int]
    """Findings that were shown and ticked one by one."""
    faults: Sequence[str] = ()
    """Each a `Fault.reference`, for all its places that pass the filters."""
    listed: Sequence[int] = ()
    """Places that had a box of their own, and so are not meant by `faults`."""
    filters: Filters = Filters()


class Outcome(NamedTuple):
    changed: list[int]
    held_back: int = 0
    """Run-time messages and annotations, which were not accepted."""
    passed_over: int = 0
    """They have no fix, or were as wanted already."""


@transaction.atomic
def decide(
    repository: Repository, action: Action, selection: Selection, wording: tuple[int, str] | None = None
) -> Outcome:
    """`wording` is a replacement, with the id of the finding that it was chosen for."""
    repository.lock()
    ticked = triage.named(repository, selection.revisions) if selection.revisions else []
    findings = ticked + _places_of_faults(repository, action, selection)
    allowed = findings
    if action.verdict == Verdict.ACCEPTED:
        # Only in one opened fault has the reviewer had each such line before their eyes.
        read = selection.revisions if len({each.cause for each in findings}) == 1 else {}
        allowed = [each for each in findings if each.pk in read or not each.may_change_behaviour]
    model = (triage.named(repository, [wording[0]])[0], wording[1]) if wording else None
    changed = verdicts.record(action, triage.choices(allowed, selection.revisions, action.verdict, model))
    return Outcome(changed, len(findings) - len(allowed), len(allowed) - len(changed))


def _places_of_faults(repository: Repository, action: Action, selection: Selection) -> list[Finding]:
    causes_by_state: dict[str, dict[str, str]] = {}
    for reference in selection.faults:
        cause, state, _ = reference.split(":")
        causes_by_state.setdefault(state, {})[cause] = reference
    places: list[Finding] = []
    for state, references in causes_by_state.items():
        standing = {each.cause: each.reference for each in repository.faults.filter(state=state, cause__in=references)}
        for cause in references:
            if standing.get(cause) != references[cause]:
                _refuse_unless_done(repository, action, cause, is_gone=cause not in standing)
        found = listing.matching(repository, selection.filters).filter(state=state, cause__in=references)
        found = found.exclude(pk__in=[*selection.listed, *selection.revisions])
        places += found.select_related("decision").defer(*_UNREAD_FIELDS)
    return places


def _refuse_unless_done(repository: Repository, action: Action, cause: str, *, is_gone: bool) -> None:
    found = repository.findings.filter(state__in=State.values, cause=cause).select_related("decision__user")
    newest = found.filter(decision__isnull=False).order_by("-decision").first() or found.first()
    if newest is None:
        raise ConflictError("The last scan no longer reports that fault. Reload the page.")
    # A double click, or two reviewers who agree.
    if not (is_gone and newest.state == action.verdict):
        raise triage.changed_meanwhile(newest)


@transaction.atomic
def accept_sure(repository: Repository, user: User, filters: Filters, scan_id: int) -> list[int]:
    """Accept every sure finding that is to review and passes the filters. `scan_id` is the scan that was shown."""
    repository.lock()
    repository.refresh_from_db(fields=["last_scan"])
    if repository.last_scan_id != scan_id:
        raise ConflictError("A scan has finished meanwhile, so nothing was accepted. Look at its results first.")
    sure = listing.matching(repository, filters).filter(state=State.OPEN, confidence="sure", fix__isnull=False)
    # A scan that is saving its findings right now has some that nobody has seen.
    sure = sure.exclude(place__in=BEHAVIOURAL_PLACES).exclude(first_scan__gt=scan_id)
    # There may be many thousands, so they are not made into Findings.
    columns = ("pk", "decision", "quoted_path", "line", "column", "text", "fix", "source_line")
    choices = [
        Choice(
            number,
            previous,
            new,
            [StoredEdit(path=path, line=line, column=column, old=old, new=new, source_line=source)],
        )
        for number, previous, path, line, column, old, new, source in sure.values_list(*columns)
    ]
    if not choices:
        raise UserError("No sure finding is left to accept.")
    return verdicts.record(Action(user, Verdict.ACCEPTED), choices)


def causes_of(ids: Sequence[int]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for cause, number in Finding.objects.filter(pk__in=ids).order_by("pk").values_list("cause", "pk"):
        found.setdefault(cause, []).append(number)
    return found


def one_of_each(repository: Repository, causes: Sequence[str]) -> list[int]:
    findings = repository.findings.filter(state__in=State.values, cause__in=causes)
    return [number for _, number in findings.values_list("cause").annotate(Min("pk"))]
