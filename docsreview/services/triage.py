"""Deciding about findings, and undoing that."""

import uuid
from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from docsreview.engine.text import LINE_END, printable
from docsreview.errors import UserError
from docsreview.models import Decision, Finding, JobState, Presence, Repository, State, User, Verdict

MAX_REPLACEMENT_LENGTH = 2000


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
    findings = list(repository.findings.filter(pk__in=revisions).select_related("decision", "pull_request"))
    if not findings or len(findings) != len(revisions):
        raise UserError("That finding is not in this repository. Reload the page.")
    if replacement is not None:
        if len(findings) > 1:
            raise UserError("A fix of your own is for one finding at a time. Select just that one.")
        replacement = _clean_replacement(findings[0], replacement)

    batch = uuid.uuid4()
    decisions = []
    for finding in findings:
        new = (finding.replacement if replacement is None else replacement) if verdict == Verdict.ACCEPTED else None
        edits = [] if new is None else finding.edits_for(new)
        is_as_wanted = finding.state == verdict and finding.edits == edits and not finding.is_acceptance_outdated
        if is_as_wanted:
            # A double click, or two reviewers who agree.
            continue
        _check_decidable(finding, revisions[finding.pk], verdict)
        if edits or verdict != Verdict.ACCEPTED:
            fields = {"edits": edits, "suggestion": finding.fix, "previous_id": finding.decision_id}
            decisions.append(Decision(finding=finding, user=user, verdict=verdict, batch=batch, **fields))
        elif len(findings) == 1:
            raise UserError("No fix is known for this one. Write it yourself, or dismiss it.")

    Decision.objects.bulk_create(decisions, batch_size=500)
    made = Decision.objects.filter(batch=batch)
    Finding.objects.filter(pk__in=made.values("finding")).update(
        decision=Subquery(_of_outer_finding(batch).values("pk")),
        verdict=verdict,
        pull_request=None,
        revision=F("revision") + 1,
    )
    return [decision.finding_id for decision in decisions]


def _of_outer_finding(batch: uuid.UUID) -> QuerySet[Decision]:
    return Decision.objects.filter(batch=batch, finding=OuterRef("pk"))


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
            raise ConflictError(f"The fix at {where} is in a pull request that has not opened yet. See its page first.")
        if verdict != Verdict.OPEN:
            raise ConflictError(f"The fix at {where} is already in a pull request. Reopen it to decide anew.")
    if finding.revision != revision:
        decision = finding.decision
        change = f"{decision.user} has {decision.get_verdict_display().lower()}" if decision else "A scan has changed"
        raise ConflictError(f"{change} the finding at {where} meanwhile. Look again, then decide.")


@transaction.atomic
def undo(repository: Repository, user: User) -> list[int]:
    """Take back the person's newest action in this repository that is not undone yet. Returns the findings changed."""
    repository.lock()
    own = Decision.objects.filter(user=user, undone_at=None, finding__repository=repository)
    batch = own.order_by("-id").values_list("batch", flat=True).first()
    if batch is None:
        raise UserError("You have no decision left to undo here.")
    decisions = Decision.objects.filter(batch=batch)
    standing = Finding.objects.filter(decision__in=decisions, state__in=[State.OPEN, State.ACCEPTED, State.DISMISSED])
    ids = list(standing.values_list("pk", flat=True))
    if not ids:
        raise ConflictError(
            "Your last decision cannot be undone: it is in a pull request, fixed, or was changed by somebody else."
        )
    made = _of_outer_finding(batch)
    standing.update(
        decision=Subquery(made.values("previous")),
        verdict=Coalesce(Subquery(made.values("previous__verdict")), Value(Verdict.OPEN.value)),
        revision=F("revision") + 1,
    )
    decisions.update(undone_at=timezone.now())
    return ids
