"""Telling that two names belong to one family, and how they differ."""

from functools import lru_cache

from docsreview.engine.names.near import differing_words
from docsreview.engine.names.spelling import words_of


@lru_cache(maxsize=256)  # One pair is asked about line after line.
def contrast(one: str, other: str) -> tuple[str, str] | None:
    """The word of each, when that is all that tells them apart, as in `read_header` and `write_header`."""
    own = words_of(one)
    first, second = differing_words(own, words_of(other))
    return (first[0], second[0]) if len(own) > 1 and len(first) == len(second) == 1 else None


def are_siblings(one: str, other: str) -> bool:
    """They differ by one word, which is changed or added."""
    own, others = words_of(one), words_of(other)
    first, second = differing_words(own, others)
    return max(len(first), len(second)) == 1 and len(own) + len(others) > 2


def shared_part(one: str, other: str) -> float:
    """How much of the longer name's words the two have in common."""
    own, others = set(words_of(one)), set(words_of(other))
    return len(own & others) / max(len(own), len(others), 1)
