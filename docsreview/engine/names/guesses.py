"""What each unknown name may have been meant to be, before its context is read."""

from collections.abc import Callable, Iterator
from functools import cache
from posixpath import dirname
from typing import NamedTuple

from docsreview.engine.documents import code_names
from docsreview.engine.english.known_misspellings import known_corrections
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.judgements import Judgements
from docsreview.engine.names.mentions import marked_words, tells_history
from docsreview.engine.names.near import Likeness, is_inner_slip, is_plural_of, likeness
from docsreview.engine.names.near_index import RealNames
from docsreview.engine.names.siblings import are_siblings
from docsreview.engine.names.spelling import is_compound, key_of, with_words_replaced, words_of
from docsreview.engine.names.suspects import unknown_names
from docsreview.engine.names.type_index import main_type
from docsreview.engine.repository import Repository
from docsreview.engine.token_lists import TokenList
from docsreview.engine.vocabulary import code_census, has_name, prose_census

# A word in the prose of more files than this is the project's jargon.
_MOST_FILES_WITH_A_SLIP = 3
_SHORTEST_KNOWN_MISSPELLING = 5
_SHORTEST_LONE_SLIP = 6
_PLACEHOLDERS = (["my"], ["your"], ["foo"], ["some"], ["example"])


class Guess(NamedTuple):
    likeness: Likeness
    is_known: bool = False
    """The wrong word is on the list of known misspellings."""
    is_widespread: bool = False
    """The wrong name is in so many files that it is the project's way to write it."""
    is_local: bool = False
    """The real name is in the code of the same file, or of its header."""

    @property
    def rank(self) -> tuple[object, ...]:
        slip, edits, is_restyled = self.likeness.rank
        return slip, not self.is_known, edits, is_restyled, not self.is_local


def _may_be_credible(name: str, guess: Guess, is_marked: bool) -> bool:
    """Spares opening a file for what no context could make a finding."""
    like = guess.likeness
    if like.slip == "word":
        return guess.is_local and like.edits == 1
    if like.slip == "convention" or name.strip("_") == like.name.strip("_"):
        return guess.is_local and is_marked
    return is_marked or (guess.is_local and not is_plural_of(name, like.name))


class _Guesser:
    def __init__(self, repository: Repository) -> None:
        self._cache = repository.cache
        self._judgements = Judgements(repository.cache, "guesses")
        self._in_code = self._judgements.watching(repository.shared(code_census))
        self._spread = self._judgements.watching(repository.shared(prose_census))
        self._names = RealNames(repository, self._judgements)
        self._corrections: dict[str, list[str]] = {}

    def guesses(self, names: set[str]) -> dict[str, list[Guess]]:
        return self._judgements.settle(names, self._judge_for)

    def _judge_for(self, names: list[str]) -> Callable[[str], list[Guess]]:
        words = {word for name in names for word in words_of(name) if word.isalpha() and not is_english(word)}
        self._corrections = known_corrections(sorted(words), self._cache, "names")
        return self._guesses

    def _is_word(self, word: str) -> bool:
        if word in self._corrections and len(word) >= _SHORTEST_KNOWN_MISSPELLING:
            return False
        return is_english(word) or self._in_code(word) > 0 or self._spread(word) > _MOST_FILES_WITH_A_SLIP

    def _is_known(self, like: Likeness) -> bool:
        return like.right_word in self._corrections.get(like.wrong_word, ())

    def _is_familiar(self, word: str) -> bool:
        return is_english(word) or self._spread(word) + self._spread(word.capitalize()) > _MOST_FILES_WITH_A_SLIP

    def _mended_words(self, name: str) -> Iterator[Guess]:
        """For a name that is another library's, or a sample's own, and so has no real name near it."""
        wrong = [word for word in words_of(name) if len(word) >= _SHORTEST_LONE_SLIP and not self._is_word(word)]
        if len(wrong) != 1 or self._in_code(wrong[0]) or name.isupper():
            return
        known = self._corrections.get(wrong[0], [])
        words = known or [
            word
            for word in (self._names.near(wrong[0]) if len(wrong[0]) > _SHORTEST_LONE_SLIP + 1 else ())
            if word.islower() and self._is_familiar(word) and is_inner_slip(wrong[0], word)
        ]
        if (
            len(words) == 1
            and words[0].isalpha()
            and not (is_plural_of(wrong[0], words[0]) or self._names.have_inside(wrong[0]))
        ):
            fix = with_words_replaced(name, {wrong[0]: words[0]})
            yield Guess(Likeness("", "misspelt", 1, fix, wrong[0], words[0]), bool(known))

    def _guesses(self, name: str) -> list[Guess]:
        is_widespread = self._spread(name) > _MOST_FILES_WITH_A_SLIP
        likes = [like for each in self._names.near(name) if (like := likeness(name, each, self._is_word))]
        # The plural of one real name is no slip for another, and a placeholder is free to have any ending.
        if self._in_code(name.removesuffix("s")) or words_of(name)[:1] in _PLACEHOLDERS:
            likes = [like for like in likes if like.slip == "misspelt" or like.name == name.removesuffix("s")]
        guesses = [Guess(like, self._is_known(like), is_widespread) for like in likes]
        if not is_widespread and not any(like.slip == "misspelt" for like in likes):
            guesses += self._mended_words(name)
        return [guess for guess in guesses if self.is_worth_locating(name, guess._replace(is_local=True), "", True)]

    def is_worth_locating(self, name: str, guess: Guess, path: str, is_marked: bool) -> bool:
        like = guess.likeness
        wrong, right = like.wrong_word, like.right_word
        if like.slip != "misspelt":
            return not tells_history(path) and _may_be_credible(name, guess, is_marked)
        if guess.is_known:
            return is_compound(name) or len(name) >= _SHORTEST_LONE_SLIP + 2 * name.isupper()
        if is_compound(name):
            # A letter after a short word makes another function, as in `spawnp` and `statx`.
            is_variant = wrong.startswith(right) and len(right) < 6 and key_of(name).endswith(wrong)
            return not is_variant and (guess.is_local or self._is_familiar(right))
        # Any short word is one letter from some other, and a word alone may be anybody's name.
        if like.edits > 1 or wrong.startswith(right) or right.startswith(wrong):
            return False
        is_long = len(name) > _SHORTEST_LONE_SLIP + 1 and self._is_familiar(right) and is_inner_slip(wrong, right)
        return is_long or (guess.is_local and name.islower())


