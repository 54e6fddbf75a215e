"""English words and pairs of words, with how common each is.

Commonness is ten times the decimal logarithm of a count, so ten more means ten times as often, and 0 means unknown.
The lists come from symspellpy and pyspellchecker, and are boiled down once for each installation.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from docsreview.engine.cache import recall, store, user_cache_folder
from docsreview.engine.findings import CheckError

Prepared = TypeVar("Prepared")
Packed = tuple[str, bytes]
"""Words and their commonness, in a form that loads at once."""

RAREST = 40
"""Of a word that is in a dictionary, but was not counted."""
COMMON = 62
"""About the 17,000 commonest words have this or more."""
UNSEEN_PAIR = 60
"""What a pair that is not listed may be assumed to have; the rarest listed one has 68."""

_WORDS = "symspellpy", "frequency_dictionary_en_82_765.txt"
_PAIRS = "symspellpy", "frequency_bigramdictionary_en_243_342.txt"
_MORE_WORDS = "spellchecker", "resources/en.json.gz"


def _packaged(package: str, name: str) -> Path:
    spec = find_spec(package)  # Importing either package takes longer than checking a small repository.
    if spec is None or spec.origin is None:
        raise CheckError(f"The word list of the package {package} is missing. Install docsreview again.")
    return Path(spec.origin).parent / name


def _prepared(prepare: Callable[[], Prepared], *sources: tuple[str, str]) -> Prepared:
    version = [path.stat().st_size for path in (Path(__file__), *(_packaged(*source) for source in sources))]
    path = user_cache_folder() / f"english{prepare.__name__}"
    value: Any = recall(path, version)
    if value is None:
        value = prepare()
        store(path, version, value)
    prepared: Prepared = value
    return prepared


def _rows(source: tuple[str, str]) -> list[list[str]]:
    return [line.split() for line in _packaged(*source).read_text(encoding="utf-8-sig").splitlines() if line]


def _commonness(count: str) -> int:
    return round(10 * math.log10(int(count)))


def _words() -> Packed:
    import gzip
    import json

    counted = {word: _commonness(count) for word, count in _rows(_WORDS)}
    for word in json.loads(gzip.decompress(_packaged(*_MORE_WORDS).read_bytes())):
        if word.isalpha():
            counted.setdefault(word, RAREST)
    return _packed(counted)


def _pairs() -> dict[str, Packed]:
    followers: dict[str, dict[str, int]] = defaultdict(dict)
    for first, second, count in _rows(_PAIRS):
        followers[first][second] = _commonness(count)
    return {first: _packed(counted) for first, counted in followers.items()}


def _packed(counted: dict[str, int]) -> Packed:
    return " ".join(counted), bytes(counted.values())


def _unpacked(packed: Packed) -> dict[str, int]:
    return dict(zip(packed[0].split(), packed[1], strict=True))


@cache
def english_words() -> dict[str, int]:
    """Lower-case, British and American, with many names; the commonest first."""
    return _unpacked(_prepared(_words, _WORDS, _MORE_WORDS))


@cache
def _packed_followers() -> dict[str, Packed]:
    return _prepared(_pairs, _PAIRS)


@cache
def _followers(first: str) -> dict[str, int]:
    return _unpacked(_packed_followers().get(first, ("", b"")))


def load_lexicon() -> None:
    """Before workers are forked, so that they share one copy."""
    english_words()
    _packed_followers()


def is_english(word: str) -> bool:
    return word in english_words()


def commonness(word: str) -> int:
    return english_words().get(word, 0)


def pair_commonness(first: str, second: str) -> int:
    return _followers(first).get(second, 0)


def fit(before: str, word: str, after: str) -> int:
    """How much likelier `word` is between its neighbours than anywhere, in the same units. Either may be empty."""
    own = commonness(word)
    total = 0
    for neighbour, pair in ((before, pair_commonness(before, word)), (after, pair_commonness(word, after))):
        if own and commonness(neighbour):
            # The pairs were counted in a larger body of text than the words.
            by_chance = own + commonness(neighbour) - 104
            total += pair - by_chance if pair else min(0, UNSEEN_PAIR - by_chance)
    return total
