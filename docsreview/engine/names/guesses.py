"""What each unknown name may have been meant to be, before its context is read."""

from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.english.known_misspellings import known_corrections
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.names.mentions import tells_history
from docsreview.engine.names.near import Likeness, NearNames, likeness
from docsreview.engine.names.spelling import with_words_replaced, words_of
from docsreview.engine.names.suspects import unknown_names
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import code_names, real_names, token_spread

# A word in the prose of more files than this is the project's jargon.
_MOST_FILES_WITH_A_SLIP = 3
_SHORTEST_KNOWN_MISSPELLING = 5


class Guess(NamedTuple):
    likeness: Likeness
    is_local: bool
    """The real name is in the code of the same file, or of its header."""
    is_known: bool
    """The wrong word is on the list of known misspellings."""
    is_widespread: bool = False
    """The wrong name is in so many files that it is the project's way to write it."""

    @property
    def rank(self) -> tuple[object, ...]:
        slip, edits, is_restyled = self.likeness.rank
        return slip, not self.is_known, edits, is_restyled, not self.is_local


class _Guesser:
    def __init__(self, repository: Repository, names: list[str]) -> None:
        self._real = repository.shared(real_names)
        self._spread = repository.shared(token_spread)
        self._near = NearNames(self._real)
        words = {word for name in names for word in words_of(name) if word.isalpha() and not is_english(word)}
        self._corrections = known_corrections(sorted(words))

    def _is_word(self, word: str) -> bool:
        if word in self._corrections and len(word) >= _SHORTEST_KNOWN_MISSPELLING:
            return False
        return is_english(word) or word in self._real or self._spread[word] > _MOST_FILES_WITH_A_SLIP

    def _is_known(self, like: Likeness) -> bool:
        return like.right_word in self._corrections.get(like.wrong_word, ())

    def guesses(self, name: str) -> Iterator[Guess]:
        likes = [like for each in self._near.of(name) if (like := likeness(name, each, self._is_word))]
        yield from (
            Guess(like, False, self._is_known(like), self._spread[name] > _MOST_FILES_WITH_A_SLIP) for like in likes
        )
        wrong = [word for word in words_of(name) if len(self._corrections.get(word, ())) == 1]
        if len(wrong) == 1 and len(wrong[0]) >= _SHORTEST_KNOWN_MISSPELLING and wrong[0] not in self._real:
            (right,) = self._corrections[wrong[0]]
            if right.isalpha() and not any(like.slip == "misspelt" for like in likes):
                fix = with_words_replaced(name, {wrong[0]: right})
                yield Guess(Likeness("", "misspelt", 1, fix, wrong[0], right), False, True)


def _own_names(repository: Repository, path: str) -> str:
    facts, stem = repository.facts(code_names), path.rpartition(".")[0]
    return " ".join(["", *(facts.get(each, "") for each in dict.fromkeys((path, f"{stem}.h", f"{stem}.hpp"))), ""])


def _is_worth_locating(guess: Guess, path: str) -> bool:
    like = guess.likeness
    if like.slip == "misspelt":
        return guess.is_local or is_english(like.right_word)
    return not tells_history(path) and (like.slip != "word" or like.edits <= 2)


def guesses_by_file(repository: Repository) -> dict[str, dict[str, tuple[Guess, ...]]]:
    """Best first."""
    files = repository.shared(unknown_names)
    names = sorted({name for listed in files.values() for name in listed})
    if not names:
        return {}
    guesser = _Guesser(repository, names)
    guesses = {name: found for name in names if (found := list(guesser.guesses(name)))}
    jobs: dict[str, dict[str, tuple[Guess, ...]]] = {}
    for path, listed in files.items():
        own = ""
        for name in filter(guesses.__contains__, listed):
            own = own or _own_names(repository, path)
            placed = (each._replace(is_local=f" {each.likeness.name} " in own) for each in guesses[name])
            if kept := sorted((each for each in placed if _is_worth_locating(each, path)), key=lambda each: each.rank):
                jobs.setdefault(path, {})[name] = tuple(kept)
    return jobs