def with_headers(path: str) -> tuple[str, ...]:
    """The file, and the headers that would declare what it defines."""
    stem = path.rpartition(".")[0]
    return tuple(dict.fromkeys((path, f"{stem}.h", f"{stem}.hpp")))


def _is_local(repository: Repository, path: str, name: str) -> bool:
    return bool(name) and any(has_name(repository, each, name) for each in with_headers(path))


def _by_folder(repository: Repository, path: str, guesses: list[Guess]) -> list[Guess]:
    """Among equals, those whose name is in the code of the file's own folder come first."""
    names = repository.shared(_names_by_folder)(dirname(path))
    return sorted(guesses, key=lambda each: (each.rank, each.likeness.name not in names))


def _names_by_folder(repository: Repository) -> Callable[[str], TokenList]:
    folders: dict[str, list[str]] = {}
    for path, names in repository.facts(code_names).items():
        folders.setdefault(dirname(path), []).append(names)
    return cache(lambda folder: TokenList("".join(folders.get(folder, ()))))


def _own_type(repository: Repository, path: str, name: str) -> Iterator[Guess]:
    """A file is about its main type, so a name of nearly the same words is most likely that."""
    own = repository.facts(main_type).get(path) if name[0].isupper() and "_" not in name else None
    if own and name[-1:].lower() == own[-1:].lower() and are_siblings(name, own) and not tells_history(path):
        words, own_words = words_of(name), words_of(own)
        if (
            len(words) > 2
            and len(own_words) > 2
            and words[-1] == own_words[-1]
            and words[:1] not in _PLACEHOLDERS
            and name not in own
        ):
            yield Guess(Likeness(own, "sibling", 1, own), is_local=True)


def guesses_by_file(repository: Repository) -> dict[str, dict[str, tuple[Guess, ...]]]:
    """Best first."""
    files = repository.shared(unknown_names)
    if not files:
        return {}
    guesser = _Guesser(repository)
    guesses = guesser.guesses({name for listed in files.values() for name in listed})
    jobs: dict[str, dict[str, tuple[Guess, ...]]] = {}
    for path, listed in files.items():
        marked = repository.tokens_in(path, marked_words)
        for name in listed:
            placed = (
                each._replace(is_local=True) if _is_local(repository, path, each.likeness.name) else each
                for each in guesses.get(name, ())
            )
            kept = sorted(
                (each for each in placed if guesser.is_worth_locating(name, each, path, name in marked)),
                key=lambda each: each.rank,
            )
            if len(kept) > 1 and kept[0].rank == kept[1].rank:
                kept = _by_folder(repository, path, kept)
            if kept := [*kept, *_own_type(repository, path, name)]:
                jobs.setdefault(path, {})[name] = tuple(kept)
    return jobs
