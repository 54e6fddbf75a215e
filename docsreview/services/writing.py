"""Fixes that a person writes: making an edit of their text, saving it, and following it through later scans."""

import contextlib
import difflib
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction

from docsreview.engine.contexts import CONTEXT_LINES, MAX_CONTEXT_LENGTH
from docsreview.engine.edits import Edit, apply_edits
from docsreview.engine.readers import language_of
from docsreview.engine.text import printable, with_plain_line_ends
from docsreview.errors import UserError
from docsreview.git.commits import read_files
from docsreview.models import Finding, Presence, Repository, Scan, State, User, Verdict
from docsreview.models.finding import CODE, Origin
from docsreview.models.stored_edit import quote_path, unquote_path
from docsreview.services import files, identity, sources, triage, verdicts, verification
from docsreview.services.files import TextFile
from docsreview.services.jobs import Claim
from docsreview.services.verdicts import Action, Choice

KIND, RULE = "writing", "hand-written"
MAX_LINES = 500
MAX_LENGTH = 50_000
MAX_SUMMARY_LENGTH = 200


class Draft(NamedTuple):
    file: TextFile
    edit: Edit
    lines: list[str]
    """The whole file, with the edit made."""


class NewFaultsError(UserError):
    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("Nothing was saved, as the check found this in the new text:")
        self.problems = problems


def draft(file: TextFile, first: int, last: int, text: str) -> Draft:
    """Puts `text` in the place of the lines `first` to `last`. No text deletes them."""
    if not 1 <= first <= last <= len(file.lines):
        raise UserError(f"Choose lines from 1 to {len(file.lines)}, the first not after the last.")
    if last - first >= MAX_LINES or len(text) > MAX_LENGTH or text.count("\n") >= 2 * MAX_LINES:
        raise UserError(
            f"One fix replaces at most {MAX_LINES} lines, by at most {2 * MAX_LINES:,} lines and "
            f"{MAX_LENGTH:,} characters. Make it in parts."
        )
    if printable(text) != text:
        raise UserError("The text has a control character that no file should hold. Take it out.")
    new = with_plain_line_ends(text).split("\n") if text or file.lines[first - 1 : last] == [""] else []
    lines = [*file.lines[: first - 1], *new, *file.lines[last:]]
    if lines == file.lines:
        raise UserError("That is what stands there now. Change the text first.")
    edit = _narrowest_edit(file.lines, lines)
    for _, reason in apply_edits(file.data, [edit]).left_out:
        raise UserError(f"{reason}. Change the text, or edit the file in a checkout.")
    return Draft(file, edit, lines)


def _narrowest_edit(old: list[str], new: list[str]) -> Edit:
    """It leaves out the lines that stay, so that other fixes can still be made in them."""
    start, kept = 0, 0
    shortest = min(len(old), len(new))
    while start < shortest and old[start] == new[start]:
        start += 1
    while kept < shortest - start and old[-1 - kept] == new[-1 - kept]:
        kept += 1
    column = 1
    if start + kept == shortest or not old[start].strip():
        # A blank line, or the gap between two, cannot be found again. The end of the text above it can.
        anchor = next((row for row in reversed(range(start)) if old[row].strip()), None)
        if anchor is None:
            start, kept = 0, max(0, min(kept, shortest - 1))
        else:
            start, column = anchor, len(old[anchor]) + 1
    before, after = ("\n".join(lines[start : len(lines) - kept])[column - 1 :] for lines in (old, new))
    return Edit(start + 1, column, before, after, old[start])


def whole_lines(finding: Finding) -> tuple[list[str], list[str]]:
    """The lines that a hand-written fix touches: as they are, and as it makes them."""
    start = finding.source_line[: finding.column - 1]
    return (start + finding.text).split("\n"), (start + (finding.replacement or "")).split("\n")


def save(
    repository: Repository,
    user: User,
    written: Draft,
    summary: str,
    issue_number: int | None = None,
    replaces: tuple[int, int] | None = None,
) -> Finding:
    """As an accepted finding, once the engine has checked it. `replaces` is an earlier wording's id and revision."""
    finding = _as_finding(repository, user, written, summary, issue_number)
    _check(repository, written, finding)
    with transaction.atomic():
        repository.lock()
        in_file = repository.findings.filter(
            state__in=[State.ACCEPTED, State.PROPOSED], quoted_path=finding.quoted_path
        )
        others = list(in_file.exclude(pk=replaces[0] if replaces else 0).select_related("decision"))
        for other in others:
            if other.is_hand_written and (other.line, other.text, other.fix) == (
                finding.line,
                finding.text,
                finding.fix,
            ):
                # The second click of a double click.
                return other
        _refuse_overlap(written, others)
        action = Action(user, Verdict.ACCEPTED)
        finding.save()
        verdicts.record(action, [Choice(finding.pk, None, finding.fix, finding.edits_for(written.edit.new))])
        if replaces:
            earlier = [each for each in triage.named(repository, replaces[:1]) if each.is_hand_written]
            dismissal = replace(action, verdict=Verdict.DISMISSED, reason="Rewritten")
            verdicts.record(dismissal, triage.choices(earlier, dict([replaces]), Verdict.DISMISSED, None))
    return finding


