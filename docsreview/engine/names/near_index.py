"""Finding the few real names that are near a wrong one, among all of a repository's."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import permutations

from docsreview.engine.judgements import Judgements
from docsreview.engine.names.near import allowed_edits
from docsreview.engine.names.spelling import key_of, words_of
from docsreview.engine.nearness import within_edits
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import code_census

_MOST_WORDS_TO_REORDER = 4
_SHORTEST_STEM, _LONGEST_ENDING = 10, 8
_SHORTEST_END, _LONGEST_END = 2, 7
_SHORTEST_INSIDE = 6
_MOST_TO_INSERT = 2000


def _with_prefix(ordered: list[str], prefix: str) -> list[str]:
    return ordered[bisect_left(ordered, prefix) : bisect_left(ordered, prefix + "~")]


def _reorderings(words: list[str]) -> Iterator[str]:
    if len(words) <= _MOST_WORDS_TO_REORDER:
        yield from map("".join, permutations(words))
    else:
        for at in range(len(words) - 1):
            yield "".join([*words[:at], words[at + 1], words[at], *words[at + 2 :]])


def _letters_of(key: str) -> str:
    return "=" + "".join(sorted(key))


def _ways_to_meet(name: str) -> Iterator[str]:
    """Whatever a search may have consulted that would now find this name, or once did."""
    key = key_of(name)
    yield _letters_of(key)
    for length in range(_SHORTEST_END, _LONGEST_END + 1):
        yield from (f"<{key[:length]}", f">{key[-length:]}")
    yield from (f"~{key[at : at + _SHORTEST_INSIDE]}" for at in range(len(key) - _SHORTEST_INSIDE + 1))


def _end_length(key: str) -> int:
    return min(_LONGEST_END, max(_SHORTEST_END, (len(key) - 1) // 2 - 1))


class NearNames:
    """A few edits seldom spoil both ends of a name, so only the names that share an end with it are compared."""

    def __init__(self, names: str, backwards: str) -> None:
        """Takes what `packed` gives."""
        self._names, self._backwards = names.split(), backwards.split(" ")[1:]
        self._forwards = key_of(names).split(" ")[1:]

    @classmethod
    def among(cls, names: Collection[str]) -> "NearNames":
        index = cls(" ".join(["", *sorted(names, key=key_of)]), "")
        index._backwards = sorted(" ".join(["", *index._forwards])[::-1].split(" ")[:-1])
        return index

    def packed(self) -> tuple[str, str]:
        """The names in the order of their keys, and the reversed keys in theirs. A key may be empty."""
        return " ".join(["", *self._names]), " ".join(["", *self._backwards])

    def insert(self, name: str) -> None:
        key = key_of(name)
        at = bisect_left(self._forwards, key)
        self._forwards.insert(at, key)
        self._names.insert(at, name)
        insort(self._backwards, key[::-1])

    def remove(self, name: str) -> None:
        key = key_of(name)
        at = self._names.index(name, bisect_left(self._forwards, key))
        del self._forwards[at], self._names[at], self._backwards[bisect_left(self._backwards, key[::-1])]

    def _spellings(self, key: str) -> list[str]:
        start = bisect_left(self._forwards, key)
        is_there = start < len(self._forwards) and self._forwards[start] == key
        return self._names[start : bisect_right(self._forwards, key, start)] if is_there else []

    def of(self, name: str) -> list[str]:
        key = key_of(name)
        edits, end = allowed_edits(key), _end_length(key)
        keys = set(_reorderings(words_of(name)))
        if same_start := _with_prefix(self._forwards, key[:end]):
            keys.update(within_edits(key, same_start, edits))
        if same_end := _with_prefix(self._backwards, key[::-1][:end]):
            keys.update(each[::-1] for each in within_edits(key[::-1], same_end, edits))
        if len(key) >= _SHORTEST_STEM:
            keys.update(each for each in _with_prefix(same_start, key) if len(each) - len(key) <= _LONGEST_ENDING)
        return sorted(spelling for each in keys for spelling in self._spellings(each))

    @cached_property
    def _keys(self) -> str:
        return " ".join(self._forwards)

    def has_inside(self, word: str) -> bool:
        return word in self._keys


class RealNames:
    """The repository's index of names, kept between checks. Each question is noted for the judgements."""

    def __init__(self, repository: Repository, judgements: Judgements) -> None:
        census, cache, self._consult = repository.shared(code_census), repository.cache, judgements.consult
        changed, packed = census.came_or_went(), cache.table("near names").get("")
        if packed and census.former is not None and len(changed) <= _MOST_TO_INSERT:
            judgements.outdate(way for name in changed for way in _ways_to_meet(name))
            self._index = NearNames(*packed)
            for name in changed:
                (self._index.insert if name in census.counts else self._index.remove)(name)
            is_changed = bool(changed)
        else:
            judgements.outdate(None)
            self._index, is_changed = NearNames.among(census.counts), True
        if cache.is_kept:
            cache.replace("near names", {"": self._index.packed() if is_changed else packed}, is_changed=is_changed)

    def near(self, name: str) -> list[str]:
        key = key_of(name)
        self._consult(f"<{key[: _end_length(key)]} >{key[-_end_length(key) :]} {_letters_of(key)}")
        return self._index.of(name)

    def have_inside(self, word: str) -> bool:
        assert len(word) >= _SHORTEST_INSIDE
        self._consult(f"~{word[:_SHORTEST_INSIDE]}")
        return self._index.has_inside(word)
