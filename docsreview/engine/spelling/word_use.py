"""How this repository uses each word. Its own vocabulary protects its jargon, and tells what a slip was meant to be."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cache, cached_property
from itertools import islice

from docsreview.engine.english.lexicon import COMMON, commonness, english_words
from docsreview.engine.nearness import RememberedSearch, Search, edits_between, within_edits
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.spelling.computing_words import COMPUTING_WORDS
from docsreview.engine.vocabulary import real_names, token_spread

RARE_SPREAD = 3
"""A word in the prose of more files than this is the repository's own, unless it is a known misspelling."""
NAME_PART = regex(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LONGEST_WORD = 24
_TWO_SLIPS_FROM = 7
_ENGLISH_TARGETS = 30_000


def _search_among(targets: Set[str]) -> Search:
    """A slip seldom changes the first letter."""
    shelves: dict[tuple[str, int], list[str]] = defaultdict(list)
    for target in targets:
        shelves[target[0], len(target)].append(target)

    @cache
    def about(initial: str, length: int, reach: int) -> list[str]:
        return [each for size in range(length - reach, length + reach + 1) for each in shelves.get((initial, size), ())]

    def search(word: str) -> list[str]:
        reach = 2 if len(word) >= _TWO_SLIPS_FROM else 1
        return within_edits(word, about(word[0], len(word), reach), reach)

    return search


class WordUse:
    def __init__(self, repository: Repository) -> None:
        self.spread = Counter[str]()
        """In how many files' prose each word stands."""
        self.tokens: dict[str, list[str]] = defaultdict(list)
        """The ways in which each word is written."""
        for token, files in repository.shared(token_spread).items():
            written = token[1:-1] if token[0] == "_" == token[-1] else token
            if written.isalpha() and len(written) <= _LONGEST_WORD and (written[1:].islower() or written.isupper()):
                self.spread[written.lower()] += files
                self.tokens[written.lower()].append(token)
        self._cache = repository.cache
        self._names = repository.shared(real_names)

    @cached_property
    def _name_parts(self) -> Counter[str]:
        return Counter(" ".join(NAME_PART.findall(" ".join(self._names))).lower().split())

    def in_names(self, word: str) -> int:
        """How many names in the code are this word, or are made with it."""
        return self._name_parts.get(word, 0)

    def is_established(self, word: str) -> bool:
        if commonness(word) >= 52 or word in COMPUTING_WORDS:
            return True
        return self.spread.get(word, 0) > RARE_SPREAD or self.in_names(word) > RARE_SPREAD

    def weight(self, word: str) -> int:
        """Up to 25 for use in this repository, and up to 15 for use in English."""
        use = self.spread.get(word, 0) + self.in_names(word) // 4
        return min(25, 4 * use.bit_length()) + max(-4, min(15, (commonness(word) or COMMON) - 60))

    @cached_property
    def search(self) -> RememberedSearch:
        own = (word for word, files in self.spread.items() if files > RARE_SPREAD or word in english_words())
        targets = {*islice(english_words(), _ENGLISH_TARGETS), *COMPUTING_WORDS, *own}
        return RememberedSearch(self._cache, "near words", targets, _search_among)

    @cached_property
    def _by_tail(self) -> dict[str, list[str]]:
        """This repository's everyday words, without their first letters."""
        by_tail = defaultdict(list)
        for word, files in self.spread.items():
            if files > 1 and word in english_words():
                by_tail[word[1:]].append(word)
        return by_tail

    def near(self, word: str) -> Iterator[str]:
        for target in self.search.of(word):
            may_be_two_slips = target in self.spread and (len(word) > _TWO_SLIPS_FROM or sorted(word) == sorted(target))
            if target != word and (may_be_two_slips or edits_between(word, target) == 1):
                yield target
        yield from self._by_tail.get(word, ())
        yield from (each for each in (word[1:], word[1::-1] + word[2:]) if each in self._by_tail.get(each[1:], ()))
