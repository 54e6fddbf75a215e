"""Deciding about findings, and undoing that."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from django.db import transaction
from django.db.models import F, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from docsreview.engine.text import LINE_END, printable
from docsreview.errors import UserError
from docsreview.models import Decision, Finding, JobState, Presence, Repository, State, User, Verdict
from docsreview.services import dismissals, verdicts
from docsreview.services.verdicts import Action, Choice

MAX_REPLACEMENT_LENGTH = 2000
_UNDOABLE_STATES = (State.OPEN, State.ACCEPTED, State.DISMISSED, Presence.WITHDRAWN)


class ConflictError(UserError):
    """The finding is no longer as the reviewer saw it. Nothing was changed."""


@transaction.atomic
def decide(
    repository: Repository, user: User, revisions: Mapping[int, int], verdict: Verdict, replacement: str | None = None
) -> list[int]:
    """Decide the findings whose ids are given, each with the revision that the reviewer saw. Returns those changed.

    Accepting takes `replacement`, or else each finding's own fix, and passes over findings that have none.
    """
    repository.lock()
    findings = named(repository, revisions)
    wording = None if replacement is None else (findings[0], replacement)
    return verdicts.record(Action(user, verdict), choices(findings, revisions, verdict, wording))


def named(repository: Repository, ids: Iterable[int]) -> list[Finding]:
    wanted = set(ids)
    # By id alone: given the repository too, SQLite would rather walk all of that repository's findings.
    found = Finding.objects.filter(pk__in=wanted).select_related("decision").order_by("pk")
    findings = [finding for finding in found if finding.repository_id == repository.pk]
    if not findings or len(findings) != len(wanted):
        raise UserError("That finding is not in this repository. Reload the page.")
    return findings


def choices(
    findings: list[Finding], revisions: Mapping[int, int], verdict: Verdict, wording: tuple[Finding, str] | None
) -> Iterator[Choice]:
    """What there is to record. `wording` is a replacement, with the finding that it was chosen for."""
    if wording:
        wording = wording[0], _clean_replacement(*wording)
    for finding in findings:
        new = None
        if verdict == Verdict.ACCEPTED:
            new = _carried_over(*wording, finding) if wording else finding.replacement
        edits = [] if new is None else finding.edits_for(new)
        is_as_wanted = finding.state == verdict and finding.edits == edits and not finding.is_acceptance_outdated
        if is_as_wanted:
            # A double click, or two reviewers who agree.
            continue
        _check_decidable(finding, revisions.get(finding.pk, finding.revision), verdict)
        if edits or verdict != Verdict.ACCEPTED:
            yield Choice(finding.pk, finding.decision_id, finding.fix, edits)
        elif len(findings) == 1 and not wording:
            raise UserError("No fix is known for this one. Write it yourself, or dismiss it.")


def _carried_over(model: Finding, replacement: str, finding: Finding) -> str | None:
    """The replacement that was chosen at one place of a fault, as it must read at another. None if unknown."""
    if finding.pk == model.pk:
        return replacement
    if finding.cause != model.cause:
        return None
    if replacement == model.fix:
        return finding.fix
    is_relative = finding.kind == "link" and "://" not in replacement and not replacement.startswith("#")
    if is_relative and posixpath.dirname(finding.path) != posixpath.dirname(model.path):
        return None
    if finding.text == model.text:
        # Where the suggestions differ, so does the escaping that the place needs.
        return replacement if finding.fix == model.fix or replacement in finding.candidates else None
    if finding.kind == "typo":
        for recase in (str.lower, str.capitalize, str.upper):
            if recase(model.text) == finding.text and replacement[1:] == replacement[1:].lower():
                return recase(replacement)
    return None


def _clean_replacement(finding: Finding, text: str) -> str:
    if text == finding.fix or text in finding.candidates:
        return text
    if finding.text == finding.text.strip():
        text = text.strip()
    if not text:
        raise UserError("The fix is empty. Type the text that should stand there.")
    if len(text) > MAX_REPLACEMENT_LENGTH:
        raise UserError(f"A fix can have at most {MAX_REPLACEMENT_LENGTH:,} characters. Shorten it.")
    if LINE_END.search(text) or printable(text) != text:
        raise UserError("A fix must be one line of text. Take out its line breaks and control characters.")
    if text == finding.text:
        raise UserError("That is what stands there now. Change it, or dismiss the finding if it is right.")
    return text


def _check_decidable(finding: Finding, revision: int, verdict: Verdict) -> None:
    where = f"{finding.path}:{finding.line}"
    if finding.presence != Presence.PRESENT:
        raise ConflictError(f"The last scan no longer found the fault at {where}, so there is nothing to decide.")
    if finding.pull_request:
        if finding.pull_request.state != JobState.DONE:
            raise ConflictError(f"The fix at {where} is in a pull request that is being worked on. See its page first.")
        if verdict != Verdict.OPEN:
            raise ConflictError(f"The fix at {where} is already in a pull request. Reopen it to decide anew.")
    if finding.revision != revision:
        raise changed_meanwhile(finding)


def changed_meanwhile(finding: Finding) -> ConflictError:
    decision = finding.decision
    change = "A scan or an undo has changed"
    if decision and decision.user:
        change = f"{decision.user} has {decision.get_verdict_display().lower()}"
    return ConflictError(f"{change} the finding at {finding.path}:{finding.line} meanwhile. Look again, then decide.")


@transaction.atomic
def undo(repository: Repository, user: User) -> list[int]:
    """Take back the person's newest action in this repository that is not undone yet. Returns the findings changed."""
    repository.lock()
    own = Decision.objects.filter(user=user, undone_at=None, finding__repository=repository)
    batch = own.order_by("-id").values_list("batch", flat=True).first()
    if batch is None:
        raise UserError("You have no decision left to undo here.")
    decisions = Decision.objects.filter(batch=batch)
    standing = Finding.objects.filter(decision__in=decisions, state__in=_UNDOABLE_STATES)
    ids = list(standing.order_by("pk").values_list("pk", flat=True))
    if not ids:
        raise ConflictError(
            "Your last decision cannot be undone: it is in a pull request, fixed, or was changed by somebody else."
        )
    made = verdicts.of_outer_finding(batch)
    standing.update(
        decision=Subquery(made.values("previous")),
        verdict=Coalesce(Subquery(made.values("previous__verdict")), Value(Verdict.OPEN.value)),
        revision=F("revision") + 1,
    )
    decisions.update(undone_at=timezone.now())
    return ids + dismissals.reverse(repository, batch)
