"""The words that a name is made of, and the convention that joins them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from docsreview.engine.regexes import regex

Convention = Literal["lower", "UPPER", "camel", "Pascal"]

WORD = regex(r"[A-Z]+s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LETTER = regex(r"\w")
_JOINT = regex(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")


@lru_cache(maxsize=2**15)
def words_of(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]


def key_of(name: str) -> str:
    """Equal for the spellings of one name in every convention."""
    return name.lower().replace("_", "")


def is_compound(token: str) -> bool:
    """Whether its shape alone tells it from a word of English."""
    if token.isalpha() and token[1:].islower():
        return False
    return not token[0].isdigit() and _JOINT.search(token) is not None


def convention_of(name: str) -> Convention:
    if name.islower():
        return "lower"
    if name.isupper():
        return "UPPER"
    return "Pascal" if name.lstrip("_")[:1].isupper() else "camel"


def spans_of_word(text: str, word: str) -> Iterator[tuple[int, int]]:
    """Where it stands whole. Compiling a pattern for each word would cost more than the search."""
    end = 0
    while word and (start := text.find(word, end)) >= 0:
        end = start + len(word)
        if not _LETTER.search(text[max(0, start - 1) : start] + text[end : end + 1]):
            yield start, end


def cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word


def with_words_replaced(name: str, replacements: dict[str, str]) -> str:
    """`replacements` is in lower case; each takes the case of the word that it replaces."""
    return WORD.sub(lambda word: cased_like(word[0], replacements.get(word[0].lower(), "")) or word[0], name)
