"""Searching for what is spelt nearly like a word."""

from collections.abc import Callable, Collection, Set
from functools import cache, cached_property
from typing import Any

from docsreview.engine.cache import Cache

Search = Callable[[str], list[str]]


def within_edits(text: str, choices: Collection[str], edits: int) -> list[str]:
    """A swap of two neighbours counts as one."""
    extract, distance = _rapidfuzz()
    return [match[0] for match in extract(text, choices, scorer=distance, score_cutoff=edits, limit=None)]


def edits_between(one: str, other: str) -> int:
    return int(_rapidfuzz()[1](one, other))


@cache
def _rapidfuzz() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Importing it takes a quarter of a small check, and importing it again is not free either."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    return process.extract, OSA.distance


class RememberedSearch:
    """Whether two words are near depends on those two alone, so an old answer only needs the targets added since."""

    def __init__(self, kept: Cache, name: str, targets: Set[str], index: Callable[[Set[str]], Search]) -> None:
        self._cache, self._name, self._targets, self._index = kept, name, targets, index
        listed, self._old = kept.table(name).get("", ("", {}))
        old_targets = set(listed.split())
        self._added = targets - old_targets
        self._is_changed = bool(self._added) or len(old_targets) != len(targets)
        self.listed: str = " ".join(targets) if self._is_changed else listed
        """The targets, with spaces between them."""
        self._new: dict[str, list[str]] = {}

    @cached_property
    def _among_all(self) -> Search:
        return self._index(self._targets)

    @cached_property
    def _among_added(self) -> Search:
        return self._index(self._added)

    def of(self, word: str) -> list[str]:
        if word not in self._old:
            near = self._among_all(word)
        else:
            near = [*filter(self._targets.__contains__, self._old[word]), *(self._added and self._among_added(word))]
        self._new[word] = sorted(near)
        return self._new[word]

    def save(self) -> None:
        is_changed = self._is_changed or self._new != self._old
        self._cache.replace(self._name, {"": (self.listed, self._new)}, is_changed=is_changed)
