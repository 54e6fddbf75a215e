"""Recognising a finding in a later check, although lines moved, its line was edited or its file was renamed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from docsreview.engine.contexts import Context

# How alike, out of 100, a line must be to count as the old one after an edit.
_MIN_LIKENESS = 70
_MAX_COMPARISONS = 40_000
_LONGEST_COMPARED = 1000
_WORDS_EACH_SIDE = 2


class Sighting(NamedTuple):
    rule: str
    path: str
    """Where its file is now, after any rename."""
    text: str
    line: int
    column: int
    context: Context
    is_present: bool = True
    """Whether the newest of the earlier checks reported it."""
    is_fixed: bool = False
    """Only the very same line brings it back."""


class _Numbered(NamedTuple):
    number: int
    seen: Sighting


_Group = list[_Numbered]
_Pairs = Iterable[tuple[_Numbered, _Numbered]]


def pair(earlier: Sequence[Sighting], later: Sequence[Sighting]) -> list[tuple[int, int]]:
    """The indexes of each earlier sighting that was seen again, and of the later one that it is."""
    old, new = (
        sorted(map(_Numbered, range(len(side)), side), key=lambda each: (each.seen.line, each.seen.column))
        for side in (earlier, later)
    )
    pairs: dict[int, int] = {}
    for key, pair_up in _STAGES:
        if not old or not new:
            break
        groups: dict[Hashable, tuple[_Group, _Group]] = defaultdict(lambda: ([], []))
        for side, group in enumerate((old, new)):
            for each in group:
                groups[key(each.seen)][side].append(each)
        pairs |= {a.number: b.number for sides in groups.values() if all(sides) for a, b in pair_up(*sides)}
        taken = set(pairs.values())
        old = [each for each in old if each.number not in pairs]
        new = [each for each in new if each.number not in taken]
    return list(pairs.items())


@lru_cache(maxsize=1024)
def squeezed(line: str) -> str:
    return " ".join(line.split())


def _in_file(seen: Sighting) -> tuple[str, ...]:
    return seen.rule, seen.path, seen.text


def _on_line(seen: Sighting) -> tuple[str, ...]:
    return *_in_file(seen), squeezed(seen.context.source_line)


def _among_lines(seen: Sighting) -> Hashable:
    return *_on_line(seen), *seen.context.lines_before, None, *seen.context.lines_after


def _among_words(seen: Sighting) -> Hashable:
    line, before, after = seen.context
    start, end = seen.column - 1, seen.column - 1 + len(seen.text)
    left = re.findall(r"\w+", " ".join([*before[-1:], line[:start]])[-100:])
    right = re.findall(r"\w+", " ".join([line[end : end + 100], *after[:1]])[:100])
    return *_in_file(seen), *left[-_WORDS_EACH_SIDE:], None, *right[:_WORDS_EACH_SIDE]


def _anywhere(seen: Sighting) -> Hashable:
    return seen.rule, seen.text, squeezed(seen.context.source_line)


def _standing(old: _Group) -> _Group:
    return [each for each in old if not each.seen.is_fixed]


def _if_equally_many(old: _Group, new: _Group) -> _Pairs:
    standing = _standing(old)
    return zip(standing, new, strict=True) if len(standing) == len(new) else ()


def _in_order(old: _Group, new: _Group) -> _Pairs:
    return zip(_standing(old), new, strict=False)


def _if_moved(old: _Group, new: _Group) -> _Pairs:
    present = [each for each in old if each.seen.is_present and each.seen.context.source_line]
    return _by_likeness(present, new) if present else ()


def _by_likeness(old: _Group, new: _Group) -> Iterator[tuple[_Numbered, _Numbered]]:
    # Only generated text repeats so often. Comparing neighbours in the file keeps that linear.
    reach = max(1, _MAX_COMPARISONS // len(old))
    scored = [
        (score, before, after)
        for index, before in enumerate(old)
        for after in new[max(0, index - reach) : index + reach + 1]
        if (score := _likeness(before.seen, after.seen))
    ]
    taken_old: set[int] = set()
    taken_new: set[int] = set()
    for _, before, after in sorted(scored, key=lambda item: item[0], reverse=True):
        if before.number not in taken_old and after.number not in taken_new:
            taken_old.add(before.number)
            taken_new.add(after.number)
            yield before, after


def _compared_part(seen: Sighting) -> str:
    start = max(0, seen.column - _LONGEST_COMPARED // 2) if len(seen.context.source_line) > _LONGEST_COMPARED else 0
    return squeezed(seen.context.source_line[start : start + _LONGEST_COMPARED])


def _likeness(before: Sighting, after: Sighting) -> tuple[float, ...]:
    """Greater for a likelier pair, and empty for two different findings."""
    likeness = 100.0
    if _on_line(before) != _on_line(after):
        from rapidfuzz import fuzz

        likeness = fuzz.ratio(_compared_part(before), _compared_part(after))
        if before.is_fixed or likeness < _MIN_LIKENESS:
            return ()
    neighbours = [
        *zip(reversed(before.context.lines_before), reversed(after.context.lines_before), strict=False),
        *zip(before.context.lines_after, after.context.lines_after, strict=False),
    ]
    shared = sum(one == other for one, other in neighbours)
    return not before.is_fixed, shared, likeness, -abs(before.column - after.column), -abs(before.line - after.line)


_STAGES: tuple[tuple[Callable[[Sighting], Hashable], Callable[[_Group, _Group], _Pairs]], ...] = (
    (_among_lines, _if_equally_many),
    (_on_line, _by_likeness),
    # What a long run of identical lines left over.
    (_on_line, _in_order),
    (_in_file, _by_likeness),
    # A paragraph that was wrapped anew keeps its words, but none of its lines.
    (_among_words, _in_order),
    # git sees no rename when a file is split, or rewritten as it moves. The line itself is still the same.
    (_anywhere, _if_moved),
)