def _check(repository: Repository, written: Draft, finding: Finding) -> None:
    checked = verification.check_edits(repository, written.file.commit, finding.edits_for(written.edit.new))
    if checked.problem:
        raise UserError(f"Nothing was saved. {checked.problem}.")
    if checked.new_findings:
        raise NewFaultsError([printable("{path}:{line}: {message}".format(**each)) for each in checked.new_findings])
    if checked.is_outside_prose:
        finding.place = CODE


def _refuse_overlap(written: Draft, others: list[Finding]) -> None:
    for other in others:
        edits = [verification.as_edit(each)[1] for each in other.edits[:1]]
        if 0 <= other.line + other.text.count("\n") - written.edit.line <= (other.text + written.edit.old).count("\n"):
            alone = apply_edits(written.file.data, edits)
            if alone.applied and apply_edits(written.file.data, [*edits, written.edit]).left_out:
                raise UserError(
                    f"Another fix is already accepted at line {other.line}. Leave that line as it is, "
                    "or reopen that fix and include it in your text."
                )


def _as_finding(repository: Repository, user: User, written: Draft, summary: str, issue_number: int | None) -> Finding:
    file, edit = written.file, written.edit
    summary = printable(" ".join(summary.split()))
    if len(summary) > MAX_SUMMARY_LENGTH:
        raise UserError(f"A summary can have at most {MAX_SUMMARY_LENGTH} characters. Shorten it.")
    finding = Finding(
        repository=repository,
        origin=Origin.PERSON,
        writer=user,
        issue_number=issue_number,
        rule=RULE,
        kind=KIND,
        cause=uuid.uuid4().hex[:16],
        quoted_path=quote_path(file.path),
        column=edit.column,
        text=edit.old,
        fix=edit.new,
        source_line=edit.source_line or "",
        confidence="likely",
        place="comment" if language_of(file.path) else "page",
        message=summary or _summary_of(written),
    )
    _place(finding, file.lines, edit.line - 1)
    return finding


def _summary_of(written: Draft) -> str:
    verb = "Add to" if not written.edit.old.strip() else "Shorten" if not written.edit.new.strip() else "Reword"
    return f"{verb} {printable(written.file.path).rpartition('/')[2]}"


def _neighbours(lines: list[str], row: int, length: int) -> tuple[list[str], list[str]]:
    above, below = lines[max(0, row - CONTEXT_LINES) : row], lines[row + length : row + length + CONTEXT_LINES]
    return [line[:MAX_CONTEXT_LENGTH] for line in above], [line[:MAX_CONTEXT_LENGTH] for line in below]


def _place(finding: Finding, lines: list[str], row: int) -> None:
    finding.path, finding.line = printable(unquote_path(finding.quoted_path)), row + 1
    finding.lines_before, finding.lines_after = _neighbours(lines, row, finding.text.count("\n") + 1)
    finding.fingerprint = identity.fingerprint(finding)
    finding.set_keys()


_FOLLOWED_FIELDS = ("presence", "path", "quoted_path", "line", "lines_before", "lines_after", "fingerprint")


def follow(scan: Scan, renames: Mapping[str, str]) -> list[Finding]:
    """The hand-written fixes whose lines have moved in this scan's commit, or whose new text is now there."""
    standing = [state for state in State.values if state != State.FIXED]
    causes = scan.repository.faults.filter(kind=KIND, state__in=standing).values("cause")
    findings = list(scan.repository.findings.filter(state__in=standing, cause__in=causes).select_related("decision"))
    as_stored = [[getattr(finding, name) for name in _FOLLOWED_FIELDS] for finding in findings]
    for finding in findings:
        finding.quoted_path = renames.get(finding.quoted_path, finding.quoted_path)
    paths = {unquote_path(finding.quoted_path) for finding in findings}
    found = read_files(sources.clone_of(scan.repository).git_dir, scan.commit, paths)
    for finding in findings:
        with contextlib.suppress(KeyError, UnicodeError):
            _find_again(finding, files.lines_of(found[unquote_path(finding.quoted_path)].data))
    return [
        finding
        for finding, before in zip(findings, as_stored, strict=True)
        if [getattr(finding, name) for name in _FOLLOWED_FIELDS] != before
    ]


def _find_again(finding: Finding, lines: list[str]) -> None:
    """Either wording may stand elsewhere too, or be part of the other, so the one with its neighbours wins."""
    old, new = whole_lines(finding)

    def likeness(row: int, block: list[str]) -> tuple[float, int, int]:
        above, below = _neighbours(lines, row, len(block))
        shared = difflib.SequenceMatcher(None, [*finding.lines_before, *finding.lines_after], [*above, *below]).ratio()
        return shared, -abs(row + 1 - finding.line), len(block)

    occurrences = [
        (row, block)
        for block in (old, new)
        for row, line in enumerate(lines)
        if line == block[0] and lines[row : row + len(block)] == block
    ]
    if not occurrences:
        return
    row, _ = max(occurrences, key=lambda each: likeness(*each))
    if max((block for at, block in occurrences if at == row), key=len) is new:
        finding.presence = Presence.FIXED
    else:
        _place(finding, lines, row)


def save_followed(claim: Claim[Scan], findings: Sequence[Finding]) -> None:
    Finding.objects.bulk_update(findings, [*_FOLLOWED_FIELDS, "position", "search_text"])
    claim.save(fixed=claim.job.fixed + sum(finding.presence == Presence.FIXED for finding in findings))
