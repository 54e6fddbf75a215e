"""How this repository uses each word. Its own vocabulary protects its jargon, and tells what a slip was meant to be."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from string import ascii_lowercase

from docsreview.engine.english.lexicon import COMMON, commonness, everyday_words
from docsreview.engine.judgements import Judgements
from docsreview.engine.nearness import edits_between, within_edits
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.spelling.computing_words import COMPUTING_WORDS
from docsreview.engine.vocabulary import code_census, prose_census

RARE_SPREAD = 3
"""A word in the prose of more files than this is the repository's own, unless it is a known misspelling."""
NAME_PART = regex(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_LONGEST_WORD = 24
_TWO_SLIPS_FROM = 7
_MOST_NEW_TARGETS = 1000


def _words(tokens: Mapping[str, int]) -> Counter[str]:
    words = Counter[str]()
    for token, files in tokens.items():
        written = token[1:-1] if token[0] == "_" == token[-1] else token
        if written.isalpha() and len(written) <= _LONGEST_WORD and (written[1:].islower() or written.isupper()):
            word = written.lower()
            words[word] = words.get(word, 0) + files
    return words


def _name_parts(names: Mapping[str, int]) -> Counter[str]:
    return Counter(" ".join(NAME_PART.findall(" ".join(names))).lower().split())


def _uncommon(words: Mapping[str, int]) -> Counter[str]:
    return Counter(word for word in words if commonness(word) < COMMON + 3 and word not in COMPUTING_WORDS)


def _targets(words: Mapping[str, int]) -> Counter[str]:
    """The words that a slip may be meant for. English ones that stand in several files count twice."""
    return Counter(
        {
            word: 2 if files > 1 and commonness(word) else 1
            for word, files in words.items()
            if files > RARE_SPREAD or commonness(word)
        }
    )


class WordUse:
    def __init__(self, repository: Repository) -> None:
        self._tokens = repository.shared(prose_census).counts
        words = repository.shared(prose_census).derived(_words)
        self.judgements = Judgements(repository.cache, "words")
        """All that is asked here is noted for them."""
        self.spread = self.judgements.watching(words)
        """In how many files' prose a word stands."""
        self.in_names = self.judgements.watching(repository.shared(code_census).derived(_name_parts))
        """How many names in the code are a word, or are made with it."""
        self.uncommon = words.derived(_uncommon).counts.keys()
        targets = words.derived(_targets)
        self._targets = targets.counts
        self._choices: dict[tuple[str, int, int], list[str]] = {}
        self._outdate_words_near(targets.former)

    def _outdate_words_near(self, targets: Collection[str] | None) -> None:
        if targets is None or len(targets) > _MOST_NEW_TARGETS:
            self.judgements.outdate(None)
            return
        uncommon = list(self.uncommon)
        for target in targets:
            self.judgements.outdate(within_edits(target, uncommon, 2 if len(target) + 2 >= _TWO_SLIPS_FROM else 1))

    def tokens(self, word: str) -> Iterator[str]:
        """The ways in which it is written."""
        forms = (word, word.capitalize(), word.upper())
        return filter(self._tokens.__contains__, (*forms, *(f"_{form}_" for form in forms)))

    def is_established(self, word: str) -> bool:
        if commonness(word) >= 52 or word in COMPUTING_WORDS:
            return True
        return self.spread(word) > RARE_SPREAD or self.in_names(word) > RARE_SPREAD

    def weight(self, word: str) -> int:
        """Up to 25 for use in this repository, and up to 15 for use in English."""
        use = self.spread(word) + self.in_names(word) // 4
        return min(25, 4 * use.bit_length()) + max(-4, min(15, (commonness(word) or COMMON) - 60))

    @cached_property
    def _shelves(self) -> dict[tuple[str, int], list[str]]:
        shelves = defaultdict(list)
        for target in (*self._targets, *COMPUTING_WORDS):
            shelves[target[0], len(target)].append(target)
        return shelves

    def _with_initial(self, initial: str, length: int, reach: int) -> list[str]:
        if (key := (initial, length, reach)) not in self._choices:
            self._choices[key] = [
                target
                for size in range(length - reach, length + reach + 1)
                for target in {*everyday_words(initial, size), *self._shelves.get((initial, size), ())}
            ]
        return self._choices[key]

    def near(self, word: str) -> Iterator[str]:
        reach = 2 if len(word) >= _TWO_SLIPS_FROM else 1
        for target in within_edits(word, self._with_initial(word[0], len(word), reach), reach):
            may_be_two_slips = self.spread(target) and (len(word) > _TWO_SLIPS_FROM or sorted(word) == sorted(target))
            if target != word and (may_be_two_slips or edits_between(word, target) == 1):
                yield target
        # A slip seldom changes the first letter, so for that only this repository's everyday words count.
        others = (*(letter + word for letter in ascii_lowercase), word[1:], word[1::-1] + word[2:])
        yield from (each for each in filter(self._targets.__contains__, others) if self._targets[each] > 1)
