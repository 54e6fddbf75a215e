"""Finding the few real names that are near a wrong one, among all of a repository's."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import permutations

from docsreview.engine.names.near import allowed_edits
from docsreview.engine.names.spelling import key_of, words_of
from docsreview.engine.nearness import RememberedSearch, within_edits
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import real_names

_MOST_WORDS_TO_REORDER = 4
_SHORTEST_STEM, _LONGEST_ENDING = 10, 8


def _with_prefix(ordered: list[str], prefix: str) -> list[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "~")]


def _reorderings(words: list[str]) -> Iterator[str]:
    if len(words) <= _MOST_WORDS_TO_REORDER:
        yield from map("".join, permutations(words))
    else:
        for at in range(len(words) - 1):
            yield "".join([*words[:at], words[at + 1], words[at], *words[at + 2 :]])


class NearNames:
    """A few edits seldom spoil both ends of a name, so only the names that share an end with it are compared."""

    def __init__(self, names: Collection[str]) -> None:
        self._spellings: dict[str, list[str]] = {}
        for key, name in zip(key_of(" ".join(names)).split(" "), names, strict=False):
            self._spellings.setdefault(key, []).append(name)
        self._forwards = sorted(self._spellings)
        self._backwards = sorted(" ".join(self._forwards)[::-1].split(" ")) if names else []

    def of(self, name: str) -> list[str]:
        key = key_of(name)
        edits, end = allowed_edits(key), min(7, max(2, (len(key) - 1) // 2 - 1))
        keys = set(filter(self._spellings.__contains__, _reorderings(words_of(name))))
        if same_start := _with_prefix(self._forwards, key[:end]):
            keys.update(within_edits(key, same_start, edits))
        if same_end := _with_prefix(self._backwards, key[::-1][:end]):
            keys.update(each[::-1] for each in within_edits(key[::-1], same_end, edits))
        if len(key) >= _SHORTEST_STEM:
            keys.update(each for each in _with_prefix(same_start, key) if len(each) - len(key) <= _LONGEST_ENDING)
        return sorted(spelling for each in keys for spelling in self._spellings[each])


class RememberedNearNames(RememberedSearch):
    def __init__(self, repository: Repository) -> None:
        super().__init__(
            repository.cache, "near names", repository.shared(real_names), lambda names: NearNames(names).of
        )

    @cached_property
    def _keys(self) -> str:
        return key_of(self.listed)

    def has_inside(self, word: str) -> bool:
        return word in self._keys
