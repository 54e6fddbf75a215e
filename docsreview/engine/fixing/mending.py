"""Making fixes, and keeping only those after which the engine finds less and nothing new."""

import contextlib
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.checker import check_tree
from docsreview.engine.findings import Finding, Report
from docsreview.engine.fixing.drafting import Draft, Drafter, Fix
from docsreview.engine.fixing.edited_tree import EditedTree
from docsreview.engine.settings import load_settings
from docsreview.engine.tree import Tree

Key = tuple[str, int, str, str]
"""A finding's path, line, rule and text."""


class Mended(NamedTuple):
    files: dict[str, bytes]
    left_out: dict[int, str]
    """The reason for each fix that was not made."""
    new_findings: dict[int, list[Finding]]
    """What each fix brings, or would have brought."""
    outside_prose: list[int]
    """The fixes that change more than pages, comments and docstrings."""
    relinked: dict[int, int]
    """How many lines of links followed each fix's heading."""
    report: Report
    """Of the tree with these files."""


def mend(
    tree: Tree,
    fixes: Sequence[Fix],
    *,
    cache_folder: Path | None,
    extra_settings: str = "",
    before: Report | None = None,
    allows_new_findings: bool = False,
) -> Mended:
    """`before` is the tree's own report, if the caller has it. Nothing is written."""
    before = before or check_tree(tree, cache_folder=cache_folder, extra_settings=extra_settings)
    drafter = Drafter(tree, load_settings(tree, extra_settings), fixes)
    with _scratch_copy(cache_folder) as scratch:

        def check(files: dict[str, bytes]) -> Report:
            return check_tree(EditedTree(tree, files), cache_folder=scratch, extra_settings=extra_settings)

        return _settle(fixes, drafter, before, check, allows_new_findings)


@contextlib.contextmanager
def _scratch_copy(cache_folder: Path | None) -> Iterator[Path | None]:
    """What is learnt of one draft speeds up the next, but must not push the real files out of the cache."""
    with contextlib.ExitStack() as stack:
        scratch = None
        with contextlib.suppress(OSError):
            if cache_folder:
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=cache_folder)))
                # A cache's files are replaced, never written into, so links serve as copies.
                for path in filter(Path.is_file, cache_folder.iterdir()):
                    (scratch / path.name).hardlink_to(path)
        yield scratch


def _settle(
    fixes: Sequence[Fix],
    drafter: Drafter,
    before: Report,
    check: Callable[[dict[str, bytes]], Report],
    allows_new_findings: bool,
) -> Mended:
    left_out: dict[int, str] = {}
    brought: dict[int, list[Finding]] = {}
    while True:
        draft, failures = drafter.draft([fix for fix in fixes if fix.id not in left_out])
        left_out |= failures
        made = [fix for fix in fixes if fix.id not in left_out]
        if needless := _needless(made, draft, before):
            left_out |= needless
            continue
        outside_prose = [fix.id for fix in made if fix.may_change_program and drafter.changes_program(fix)]
        after = check(draft.files) if draft.files else before
        harms = _harms(made, draft, before, after, bool(outside_prose), drafter, check)
        brought |= harms
        failures = _unmended(made, draft, before, after)
        if not allows_new_findings:
            failures |= {owner: _reason(findings[0]) for owner, findings in harms.items()}
        if not failures:
            relinked = Counter(owner for owners in draft.relinked.values() for owner in set(owners))
            return Mended(draft.files, left_out, brought, outside_prose, dict(relinked), after)
        left_out |= failures


def _reason(finding: Finding) -> str:
    return f"It would bring a new finding at {finding.path}:{finding.line}: {finding.message.rstrip('.')}"


def _key(finding: Finding) -> Key:
    return finding.path, finding.line, finding.rule, finding.text


def _targets(fixes: Sequence[Fix], draft: Draft, report: Report) -> Iterator[tuple[int, Key]]:
    """The finding that each fix is for, where its rule has run. The network's rules have not."""
    lines = {(path, each.edit): each.line for path, placed in draft.placed.items() for each in placed}
    for fix in fixes:
        if fix.rule in report.rules:
            path, edit = fix.edits[0]
            yield fix.id, (path, lines[path, edit], fix.rule, edit.old)


def _needless(fixes: Sequence[Fix], draft: Draft, before: Report) -> dict[int, str]:
    """A link or a name may have been mended at its other end meanwhile, which makes its fix wrong."""
    found = set(map(_key, before.findings))
    reason = "The check no longer finds this fault. Scan again"
    return {owner: reason for owner, key in _targets(fixes, draft, before) if key not in found}


def _moved(key: Key, draft: Draft) -> Key:
    return key[0], draft.line_after(key[0], key[1]), key[2], key[3]


def _unmended(fixes: Sequence[Fix], draft: Draft, before: Report, after: Report) -> dict[int, str]:
    was, now = (Counter(map(_key, report.findings)) for report in (before, after))
    targets = dict(_targets(fixes, draft, before))
    aimed = Counter(targets.values())
    standing = (owner for owner, key in targets.items() if now[_moved(key, draft)] > max(0, was[key] - aimed[key]))
    return dict.fromkeys(standing, "The fault would still be there after this fix")


def _new_findings(draft: Draft, before: Report, after: Report) -> Iterator[Finding]:
    # A passage that a person rewrote may keep a fault that it had, on any of its lines.
    known = Counter((each.path, each.rule, each.text) for each in before.findings)
    places = {_moved(_key(each), draft) for each in before.findings}
    for finding in sorted(after.findings, key=lambda each: _key(each) not in places):
        known[finding.path, finding.rule, finding.text] -= 1
        if known[finding.path, finding.rule, finding.text] < 0:
            yield finding


def _harms(
    fixes: Sequence[Fix],
    draft: Draft,
    before: Report,
    after: Report,
    has_changed_program: bool,
    drafter: Drafter,
    check: Callable[[dict[str, bytes]], Report],
) -> dict[int, list[Finding]]:
    """The new findings, by the fix that brings them."""
    harms: dict[int, list[Finding]] = defaultdict(list)
    writers, elsewhere = draft.owners_of_lines(), []
    for finding in _new_findings(draft, before, after):
        if owners := writers.get((finding.path, finding.line)):
            for owner in set(owners):
                harms[owner].append(finding)
        # A wrong word on an untouched line was as wrong before: the check has only become surer of it.
        elif finding.kind == "link" or (finding.kind == "identifier" and has_changed_program):
            elsewhere.append(finding)
    if elsewhere and (not harms or len(fixes) == 1):
        first = elsewhere[0]

        def brings_it(count: int) -> bool:
            some = drafter.draft(fixes[:count])[0]
            found = _new_findings(some, before, check(some.files))
            return any((each.path, each.rule, each.text) == (first.path, first.rule, first.text) for each in found)

        culprit = fixes[bisect_left(range(1, len(fixes)), True, key=brings_it)]
        harms[culprit.id] += elsewhere if len(fixes) == 1 else [first]
    return dict(harms)
