"""Judgements that rest on the whole repository. Each is kept with what it consulted, and stands until that changes."""

from collections.abc import Callable, Collection, Iterable, Set
from typing import Any, TypeVar

from docsreview.engine.cache import Cache
from docsreview.engine.tallies import Tally

Result = TypeVar("Result")


class Judgements:
    def __init__(self, cache: Cache, name: str) -> None:
        self._cache, self._name = cache, name
        self._consulted: list[str] = []
        self.consult = self._consulted.append
        """Notes what the current judgement depends on: keys, with spaces between them."""
        self._changed: set[str] = set()
        self._known: dict[str, tuple[Any, str]] = cache.table(name)

    def watching(self, tally: Tally) -> Callable[[str], int]:
        """The tally's counts, for a judgement to consult."""
        self.outdate(tally.former)
        consult, get = self.consult, tally.counts.get

        def count_of(key: str) -> int:
            consult(key)
            return get(key, 0)

        return count_of

    def outdate(self, keys: Iterable[str] | None) -> None:
        """Those that are about one of the keys, or consulted it. None outdates all."""
        if keys is None:
            self._known = {}
        else:
            self._changed.update(keys)

    def _open_among(self, subjects: Collection[str]) -> list[str]:
        """The subjects on which no judgement stands, sorted."""
        known, changed = self._known, self._changed
        return sorted(
            subject
            for subject in subjects
            if subject not in known or subject in changed or not changed.isdisjoint(known[subject][1].split())
        )

    def settle(
        self, subjects: Set[str], judge_for: Callable[[list[str]], Callable[[str], Result | None]]
    ) -> dict[str, Result]:
        """The results that are not empty. `judge_for` gets the open subjects, and gives the judge of each."""
        known, open_subjects = self._known, self._open_among(subjects)
        gone = known.keys() - subjects
        for subject in gone:
            del known[subject]
        judge = judge_for(open_subjects)
        for subject in open_subjects:
            self._consulted.clear()
            known[subject] = judge(subject) or None, " ".join(self._consulted)
        self._cache.replace(self._name, known, is_changed=bool(gone or open_subjects) or not known)
        return {subject: result for subject, (result, _) in known.items() if result}
