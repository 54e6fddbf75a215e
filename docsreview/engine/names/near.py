"""Telling how a wrong name differs from a real one."""

from collections.abc import Callable
from itertools import takewhile
from typing import Literal, NamedTuple

from docsreview.engine.english.lexicon import commonness, is_english
from docsreview.engine.names.spelling import convention_of, key_of, with_words_replaced, words_of
from docsreview.engine.nearness import edits_between

Slip = Literal["misspelt", "order", "case", "ending", "word", "convention", "sibling"]
_SLIPS: tuple[Slip, ...] = ("case", "misspelt", "order", "ending", "word", "convention", "sibling")


_EVERYDAY = 75
"""The commonness of a word that is too plain to be anybody's abbreviation."""


class Likeness(NamedTuple):
    name: str
    slip: Slip
    edits: int
    fix: str
    """`name`, unless that follows another convention than the wrong name does."""
    wrong_word: str = ""
    right_word: str = ""

    @property
    def rank(self) -> tuple[int, int, bool]:
        return _SLIPS.index(self.slip), self.edits, self.fix != self.name


def allowed_edits(text: str) -> int:
    return 1 if len(text) < 7 else 2 if len(text) < 14 else 3 if len(text) < 22 else 5


def differing_words(one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
    """What is left of each without the words that both start and end with."""
    shortest = min(len(one), len(other))
    start = next((at for at in range(shortest) if one[at] != other[at]), shortest)
    end = next((at for at in range(shortest - start) if one[-1 - at] != other[-1 - at]), shortest - start)
    return one[start : len(one) - end], other[start : len(other) - end]


def is_plural_of(word: str, singular: str) -> bool:
    return word in (singular + "s", singular + "es") or (singular.endswith("y") and word == singular[:-1] + "ies")


def _differ_in_ending(one: str, other: str) -> bool:
    if is_plural_of(one, other) or is_plural_of(other, one):
        return True
    stem = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
    return stem >= 5 and min(len(one), len(other)) <= stem + 3 and (is_english(one) or len(one) <= len(other))


def is_inner_slip(wrong: str, right: str) -> bool:
    """One edit away from both ends, where no prefix or suffix can explain it."""
    return wrong[:2] == right[:2] and wrong[-1] == right[-1] and edits_between(wrong, right) == 1


def _is_slip_of_the_keys(wrong: str, right: str, is_word: Callable[[str], bool]) -> bool:
    if len(wrong) < 3 or len(right) < 3 or not (wrong + right).isalpha() or is_word(wrong):
        return False
    is_shuffled = sorted(wrong) == sorted(right)
    # A letter before a word is a habit of naming (nbytes, isize), and a cut end is an abbreviation.
    if (wrong[0] != right[0] and not is_shuffled) or (wrong[1:] == right and len(right) < 6):
        return False
    short, long = sorted((wrong, right), key=len)
    if long.startswith(short) and ((len(short) < 5 and commonness(short) < _EVERYDAY) or len(long) > len(short) + 1):
        return False
    # Abbreviations lie close together, so one letter may well make another.
    if len(wrong) < 7 and not (is_shuffled or is_english(right)):
        return False
    if is_plural_of(wrong, right) or is_plural_of(right, wrong):
        return False
    return edits_between(wrong, right) <= (1 if len(right) < 7 else 2)


def _starts_alike(one: str, other: str) -> bool:
    """One thing goes by several conventions on purpose: as a field, a setting, a constant and a class."""
    conventions = {convention_of(one), convention_of(other)}
    if conventions == {"Pascal"}:
        return ("_" in one.strip("_")) == ("_" in other.strip("_"))
    return len(conventions) == 1 or (conventions == {"lower", "camel"} and "_" not in one + other)


def likeness(wrong: str, name: str, is_word: Callable[[str], bool]) -> Likeness | None:
    """None when the two are plainly different things, such as two members of a numbered family."""
    own, other = words_of(wrong), words_of(name)
    edits = edits_between(key_of(wrong), key_of(name))
    is_alike = convention_of(wrong) == convention_of(name) and ("_" in wrong.strip("_")) == ("_" in name.strip("_"))
    if edits == 0:
        return Likeness(name, "case" if _starts_alike(wrong, name) else "convention", 0, name)
    is_alike &= wrong.startswith("_") == name.startswith("_")
    if sorted(own) == sorted(other):
        # The two sides of a conversion change places to name its inverse.
        return Likeness(name, "order", 1, name) if is_alike and {"to", "from", "2"}.isdisjoint(own[1:-1]) else None
    own, other = differing_words(own, other)
    if not own or not other or any(map(str.isdigit, own + other)):
        return None
    pairs = {a: b for a, b in zip(own, other, strict=True) if a != b} if len(own) == len(other) else {}
    words = own[0], "".join(other)
    if pairs and all(_is_slip_of_the_keys(*pair, is_word) for pair in pairs.items()):
        return Likeness(name, "misspelt", edits, with_words_replaced(wrong, pairs), own[0], other[0])
    if not is_alike:
        return None
    if len(own) == 1 and _is_slip_of_the_keys(*words, is_word):
        return Likeness(name, "misspelt", edits, name, *words)
    # When only the code's word is no word, the slip is the code's.
    if len(pairs) != 1 or (edits == 1 and is_english(words[0]) and not is_english(words[1]) and len(words[1]) > 4):
        return None
    return Likeness(name, "ending" if _differ_in_ending(*words) else "word", edits, name, *words)
