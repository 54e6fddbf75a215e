"""Finding the few places where a pattern is worth trying. Per token, only the interpreter's own loops run."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress, count, islice
from operator import getitem

from docsreview.engine.grammar.pattern import Pattern

Opening = tuple[Callable[[str], object], Pattern]
"""A test of the next token, and the pattern that it leads to."""


def _as_written(words: frozenset[str]) -> set[str]:
    return {*words, *map(str.title, words)}


class _Followers(dict[str, tuple[Pattern, ...]]):
    """For each token that has been asked about, the patterns that it leads to."""

    def __init__(self, openings: tuple[Opening, ...]) -> None:
        self._openings = openings
        self[" "] = ()  # So that the table is true.

    def __missing__(self, token: str) -> tuple[Pattern, ...]:
        patterns: tuple[Pattern, ...] = ()
        for test, pattern in self._openings:
            if test(token):
                patterns += (pattern,)
        self[token] = patterns
        return patterns


class Sieve:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._patterns = patterns

    @cached_property
    def _by_first(self) -> dict[str, list[Pattern]]:
        by_first = defaultdict(list)
        for pattern in self._patterns:
            for word in _as_written(pattern.first):
                by_first[word].append(pattern)
        return by_first

    @cached_property
    def _followers(self) -> dict[str, _Followers]:
        """Words that open the same patterns share a table."""
        openings: dict[str, tuple[Opening, ...]] = defaultdict(tuple)
        for pattern in self._patterns:
            test = _as_written(pattern.first).__contains__ if pattern.after else pattern.second
            for word in _as_written(pattern.after or pattern.first):
                openings[word] += ((test, pattern),)
        tables = {each: _Followers(each) for each in set(openings.values())}
        return {word: tables[each] for word, each in openings.items()}

    def patterns_at(self, first: str, second: str) -> list[Pattern]:
        return [pattern for pattern in self._by_first.get(first, ()) if pattern.second(second)]

    def among(self, tokens: list[str]) -> list[int]:
        """The place of each first token, in order."""
        tables = list(map(self._followers.get, tokens))
        opened = list(map(getitem, filter(None, tables), compress(islice(tokens, 1, None), tables)))
        if not any(opened):
            return []
        padded, places = [*tokens, "", "", ""], set()
        for start, patterns in zip(compress(compress(count(), tables), opened), filter(None, opened), strict=True):
            for pattern in patterns:
                at = start + bool(pattern.after)
                if pattern.after and not pattern.second(padded[at + 1]):
                    continue
                if pattern.around is None or pattern.around(padded[at - 1].lower(), padded[at + 2].lower()):
                    places.add(at)
        return sorted(places)
