"""How this repository uses each word. Its own vocabulary protects its jargon, and tells what a slip was meant to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from docsreview.engine.english.lexicon import COMMON, commonness, english_words
from docsreview.engine.repository import Repository
from docsreview.engine.spelling.computing_words import COMPUTING_WORDS
from docsreview.engine.vocabulary import real_names, token_spread

RARE_SPREAD = 3
"""A word in the prose of more files than this is the repository's own, unless it is a known misspelling."""
NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LONGEST_WORD = 24
_TWO_SLIPS_FROM = 7
_ENGLISH_TARGETS = 30_000


def within(reach: int, word: str, targets: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The targets that are at most `reach` slips from `word`, with how many."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    for target, distance, _ in extract(word, targets, scorer=OSA.distance, score_cutoff=reach, limit=None):
        if distance:
            yield target, int(distance)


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
    def _targets(self) -> dict[tuple[str, int], list[str]]:
        """By first letter and length."""
        own = (word for word, files in self.spread.items() if files > RARE_SPREAD or commonness(word))
        targets = defaultdict(list)
        for word in {*islice(english_words(), _ENGLISH_TARGETS), *COMPUTING_WORDS, *own}:
            targets[word[0], len(word)].append(word)
        return targets

    def near(self, word: str) -> Iterator[str]:
        reach = 2 if len(word) >= _TWO_SLIPS_FROM else 1
        for length in range(len(word) - reach, len(word) + reach + 1):
            for target, slips in within(reach, word, self._targets.get((word[0], length), ())):
                if slips == 1 or (
                    target in self.spread and (len(word) > _TWO_SLIPS_FROM or sorted(word) == sorted(target))
                ):
                    yield target
        with_another_start = (word[1:], word[1::-1] + word[2:], *(letter + word for letter in "abcdefghilmnoprstuvw"))
        yield from (each for each in with_another_start if self.spread.get(each, 0) > 1 and commonness(each))
