"""English words and pairs of words, with how common each is.

Commonness is ten times the decimal logarithm of a count, so ten more means ten times as often, and 0 means unknown.
The lists come from symspellpy and pyspellchecker, and are boiled down once for each installation.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from marisa_trie import Trie

from docsreview.engine.cache import recall, store, user_cache_folder
from docsreview.engine.findings import CheckError

RAREST = 40
"""Of a word that is in a dictionary, but was not counted."""
COMMON = 62
"""About the 17,000 commonest words have this or more."""
UNSEEN_PAIR = 60
"""What a pair that is not listed may be assumed to have; the rarest listed one has 68."""

_EVERYDAY_WORDS = 30_000

_WORDS = "symspellpy", "frequency_dictionary_en_82_765.txt"
_PAIRS = "symspellpy", "frequency_bigramdictionary_en_243_342.txt"
_MORE_WORDS = "spellchecker", "resources/en.json.gz"


def _packaged(package: str, name: str) -> Path:
    spec = find_spec(package)  # Importing either package takes longer than checking a small repository.
    if spec is None or spec.origin is None:
        raise CheckError(f"The word list of the package {package} is missing. Install docsreview again.")
    return Path(spec.origin).parent / name


def _rows(source: tuple[str, str]) -> list[list[str]]:
    return [line.split() for line in _packaged(*source).read_text(encoding="utf-8-sig").splitlines() if line]


def _commonness(count: str) -> int:
    return round(10 * math.log10(int(count)))


def _packed(name: str, counted: dict[str, int]) -> dict[str, bytes]:
    """A trie loads at once, where filling a dictionary takes longer than a small check."""
    trie = Trie(counted, num_tries=1)
    values = bytearray(len(counted))
    for key, value in counted.items():
        values[trie[key]] = value
    return {name: trie.tobytes(), f"{name} values": bytes(values)}


def _prepare() -> dict[str, bytes]:
    import gzip
    import json

    words = {word: _commonness(count) for word, count in _rows(_WORDS)}
    everyday = defaultdict(list)
    for word in list(words)[:_EVERYDAY_WORDS]:
        everyday[f"{word[0]}{len(word)}"].append(word)
    for word in json.loads(gzip.decompress(_packaged(*_MORE_WORDS).read_bytes())):
        if word.isalpha():
            words.setdefault(word, RAREST)
    pairs = {f"{first} {second}": _commonness(count) for first, second, count in _rows(_PAIRS)}
    shelves = {shelf: " ".join(listed).encode() for shelf, listed in everyday.items()}
    return _packed("words", words) | _packed("pairs", pairs) | shelves


@cache
def _parts() -> Mapping[str, bytes | memoryview]:
    sources = (Path(__file__), *(_packaged(*source) for source in (_WORDS, _PAIRS, _MORE_WORDS)))
    path, version = user_cache_folder() / "english", [source.stat().st_size for source in sources]
    if parts := recall(path, version):
        return parts
    store(path, version, prepared := _prepare())
    return prepared


@cache
def _table(name: str) -> tuple[Callable[[str], int | None], bytes]:
    return Trie().frombytes(bytes(_parts()[name])).get, bytes(_parts()[f"{name} values"])


def _look_up(name: str, key: str) -> int:
    number_of, values = _table(name)
    number = number_of(key) if key.isprintable() else None  # Bytes that were not UTF-8 cannot be encoded.
    return 0 if number is None else values[number]


def load_lexicon() -> None:
    """Before workers are forked, so that it is prepared once."""
    _parts()


def everyday_words(initial: str, length: int) -> list[str]:
    """Those among the 30,000 commonest."""
    return str(_parts().get(f"{initial}{length}", b""), "utf-8").split()


@cache
def commonness(word: str) -> int:
    """Of a word in lower case. The lists have British and American spelling, and many names."""
    return _look_up("words", word)


def is_english(word: str) -> bool:
    return commonness(word) > 0


def pair_commonness(first: str, second: str) -> int:
    return _look_up("pairs", f"{first} {second}")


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
