"""Counts across the repository, which a recheck mends by what has changed."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from docsreview.engine.cache import Cache

Count = Callable[[Mapping[str, Any]], Counter[str]]
"""It must add up: the counts of a mapping are the sum of those of its items."""


class Tally:
    def __init__(
        self, cache: Cache, name: str, count: Count, source: Mapping[str, Any], former: Mapping[str, Any] | None
    ) -> None:
        """`former` has the last check's value for each key of `source` that changed, or is None if that is unknown."""
        self._cache = cache
        kept = cache.table(name) if former is not None else {}
        self.counts = Counter[str]()
        self.former: dict[str, int] | None = None
        """The same for these counts."""
        if former is None or not kept:
            self.counts = count(source)
        else:
            dict.update(self.counts, zip(kept["keys"].split(), kept["counts"], strict=True))
            steps = count({key: source[key] for key in former if key in source})
            steps.subtract(count({key: value for key, value in former.items() if value}))
            self._mend(steps)
        if cache.is_kept:
            # One string pickles many times faster than its words would.
            packed = kept if self.former == {} else {"keys": " ".join(self.counts), "counts": [*self.counts.values()]}
            cache.replace(name, packed, is_changed=packed is not kept)

    def _mend(self, steps: Counter[str]) -> None:
        self.former = {key: self.counts[key] for key, step in steps.items() if step}
        for key in self.former:
            self.counts[key] += steps[key]
            if not self.counts[key]:
                del self.counts[key]

    def derived(self, count: Count) -> "Tally":
        return Tally(self._cache, f"{count.__module__}.{count.__name__}", count, self.counts, self.former)

    def came_or_went(self) -> list[str]:
        return [key for key, count in (self.former or {}).items() if not count or key not in self.counts]
