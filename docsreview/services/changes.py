"""Turning accepted findings into a checked git tree. The preview, the patch and the pull request share this."""

from collections.abc import Iterable
from typing import NamedTuple

from docsreview.engine.fixing.drafting import Fix
from docsreview.errors import UserError
from docsreview.git.clones import Head
from docsreview.git.commits import make_patch
from docsreview.models import Finding, Repository
from docsreview.models.finding import Origin
from docsreview.services import listing, sources, verification

LeftOut = list[tuple[Finding, str]]


class Change(NamedTuple):
    tree: str
    applied: list[Finding]
    left_out: LeftOut
    """Each finding whose fix was not made, with the reason."""
    outside_prose: set[int]
    relinked: dict[int, int]
    """How many lines of links followed each finding's heading."""


class Patch(NamedTuple):
    data: bytes
    change: Change
    head: Head


def has_persons_text(finding: Finding) -> bool:
    """It was written by hand, or typed over the rule's suggestion."""
    return finding.is_hand_written or finding.replacement not in (finding.fix, *finding.candidates)


def _as_fix(finding: Finding, renames: dict[str, str]) -> Fix:
    edits = [verification.as_edit(each) for each in finding.edits]
    is_from_rule = finding.origin == Origin.RULE
    path, edit = edits[0]
    edits[0] = path, edit._replace(lines_before=tuple(finding.lines_before), lines_after=tuple(finding.lines_after))
    # A relative link means something else in another folder.
    if is_from_rule and finding.kind != "link":
        edits = [(renames.get(path, path), edit) for path, edit in edits]
    is_free = has_persons_text(finding) or finding.may_change_behaviour
    return Fix(finding.pk, edits, finding.rule if is_from_rule else "", is_free)


def build_change(repository: Repository, head: Head, findings: Iterable[Finding]) -> Change:
    findings = sorted(findings, key=lambda finding: (finding.path, finding.line, finding.column, finding.pk))
    outdated = "The repository has changed since this fix was accepted. Look at it again"
    reasons = {finding.pk: outdated for finding in findings if finding.is_acceptance_outdated or not finding.edits}
    scanned = repository.last_scan.commit if repository.last_scan else head.commit
    renames = sources.clone_of(repository).renames(scanned, head.commit)
    result = verification.verify(repository, head, [_as_fix(f, renames) for f in findings if f.pk not in reasons])
    reasons |= result.left_out
    applied = [finding for finding in findings if finding.pk not in reasons]
    left_out = [(finding, reasons[finding.pk]) for finding in findings if finding.pk in reasons]
    return Change(result.tree, applied, left_out, result.outside_prose, result.relinked)


def scanned_head(repository: Repository) -> Head:
    """The commit that was last scanned, or the newest if that one is gone."""
    if repository.last_scan is None:
        raise UserError("This repository has not been scanned yet. Scan it, then accept some fixes.")
    clone, head = sources.clone_of(repository), Head(repository.last_scan.branch, repository.last_scan.commit)
    if clone.has_commit(head.commit):
        return head
    # The scan ran on another machine, or the clone has been deleted.
    newest = sources.fetch(repository, repository.branch)
    return head if clone.has_commit(head.commit) else newest


def build_patch(repository: Repository, findings: list[Finding] | None = None) -> Patch:
    """These fixes, or all that are accepted, against the commit that was last scanned."""
    if findings is None:
        findings = list(listing.accepted(repository).select_related("decision"))
        if not findings:
            raise UserError("No fix is accepted yet. Accept some, then come back.")

    def build() -> Patch:
        head = scanned_head(repository)
        change = build_change(repository, head, findings)
        return Patch(make_patch(sources.clone_of(repository).git_dir, head.commit, change.tree), change, head)

    return sources.on_a_sound_clone(repository, build)
