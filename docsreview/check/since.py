"""`--since`: telling the faults that a change brings from those that were there before it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from docsreview.engine.checker import check_tree
from docsreview.engine.contexts import with_contexts
from docsreview.engine.findings import CheckError, Finding, Report, WebLink
from docsreview.engine.pairing import Sighting, pair
from docsreview.engine.tree import Tree
from docsreview.git.bases import bases_of
from docsreview.git.snapshots import Checkout

Item = TypeVar("Item", Finding, WebLink)


class _Earlier(NamedTuple):
    findings: list[Sighting]
    web_links: list[Sighting]
    skipped: set[str]


def _sightings(tree: Tree, items: Sequence[Item], renames: Mapping[str, str]) -> dict[int, Sighting]:
    """By the identity of each item."""
    try:
        return {
            id(each): Sighting(
                getattr(each, "rule", ""), renames.get(each.path, each.path), each.text, each.line, each.column, context
            )
            for each, context in with_contexts(tree, items)
        }
    except (OSError, UnicodeError) as error:
        raise CheckError(f"A file changed during the check ({error}). Run it again.") from None


def _unknown(tree: Tree, items: Sequence[Item], known: list[Sighting]) -> list[Item]:
    seen = _sightings(tree, items, {}) if known else {}
    paired = {later for _, later in pair(known, [seen[id(each)] for each in items])} if known else set()
    return [each for number, each in enumerate(items) if number not in paired]


class Baseline:
    def __init__(self, checkout: Checkout, ref: str, now: Tree, cache_folder: Path | None) -> None:
        self._checkout, self._now, self._cache_folder = checkout, now, cache_folder
        self._commits = bases_of(checkout, ref)
        self._earlier: dict[str, _Earlier] = {}

    def new_in(self, tree: Tree, report: Report) -> Report:
        """`tree` is the checkout as it is now, perhaps with some fixes."""
        for commit in self._commits:
            if report.findings or report.web_links or report.skipped:
                if commit not in self._earlier:
                    self._earlier[commit] = self._check(commit, report)
                earlier = self._earlier[commit]
                report = report._replace(
                    findings=_unknown(tree, report.findings, earlier.findings),
                    web_links=_unknown(tree, report.web_links, earlier.web_links),
                    skipped=[notice for notice in report.skipped if notice.path not in earlier.skipped],
                )
        return report

    def _check(self, commit: str, now: Report) -> _Earlier:
        tree = self._checkout.at(commit, self._now)
        report = check_tree(
            tree, cache_folder=self._cache_folder, with_web_links=bool(now.web_links), saves_cache=False
        )
        renames = self._checkout.renames(commit)
        return _Earlier(
            list(_sightings(tree, report.findings, renames).values()),
            list(_sightings(tree, report.web_links, renames).values()),
            {renames.get(notice.path, notice.path) for notice in report.skipped},
        )
