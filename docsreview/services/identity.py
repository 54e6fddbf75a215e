"""Recognising a finding in a later scan, although lines moved, its line was edited or its file was renamed."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from docsreview.models import Finding, Presence

FINGERPRINT_VERSION = 1
# How alike, out of 100, a line must be to count as the old one after an edit.
_MIN_LIKENESS = 70
_MAX_COMPARISONS = 40_000

Pair = tuple[Finding, Finding]


class Matching(NamedTuple):
    pairs: list[Pair]
    """Each stored finding that was seen again, and how it looks now."""
    new: list[Finding]
    missing: list[Finding]


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _squeezed(line: str) -> str:
    return " ".join(line.split())


def fingerprint(finding: Finding) -> str:
    """Free of line numbers. Identical lines of one file share it; `match` tells them apart by their neighbours."""
    parts = finding.rule, finding.quoted_path, finding.text, _squeezed(finding.source_line)
    return f"{FINGERPRINT_VERSION}:{digest(*parts)[:32]}"


def match(stored: Iterable[Finding], seen: Iterable[Finding], renames: Mapping[str, str]) -> Matching:
    """`renames` gives new quoted paths by old ones. Stored findings are moved accordingly, in memory."""
    stored = list(stored)
    for finding in stored:
        finding.quoted_path = renames.get(finding.quoted_path, finding.quoted_path)
        # Computed afresh, which follows the rename and also survives a new version of the fingerprint.
        finding.fingerprint = fingerprint(finding)
    matching = Matching([], list(seen), stored)
    matching = _refine(matching, lambda f: (f.fingerprint, *f.lines_before, None, *f.lines_after), _if_equally_many)
    matching = _refine(matching, lambda f: f.fingerprint, _by_likeness)
    matching = _refine(matching, lambda f: (f.rule, f.quoted_path, f.text), _by_likeness)
    # git sees no rename when a file is split, or rewritten as it moves. The line itself is still the same.
    return _refine(matching, lambda f: (f.rule, f.text, _squeezed(f.source_line)), _if_moved)


def _refine(
    matching: Matching,
    key: Callable[[Finding], Hashable],
    pair_up: Callable[[list[Finding], list[Finding]], Iterable[Pair]],
) -> Matching:
    groups: dict[Hashable, tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for side, findings in enumerate((matching.missing, matching.new)):
        for finding in sorted(findings, key=lambda each: (each.line, each.column)):
            groups[key(finding)][side].append(finding)
    pairs = [pair for old, new in groups.values() if old and new for pair in pair_up(old, new)]
    paired = {id(finding) for pair in pairs for finding in pair}
    return Matching(
        matching.pairs + pairs,
        [finding for finding in matching.new if id(finding) not in paired],
        [finding for finding in matching.missing if id(finding) not in paired],
    )


def _if_equally_many(old: list[Finding], new: list[Finding]) -> Iterable[Pair]:
    standing = [finding for finding in old if finding.presence != Presence.FIXED]
    return zip(standing, new, strict=True) if len(standing) == len(new) else ()


def _if_moved(old: list[Finding], new: list[Finding]) -> Iterable[Pair]:
    present = [finding for finding in old if finding.presence == Presence.PRESENT and finding.source_line]
    return _by_likeness(present, new) if present else ()


def _by_likeness(old: list[Finding], new: list[Finding]) -> Iterator[Pair]:
    # Only generated text repeats so often. Comparing neighbours in the file keeps that linear.
    reach = max(1, _MAX_COMPARISONS // len(old))
    scored = [
        (score, before, after)
        for index, before in enumerate(old)
        for after in new[max(0, index - reach) : index + reach + 1]
        if (score := _likeness(before, after))
    ]
    taken: set[int] = set()
    for _, before, after in sorted(scored, key=lambda item: item[0], reverse=True):
        if id(before) not in taken and id(after) not in taken:
            taken |= {id(before), id(after)}
            yield before, after


def _likeness(before: Finding, after: Finding) -> tuple[float, ...]:
    """Greater for a likelier pair, and empty for two different findings."""
    is_standing = before.presence != Presence.FIXED
    likeness = 100.0
    if before.fingerprint != after.fingerprint:
        likeness = fuzz.ratio(_squeezed(before.source_line), _squeezed(after.source_line))
        if not is_standing or likeness < _MIN_LIKENESS:
            return ()
    neighbours = [
        *zip(reversed(before.lines_before), reversed(after.lines_before), strict=False),
        *zip(before.lines_after, after.lines_after, strict=False),
    ]
    shared = sum(one == other for one, other in neighbours)
    return is_standing, shared, likeness, -abs(before.column - after.column), -abs(before.line - after.line)
