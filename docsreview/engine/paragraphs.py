"""The sentences around a suspect. Telling prose from markup is slow, so it is done only where suspects stand."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.english.lexicon import commonness
from docsreview.engine.english.word_classes import SURELY_ENGLISH, SURELY_FOREIGN
from docsreview.engine.readers.passage import HIDDEN, Passage, without_inline_code
from docsreview.engine.regexes import regex

SuspectFinder = Callable[[list[str]], Iterable[int]]
"""Given tokens, the places among them that may be wrong."""

# Long ones are cut, so that the cost of a suspect does not grow with its file.
_PARAGRAPH = regex(r"\S[^\n]{0,5000}+\S*+(?:\n[ \t]*+\S[^\n]{0,5000}+\S*+){0,40}+")
_LETTER = r"\w\udc80-\udcff\u0300-\u036f"
_PIECE = regex(rf"([{_LETTER}]++(?:['\u2019][{_LETTER}]++)*+|{HIDDEN}++|[^\s*])")
_STRESS = regex(r"_(?<!\w_)([A-Za-z]++)_(?!\w)")
_LONGEST_HEADING = 200
_HEADING = regex(rf"#+ |=+ |<[hH]\d|[^\n]{{1,{_LONGEST_HEADING}}}+\n[ ]*([-=~^*#+\"'`])\1\1+[ ]*(?:\n|\Z)")
_NEARBY = 8
_SHORTEST_FILLER = 100


class Piece(NamedTuple):
    """A word, a punctuation mark, or a run of hidden text."""

    text: str
    start: int
    """In the passage."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_NOTHING = Piece("", 0)


class Paragraph:
    def __init__(self, passage: Passage, start: int, text: str) -> None:
        self.passage = passage
        parts = _PIECE.split(without_inline_code(_STRESS.sub(r" \1 ", text) if "_" in text else text))
        self.written = parts[1::2]
        """The pieces' texts."""
        self.words = " ".join(self.written).lower().replace("\u2019", "'").split()
        """The same in lower case."""
        self._edges = list(accumulate(map(len, parts), initial=start))

    def piece(self, index: int) -> Piece:
        return Piece(self.written[index], self._edges[2 * index + 1]) if 0 <= index < len(self.written) else _NOTHING

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def gap(self, index: int) -> str:
        """What stands between this piece and the next: white space and stars."""
        if not 0 <= index < len(self.words) - 1:
            return "\n"
        return self.passage.body[self._edges[2 * index + 2] : self._edges[2 * index + 3]]

    def nearby(self, index: int) -> list[str]:
        return self.words[max(0, index - _NEARBY) : index] + self.words[index + 1 : index + 1 + _NEARBY]

    def opens_sentence(self, index: int) -> bool:
        before = self.word(index - 1)
        return not before or before in ".!?:#-|>" or ("\n" in self.gap(index - 1) and not before[-1].isalpha())

    def is_quoted(self, first: int, last: int) -> bool:
        """Words in quotes of their own are talked about, not used."""
        opening, closing = self.word(first - 1), self.word(last + 1)
        is_tight = not self.gap(first - 1) and not self.gap(last)
        return is_tight and opening in ('"', "'", "\u201c", "\u2018") and closing in ('"', "'", "\u201d", "\u2019")

    def is_foreign(self, index: int) -> bool:
        nearby = [word for word in self.nearby(index) if word[0].isalpha()]
        english = sum(word in SURELY_ENGLISH for word in nearby)
        foreign = sum(word in SURELY_FOREIGN or _has_accent(word) for word in nearby)
        unknown = sum(word.isascii() and word.isalpha() and commonness(word) < 55 for word in nearby)
        return foreign > english or (english == 0 and unknown >= 3 and 2 * unknown > len(nearby))

    def is_in_heading(self, index: int) -> bool:
        """A fix there changes an anchor that others may have linked to."""
        body, start = self.passage.body, self.piece(index).start
        line_start = body.rfind("\n", max(0, start - _LONGEST_HEADING), start) + 1
        return self.passage.place == "page" and bool(_HEADING.match(body, line_start))

    @cached_property
    def is_sentence(self) -> bool:
        return not SURELY_ENGLISH.isdisjoint(self.words)


def _has_accent(word: str) -> bool:
    return not word.isascii() and (max(word) < "\u0370" or "\udc80" <= max(word) <= "\udcff")


def is_translation(document: Document) -> bool:
    foreign = SURELY_FOREIGN & document.distinct_tokens
    if len(foreign) < 3:
        return False
    return sum(map(foreign.__contains__, document.tokens)) > sum(map(SURELY_ENGLISH.__contains__, document.tokens))


def _texts(passages: Iterable[Passage]) -> Iterator[tuple[Passage, int, str, list[str]]]:
    """Each paragraph with its tokens. A long one that only repeats a word or two is filler, not prose."""
    for passage in passages:
        for text in _PARAGRAPH.finditer(passage.with_sample_comments):
            tokens = tokens_of(text[0])
            if len(tokens) < _SHORTEST_FILLER or len(set(tokens)) > 2:
                yield passage, text.start(), text[0], tokens


def paragraphs_with(document: Document, tokens: Set[str]) -> Iterator[Paragraph]:
    for passage, start, text, own in _texts(document.passages_with(tokens)):
        if not tokens.isdisjoint(own):
            yield Paragraph(passage, start, text)


def suspect_places(document: Document, find_suspects: SuspectFinder) -> Iterator[tuple[Paragraph, int]]:
    """Each piece that holds the first token of a suspect pair."""
    tokens = document.tokens
    indexes = list(find_suspects(tokens))
    if not indexes or document.fact(is_translation):
        return
    pairs = {(tokens[index], tokens[index + 1]) for index in indexes if index + 1 < len(tokens)}
    for passage, start, text, own in _texts(document.passages_at(indexes)):
        if firsts := {first.lower() for first, _ in pairs.intersection(pairwise(own))}:
            paragraph = Paragraph(passage, start, text)
            for index, word in enumerate(paragraph.words):
                # As tokens, `it's` is `it` and `s`.
                if word in firsts or ("'" in word and not firsts.isdisjoint(word.split("'"))):
                    yield paragraph, index


def in_case_of(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[:1].upper() + text[1:] if model[0].isupper() else text
