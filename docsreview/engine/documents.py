"""One file, read. Each view is worked out when first asked for, and then shared by all rules."""

from array import array
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from docsreview.engine import readers
from docsreview.engine.occurrences import TOKEN_CHARACTERS, Occurrences
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PASSAGE_BREAK, Reading
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.roles import Role, is_generated
from docsreview.engine.token_lists import TokenList, listed

Fact = TypeVar("Fact")

_KEPT = (TOKEN_CHARACTERS + PASSAGE_BREAK).encode()
_TO_SPACES = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))
_BLOCK = 4096


def tokens_of(text: str) -> list[str]:
    """The runs of ASCII letters, digits and underscores."""
    return text.encode("ascii", "replace").translate(_TO_SPACES).decode().split()


class Document:
    def __init__(self, path: str, text: str, role: Role) -> None:
        """`text` has plain line feeds and no byte order mark."""
        self.path, self.text = path, text
        self.role: Role = "names" if role == "names" or is_generated(path, text) else role
        self.occurrences = Occurrences(text)
        self.findings_made = 0
        self._blocks = [(0, -1)]
        """For each block of the text, the line feeds before it, and the offset of the last one."""
        self._repeats: dict[tuple[str, int], bool] = {}
        self.facts: dict[Callable[[Document], Any], Any] = {}
        """What collectors have made of it, maybe in an earlier pass or check."""

    def fact(self, collector: Callable[["Document"], Fact]) -> Fact:
        if collector not in self.facts:
            self.facts[collector] = collector(self)
        fact: Fact = self.facts[collector]
        return fact

    @cached_property
    def reading(self) -> Reading:
        """Without passages when the file's prose is not this repository's own."""
        if self.role == "names":
            return Reading(self.text)
        reading = readers.read(self.path, self.text, is_test=self.role == "test")
        if isinstance(reading, SourceReading) and part_starts in self.facts:
            starts = array("I", self.facts[part_starts])
            if starts[-1] == len(self.text):  # Or it has been written since the first pass.
                reading.cut_at(starts)
        return reading

    @cached_property
    def names(self) -> set[str]:
        return set(self.facts[code_names].split() if code_names in self.facts else tokens_of(self.reading.code))

    @cached_property
    def tokens(self) -> list[str]:
        """Those of all passages in order, code samples and all, with PASSAGE_BREAK between passages."""
        return tokens_of(self.reading.prose)

    @cached_property
    def distinct_tokens(self) -> set[str]:
        tokens = set(self.tokens)
        tokens.discard(PASSAGE_BREAK)
        return tokens

    def passages_at(self, token_indexes: Iterable[int]) -> list[Passage]:
        """The indexes are in order."""
        numbers: dict[int, None] = {}
        number = counted = 0
        for index in token_indexes:
            number += self.tokens[counted:index].count(PASSAGE_BREAK)
            numbers[number], counted = None, index
        return list(map(self.reading.passage, numbers))

    def passages_with(self, tokens: Iterable[str]) -> list[Passage]:
        return self.reading.passages_holding(tokens)

    @cached_property
    def _vocabulary(self) -> TokenList:
        return TokenList(self.fact(prose_tokens) + self.fact(code_names))

    def has_token(self, token: str) -> bool:
        """In its prose or its code."""
        return token in self._vocabulary

    def repeats(self, token: str, times: int) -> bool:
        """Whether it has the token at least so many times."""
        if (token, times) not in self._repeats:
            self._repeats[token, times] = any(True for _ in islice(self.occurrences.of(token), times - 1, None))
        return self._repeats[token, times]

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        while len(self._blocks) <= offset // _BLOCK:
            self._blocks.append(self._line_feeds_before(len(self._blocks) * _BLOCK, len(self._blocks) - 1))
        lines, last = self._line_feeds_before(offset, offset // _BLOCK)
        return lines + 1, offset - last

    def _line_feeds_before(self, offset: int, block: int) -> tuple[int, int]:
        lines, last = self._blocks[block]
        start = block * _BLOCK
        return lines + self.text.count("\n", start, offset), max(last, self.text.rfind("\n", start, offset))

    def line(self, number: int) -> str:
        return self._lines[number - 1]


def code_names(document: Document) -> str:
    return listed(document.names)


def prose_tokens(document: Document) -> str:
    return listed(document.distinct_tokens)


def part_starts(document: Document) -> bytes:
    """Where the lexer cut the source, so that it need not run again to locate a suspect."""
    reading = document.reading
    return array("I", reading.starts).tobytes() if isinstance(reading, SourceReading) else b""
