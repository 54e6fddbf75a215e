"""Turning accepted findings into a git tree. The patch and the pull request share this."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.edits import Edit, apply_edits
from docsreview.errors import UserError
from docsreview.git.commits import File, make_patch, read_files, write_tree
from docsreview.models import Finding, Repository
from docsreview.models.stored_edit import unquote_path
from docsreview.services import listing, sources

# GitHub refuses a push that touches these without a wider scope, and they run with the repository's secrets.
_WORKFLOW_FOLDERS = (".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/")

LeftOut = list[tuple[Finding, str]]


class Change(NamedTuple):
    tree: str
    applied: list[Finding]
    left_out: LeftOut
    """Each finding whose fix was not made, with the reason."""


class Patch(NamedTuple):
    data: bytes
    change: Change


def build_change(git_dir: Path, commit: str, findings: Iterable[Finding]) -> Change:
    """A finding's edits are made all together or not at all."""
    findings = sorted(findings, key=lambda finding: (finding.path, finding.line, finding.column))
    originals = read_files(git_dir, commit, {unquote_path(e["path"]) for finding in findings for e in finding.edits})
    reasons = {finding.pk: reason for finding in findings if (reason := _obstacle(finding, originals))}
    while True:
        remaining = [finding for finding in findings if finding.pk not in reasons]
        edited, failures = _edit_files(originals, remaining)
        if not failures:
            break
        reasons |= failures
    left_out = [(finding, reasons[finding.pk]) for finding in findings if finding.pk in reasons]
    return Change(write_tree(git_dir, commit, edited), remaining, left_out)


def _obstacle(finding: Finding, originals: dict[str, File]) -> str:
    paths = [unquote_path(edit["path"]) for edit in finding.edits]
    if any(path.startswith(_WORKFLOW_FOLDERS) for path in paths):
        return "Workflow files are never edited. Make this change by hand"
    if any(path not in originals for path in paths):
        return "Its file has been moved or deleted. Scan again"
    if finding.is_acceptance_outdated:
        return "The repository has changed since this fix was accepted. Look at it again"
    return ""


def _edit_files(originals: dict[str, File], findings: list[Finding]) -> tuple[dict[str, File], dict[int, str]]:
    # Two findings may ask for the very same edit, which is then made once.
    owners: dict[str, dict[Edit, list[int]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        for each in finding.edits:
            edit = Edit(each["line"], each["column"], each["old"], each["new"], each["source_line"] or None)
            owners[unquote_path(each["path"])][edit].append(finding.pk)
    edited: dict[str, File] = {}
    failures: dict[int, str] = {}
    for path, edits in owners.items():
        try:
            data, _, left_out = apply_edits(originals[path].data, edits)
            edited[path] = originals[path]._replace(data=data)
        except UnicodeError:
            left_out = [(edit, "Its file is no longer readable text") for edit in edits]
        failures |= {owner: reason for edit, reason in left_out for owner in edits[edit]}
    return edited, failures


def build_patch(repository: Repository) -> Patch:
    """The accepted fixes, against the commit that was last scanned."""
    findings = list(listing.accepted(repository).select_related("decision"))
    if not findings or repository.last_scan is None:
        raise UserError("No fix is accepted yet. Accept some, then come back.")
    clone, commit = sources.clone_of(repository), repository.last_scan.commit
    if not clone.has_commit(commit):
        # The scan ran on another machine, or the clone has been deleted.
        newest = sources.fetch(repository, repository.branch).commit
        commit = commit if clone.has_commit(commit) else newest
    change = build_change(clone.git_dir, commit, findings)
    return Patch(make_patch(clone.git_dir, commit, change.tree), change)
